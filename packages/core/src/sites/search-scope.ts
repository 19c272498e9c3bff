import { createFlow } from "../code/flow/engine.ts";
import { partOf, type Source } from "../code/flow/program.ts";
import { handedOnTo } from "../code/flow/reach.ts";
import type { Flow } from "../code/flow/values.ts";
import type { CodeIndex } from "../repository/index/code-index.ts";
import type { Marks } from "../repository/repository.ts";
import { memoized } from "../run/collections.ts";
import { respellsFields } from "./api/catalog.ts";
import { apiDomain } from "./api/domain.ts";
import type { NameFinder } from "./changed-names.ts";
import type { UnscopedSearch } from "./search.ts";
import { anyWord, flat } from "./spelling.ts";

/**
 * Words such as `type` stand in most files. Up to this much text, every file that holds one is parsed.
 * Past it, only those that the API's data is handed to are.
 */
const MAX_UNLIKELY_BYTES = 150_000;
/** How many files in a row data is followed through, from one that gets it from the API. */
const MAX_HOPS = 8;
/** The module of a type such as `import("sdk").Row`, which may stand in a comment. */
const TYPE_IMPORT = /(?:import\(\s*|@import [^"']*)["']([^"']+)/g;
const HTTP_CLIENT = /fetch|axios|request|\bgot\b|\bky\b/i;

/** What a file says by itself: it is searched, it is if the code sends HTTP, it holds only common names, it names a host, it has markup. */
export const MARK = { searched: "s", searchedIfHttp: "h", unlikely: "u", host: "H", markup: "m" };

export function marksOf(
  search: UnscopedSearch,
  findNames: NameFinder,
  index: CodeIndex,
  files: readonly string[],
): Marks {
  const { program, domain } = search.flow;
  const users = new Set([...importers(search, index, files), ...callers(search, index, files)]);
  const hosts = hostsOf(search.catalog.usage.baseUrls);
  const signOfApi = textTest(search);
  const marks = new Map<string, string>();
  for (const source of files.flatMap((file) => program.sources.get(file) ?? [])) {
    const { file, text, language } = source;
    const { names, odds } = findNames(text, respellsFields(language.name));
    const [isInText, hasHost] = [domain.isTelling(text), hosts.some((host) => text.includes(host))];
    const isLikely =
      odds === "likely" ||
      ((isInText || domain.isTelling(file)) && (odds === "possible" || /data\W+object\b/.test(text)));
    const own = [
      isLikely || users.has(file) ? MARK.searched : signOfApi(source, isInText),
      hasHost && MARK.host + MARK.searchedIfHttp,
      names.length > 0 && MARK.unlikely,
      names.length > 0 && (language.codeOf?.(file, text) ?? text) !== text && MARK.markup,
    ];
    if (own.some(Boolean)) marks.set(file, own.filter(Boolean).join(""));
  }
  return marks;
}

export function markedWith(marks: Marks, mark: string): string[] {
  return [...marks].flatMap(([file, own]) => (own.includes(mark) ? file : []));
}

/**
 * The files that are parsed and searched. Others are parsed only as far as a value is followed into them.
 * In a large repository, `near` is a flow that sees little more than these files. `unfollowed` are
 * the files past which data was not followed.
 */
export function scopeOf(
  { flow, catalog, sendsHttp }: UnscopedSearch,
  marks: Marks,
): { files: string[]; near?: Flow; unfollowed: string[] } {
  const { program, domain } = flow;
  const files = new Set([
    ...markedWith(marks, MARK.searched),
    ...(sendsHttp ? markedWith(marks, MARK.searchedIfHttp) : []),
  ]);
  const unlikely = markedWith(marks, MARK.unlikely).filter((file) => !files.has(file));
  let bytes = 0;
  const isFew = unlikely.every((file) => {
    bytes += program.sources.get(file)?.text.length ?? 0;
    return bytes <= MAX_UNLIKELY_BYTES;
  });
  if (isFew) for (const file of unlikely) files.add(file);

  // A file that holds no changed name is still searched once it gets the data, as it may hand that out or store it.
  const nearFlow = (): Flow =>
    isFew
      ? flow
      : createFlow(partOf(program, files, domain.sign), (self) => apiDomain(self, catalog, sendsHttp));
  let [added, near] = [[...files], nearFlow()];
  for (let hop = 0; hop < MAX_HOPS; hop += 1) {
    const units = added.flatMap((file) => program.unit(file) ?? []).filter(({ isTest }) => !isTest);
    added = [...new Set(handedOnTo(near, flow, units))].filter((file) => !files.has(file));
    if (added.length === 0) break;
    for (const file of added) files.add(file);
    near = nearFlow();
  }
  return { files: [...files].sort(), near: isFew ? undefined : near, unfollowed: added };
}

function importers({ flow, catalog }: UnscopedSearch, index: CodeIndex, files: readonly string[]): string[] {
  return Object.entries(catalog.usage.sdks).flatMap(([language, { root }]) =>
    index.filesImporting(
      (specifier) => root.test(specifier),
      files.filter((file) => flow.program.sources.get(file)?.language.name === language),
    ),
  );
}

/** The files that use `resource.method` of an operation, on whichever receiver. */
function callers({ flow, catalog }: UnscopedSearch, index: CodeIndex, files: readonly string[]): string[] {
  const methods = Object.values(catalog.apiShapes.operations).flatMap((operation) => operation.methods);
  const tails = new Set(methods.map((name) => flat(name.split(".").slice(-2).join(""))));
  const flatten = memoized(flat);
  return index
    .filesUsingMember(
      (owner, name) => tails.has(flatten(owner) + flatten(name)) || tails.has(flatten(name)),
      files,
    )
    .filter((file) => (flow.program.sources.get(file)?.language.name ?? "") in catalog.usage.sdks);
}

/** The signs of the API that the index does not keep: its host and paths in strings, and its name in comments. */
function textTest({
  catalog,
  parameters,
  operations,
}: UnscopedSearch): (source: Source, isTelling: boolean) => string | false {
  const changed = [...parameters.keys(), ...operations.flatMap(({ target }) => target.operations)];
  const segments = Object.entries(catalog.apiShapes.operations)
    .filter(([id]) => changed.includes(id))
    .flatMap(([, { path }]) => path?.split("/").findLast((each) => !each.includes("{")) ?? []);
  const paths = new RegExp(`["'\`}][\\w/\${}.-]*/${anyWord(segments).source}`);
  return ({ text, language }, isTelling) => {
    if (isTelling && language.name !== "typescript") return MARK.searched;
    const root = catalog.usage.sdks[language.name]?.root;
    if ([...text.matchAll(TYPE_IMPORT)].some(([, module = ""]) => root?.test(module))) return MARK.searched;
    const isHttp =
      (isTelling && HTTP_CLIENT.test(text)) ||
      ((isTelling || !catalog.usage.sdks.typescript) && paths.test(text));
    return isHttp && MARK.searchedIfHttp;
  };
}

/** The texts that show a file to name one of these URLs' hosts, also with a tenant's subdomain left open. */
export function hostsOf(baseUrls: string[]): string[] {
  return baseUrls.flatMap((url) => {
    const host = /^(?:https?:\/\/)?([^/]+|.+)/.exec(url)?.[1] ?? url;
    if (host.includes("}")) return host.replace(/.*\}/, "") || [];
    const domain = /^[^.]+(\..+\..+)/.exec(host)?.[1];
    return [host, ...(domain ? ["}", '"', "'", "%s"].map((sign) => sign + domain) : [])];
  });
}
