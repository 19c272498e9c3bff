import { folderOf } from "../code/file-tree.ts";
import type { Fact, FactReader } from "../code/flow/facts/facts.ts";
import { linkUnit, type Unit } from "../code/flow/facts/unit.ts";
import { type Program, type Source, searching } from "../code/flow/program.ts";
import type { Language } from "../code/language.ts";
import { type Grammar, loadParser, ParserCrash, parseWith, type Tree } from "../code/parser.ts";
import { isUndecoded, UNDECODABLE } from "../code/source.ts";
import { nodesOf } from "../code/tree-memory.ts";
import { languageOf } from "../languages/registry.ts";
import { groupBy, memoized } from "../run/collections.ts";
import type { FileList } from "./files.ts";
import type { CodeIndex } from "./index/code-index.ts";

export async function loadProgram(
  list: FileList,
  textOf: (file: string) => string | undefined,
  index: CodeIndex,
): Promise<Program> {
  const sources = new Map<string, Source>();
  const failures = new Map<string, string>();
  for (const { path: file } of list.sources) {
    const text = textOf(file);
    const known = languageOf(file, text);
    if (known && text !== undefined) sources.set(file, { file, text, ...known });
    else failures.set(file, "It cannot be read.");
    if (text !== undefined && isUndecoded(text)) failures.set(file, UNDECODABLE);
  }
  const all = [...sources.values()];
  const parsers = new Map<Grammar, Awaited<ReturnType<typeof loadParser>>>();
  const readers = new Map<Language, FactReader>();
  for (const { grammar, language } of all) {
    if (!parsers.has(grammar)) parsers.set(grammar, await loadParser(grammar));
    if (!readers.has(language)) readers.set(language, await language.facts());
  }
  const byFolder = groupBy(all, ({ file }) => folderOf(file));
  function read(source: Source, reader: FactReader): Unit {
    const { file, text, language, grammar } = source;
    let [facts, isDamaged]: [Fact[], boolean] = [[], false];
    const code = language.codeOf?.(file, text) ?? text;
    const parser = parsers.get(grammar);
    let tree: Tree | undefined;
    try {
      const prepared = reader.prepare?.(code) ?? code;
      tree = failures.has(file) ? undefined : parser && parseWith(parser, prepared);
      const [root] = tree ? nodesOf(tree.rootNode, prepared, { tokens: true }) : [];
      if (tree && root) [facts, isDamaged] = [reader.read(root), tree.rootNode.hasError];
      else if (!failures.has(file)) failures.set(file, "It cannot be parsed.");
    } catch (error) {
      if (!(error instanceof RangeError || error instanceof ParserCrash)) throw error;
      failures.set(file, error instanceof ParserCrash ? "It cannot be parsed." : "It is nested too deeply.");
    } finally {
      tree?.delete();
    }
    return linkUnit({ ...source, code, reader, isDamaged }, facts);
  }

  return {
    sources,
    failures,
    resolve: index.resolve,
    linkedFrom: index.linkedFrom,
    unit: memoized((file) => {
      const source = sources.get(file);
      const reader = source && readers.get(source.language);
      return source && reader && read(source, reader);
    }),
    ...searching(all),
    siblings: (file) =>
      byFolder.get(folderOf(file))?.filter(({ language }) => language === sources.get(file)?.language) ?? [],
  };
}
