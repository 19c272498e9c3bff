import { languageOf } from "../languages/registry.ts";
import { ParserCrash, withTree } from "../parser.ts";
import { definitionsOf, type Entry, emptyEntry, usesOf } from "./entry.ts";
import { record } from "./recorder.ts";
import type { Definition, Import, Reference, SymbolReader } from "./symbols.ts";
import { namedNodes } from "./tree-memory.ts";

export type Outline = {
  definitions: Definition[];
  imports: Omit<Import, "files">[];
  references: Reference[];
};

const readers = new Map<string, SymbolReader>();

/** Nothing, for a text that cannot be parsed at all. */
export async function entryOf(file: string, text: string): Promise<Entry | undefined> {
  const known = languageOf(file);
  // Video also ends in .ts, and the parser takes minutes to give up on it.
  if (!known || text.slice(0, 1024).split("\0").length > 4) return undefined;
  const { language, grammar } = known;
  const reader = readers.get(language.name) ?? (await language.symbols());
  readers.set(language.name, reader);
  const code = language.codeOf?.(file, text) ?? text;
  try {
    const abridged = reader.abridge?.(code, grammar) ?? { text: code, omitted: [] };
    return record(await withTree(grammar, abridged.text, namedNodes), abridged, reader);
  } catch (error) {
    if (error instanceof ParserCrash) return undefined;
    throw error;
  }
}

/** What the index would hold for a text that is not on disk, such as a patched file. */
export async function outlineOf(file: string, text: string): Promise<Outline> {
  const { head, uses } = (await entryOf(file, text)) ?? emptyEntry;
  const definitions = definitionsOf(file, head);
  return { definitions, imports: head.imports, references: usesOf(file, uses, definitions) };
}
