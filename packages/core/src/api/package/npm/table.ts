import { getLibFiles, libFolderInMemoryPath, ts } from "@ts-morph/common";
import semver from "semver";
import type { Checkout } from "../../../run/checkout.ts";
import { memoized, once } from "../../../run/collections.ts";
import { BASIC, type ExportTable } from "../table.ts";
import { DECLARATION, type Installation, install, manifestIn } from "./installation.ts";
import { routeFinder } from "./script-routes.ts";
import { typeReader } from "./types.ts";

const ENTRY = "/entry.ts";

/** Asks the compiler's own checker, so that inherited, mapped and plugged-in members are all there. */
export async function readNpmTable(
  name: string,
  release: string,
  context: Checkout,
): Promise<Pick<ExportTable, "modules" | "types" | "runtime">> {
  const installation = await install(name, release, context);
  const { offered, deep } = specifiersOf(name, installation);
  const program = programOf(installation, offered);
  const checker = program.getTypeChecker();
  const reader = typeReader(program, routeFinder(installation));
  const modules = new Map<string, number>();
  for (const statement of program.getSourceFile(ENTRY)?.statements ?? []) {
    const { moduleSpecifier } = statement as ts.ImportDeclaration;
    const symbol = checker.getSymbolAtLocation(moduleSpecifier);
    if (symbol) modules.set((moduleSpecifier as ts.StringLiteral).text, reader.module(symbol, false));
  }
  for (const [specifier, file] of modules.size > 0 ? deep : []) {
    const source = program.getSourceFile(file);
    const symbol = source && checker.getSymbolAtLocation(source);
    if (!modules.has(specifier)) modules.set(specifier, symbol ? reader.module(symbol, true) : BASIC.unknown);
  }
  const range = semver.validRange(installation.manifest.engines?.node);
  const floor = range && semver.minVersion(range)?.version;
  return {
    modules: Object.fromEntries(modules),
    types: reader.finish(),
    runtime: floor ? { name: "Node", floor } : undefined,
  };
}

/** What the package offers to import, and the files that a path into it reaches besides. */
function specifiersOf(
  name: string,
  { files, folder }: Installation,
): { offered: string[]; deep: [string, string][] } {
  const { exports } = manifestIn(files, folder);
  const entries = Object.entries(typeof exports === "object" ? (exports ?? {}) : {}).filter(([key]) =>
    key.startsWith("./"),
  );
  const own = [...files.keys()].filter(
    (file) =>
      file.startsWith(`${folder}/`) &&
      DECLARATION.test(file) &&
      !file.includes("/node_modules/", folder.length),
  );
  const patterns: [string, unknown][] = exports
    ? entries.filter(([key]) => key.endsWith("*"))
    : [["./*", "./*"]];
  const deep = patterns.flatMap(([key, target]) => {
    const from = `${folder}/${/"\.\/([^"*]*)\*/.exec(JSON.stringify(target))?.[1]}`;
    return own
      .filter((file) => file.startsWith(from))
      .map((file): [string, string] => [
        plainSpecifier(name + key.slice(1, -1) + file.slice(from.length).replace(DECLARATION, "")),
        file,
      ]);
  });
  const offered = entries.flatMap(([key]) => (/\*|\.\w+$/.test(key) ? [] : name + key.slice(1)));
  return { offered: [name, ...offered], deep };
}

const plainSpecifier = (specifier: string): string => specifier.replace(/\/index$/, "");

const libraryTexts = once(
  () => new Map(getLibFiles().map(({ fileName, text }) => [`${libFolderInMemoryPath}/${fileName}`, text])),
);

/** The language's own declarations take longer to parse than most packages', and serve every program. */
const libraryFile = memoized((file) =>
  ts.createSourceFile(file, libraryTexts().get(file) ?? "", ts.ScriptTarget.ES2022),
);

function programOf({ files }: Installation, specifiers: string[]): ts.Program {
  const entry = specifiers.map((each, at) => `import * as m${at} from ${JSON.stringify(each)};`).join("\n");
  const given = new Map([...libraryTexts(), [ENTRY, entry]]);
  const readFile = (file: string): string | undefined =>
    given.get(file) ?? (file.endsWith("js") ? undefined : files.get(file)?.toString());
  const options: ts.CompilerOptions = {
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.ESNext,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    customConditions: ["node"],
    lib: ["lib.es2022.d.ts"],
    types: [],
    strict: true,
  };
  return ts.createProgram([ENTRY], options, {
    readFile,
    fileExists: (file) => given.has(file) || (files.has(file) && !file.endsWith("js")),
    getSourceFile(file, language) {
      if (libraryTexts().has(file)) return libraryFile(file);
      const text = readFile(file);
      return text === undefined ? undefined : ts.createSourceFile(file, text, language);
    },
    getDefaultLibFileName: () => `${libFolderInMemoryPath}/lib.es2022.d.ts`,
    writeFile: () => undefined,
    getCurrentDirectory: () => "/",
    getCanonicalFileName: (file) => file,
    useCaseSensitiveFileNames: () => true,
    getNewLine: () => "\n",
  });
}
