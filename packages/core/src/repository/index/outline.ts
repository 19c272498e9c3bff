import { restoreOffsets } from "../../code/index/abridged.ts";
import { definitionsOf, emptyEntry, type IndexEntry, usesOf } from "../../code/index/entry.ts";
import { record } from "../../code/index/recorder.ts";
import type { Definition, Import, Reference, SymbolReader } from "../../code/index/symbols.ts";
import { type Grammar, ParserCrash, withTree } from "../../code/parser.ts";
import { isUndecoded } from "../../code/source.ts";
import type { Syntax } from "../../code/syntax.ts";
import { nodesOf } from "../../code/tree-memory.ts";
import { languageOf } from "../../languages/registry.ts";

export type Outline = {
  definitions: Definition[];
  imports: Omit<Import, "files">[];
  references: Reference[];
};

const readers = new Map<string, SymbolReader>();

/** Nothing, for a text that cannot be parsed at all. */
export async function indexEntryOf(file: string, text: string): Promise<IndexEntry | undefined> {
  const known = languageOf(file, text);
  // Video also ends in .ts, and the parser takes minutes to give up on it.
  if (!known || isUndecoded(text)) return undefined;
  const { language, grammar } = known;
  const reader = readers.get(language.name) ?? (await language.symbols());
  readers.set(language.name, reader);
  try {
    return await readEntry(language.codeOf?.(file, text) ?? text, grammar, reader);
  } catch (error) {
    if (error instanceof ParserCrash) return undefined;
    throw error;
  }
}

export async function readEntry(code: string, grammar: Grammar, reader: SymbolReader): Promise<IndexEntry> {
  const parse = (text: string): Promise<{ nodes: Syntax[]; isValid: boolean }> =>
    withTree(grammar, text, (root) => ({ nodes: nodesOf(root, code), isValid: !root.hasError }));
  const abridged = reader.abridge?.(code, grammar);
  if (!abridged) return record((await parse(code)).nodes, code, reader);
  const short = await parse(abridged.text);
  // An error that only the abridged text has means that something needed was cut.
  const whole = short.isValid ? undefined : await parse(code);
  if (whole?.isValid) return record(whole.nodes, code, reader);
  restoreOffsets(short.nodes, abridged);
  return record(short.nodes, code, reader, abridged.omitted);
}

/** What the index would hold for a text that is not on disk, such as a patched file. */
export async function outlineOf(file: string, text: string): Promise<Outline> {
  const { head, uses } = (await indexEntryOf(file, text)) ?? emptyEntry;
  const definitions = definitionsOf(file, head);
  return { definitions, imports: head.imports, references: usesOf(file, uses, definitions) };
}
