import type { Context } from "../../run/context.ts";
import { type FileList, listFiles } from "../files.ts";
import type { Definition, Import, Reference } from "./symbols.ts";

/** Files are repository-relative paths. An unknown file or name gives an empty list. */
export type CodeIndex = {
  repo: string;
  list: FileList;
  /** The indexed source files, sorted. */
  files: readonly string[];
  /** In source order. */
  definitionsIn(file: string): readonly Definition[];
  /** By name or qualified name: `renew` or `Billing.renew`. */
  definitionsNamed(name: string): readonly Definition[];
  /** The innermost definition around a line. */
  definitionAt(file: string, line: number): Definition | undefined;
  /** Every use of a name in code, whatever it means there. */
  referencesNamed(name: string): readonly Reference[];
  /** The uses that can mean this definition, by scope and imports. */
  referencesTo(definition: Definition): readonly Reference[];
  importsOf(file: string): readonly Import[];
  /** The import graph, with the files that a package or an autoloader brings in without an import. */
  dependenciesOf(file: string): readonly string[];
  dependentsOf(file: string): readonly string[];
  /** The call graph. */
  callersOf(definition: Definition): readonly Definition[];
  calleesOf(definition: Definition): readonly Definition[];
  /** Every definition of the repository that this one names: callees, types and constants. */
  usedBy(definition: Definition): readonly Definition[];
};

export async function buildIndex(context: Context): Promise<CodeIndex> {
  const list = await listFiles(context);
  const none = (): [] => [];
  return {
    repo: context.repo,
    list,
    files: list.sources.map(({ path }) => path),
    definitionsIn: none,
    definitionsNamed: none,
    definitionAt: () => undefined,
    referencesNamed: none,
    referencesTo: none,
    importsOf: none,
    dependenciesOf: none,
    dependentsOf: none,
    callersOf: none,
    calleesOf: none,
    usedBy: none,
  };
}
