import { posix } from "node:path";
import type { Source } from "../code/flow/program.ts";
import { respellsFields } from "./catalog.ts";
import type { Search } from "./search.ts";
import { anyWord, escaped, flat, isDistinctive } from "./spelling.ts";

/**
 * Words such as `type` stand in most files. Up to this much text, every file that holds one is parsed.
 * Past it, only those with some other sign of the API are.
 */
const MAX_UNLIKELY_BYTES = 200_000;

/** The changed names that a text holds, and whether they are enough to suggest the API. */
export type NameFinder = (text: string, isRespelled: boolean) => { names: string[]; isLikely: boolean };

export function nameFinder(search: Search): NameFinder {
  const { catalog } = search;
  /** Each name, with the flattened words of which one must stand near it. None: it speaks for itself. */
  const signs = new Map<string, Set<string> | undefined>();
  const add = (name: string, words: string[]): void => {
    const known = signs.has(name) ? signs.get(name) : new Set<string>();
    signs.set(name, isDistinctive(name) || !known ? undefined : new Set([...known, ...words.map(flat)]));
  };
  for (const { target } of Object.values(search.fields).flat()) {
    const words = target.objects.flatMap((object) => [
      object.split(".").at(-1) ?? "",
      ...catalog.leads(object).filter(isDistinctive),
    ]);
    if (target.value === undefined) add(target.field, words);
    else add(target.value, [target.field]);
  }
  for (const { target } of search.operations) {
    for (const [verb = "", resource = ""] of target.methods.map((name) => name.split(".").reverse()))
      add(verb, [resource]);
  }
  for (const event of search.events.keys()) add(event, []);

  const byFlat = new Map([...signs.keys()].map((name) => [flat(name), name]));
  const exact = anyWord(signs.keys());
  const respelled = new RegExp(
    [...byFlat.keys()]
      .sort((a, b) => b.length - a.length)
      .map((name) => `${escaped(name)}\\b`)
      .join("|") || "(?!)",
    "gi",
  );
  return (text, isRespelled) => {
    const found = new Set(text.match(exact));
    if (isRespelled)
      for (const word of text.match(respelled) ?? []) found.add(byFlat.get(flat(word)) ?? word);
    const names = [...found].filter((name) => isDistinctive(name) || isRespelled || isRead(text, name));
    const flattened =
      names.every((name) => signs.get(name)) && names.length > 0
        ? text.toLowerCase().replaceAll("_", "")
        : "";
    const isLikely = names.some((name) =>
      [...(signs.get(name) ?? [""])].some((word) => flattened.includes(word)),
    );
    return { names, isLikely };
  };
}

/** After a dot, in quotes, or in a pattern that takes an object apart. */
function isRead(text: string, name: string): boolean {
  const word = escaped(name);
  return new RegExp(`(?:[.>"'\`]|[(\\[ ]:)${word}\\b|[{,]\\s*${word}\\b[^{}=;()]*\\}\\s*[=:)]`).test(text);
}

/** The files that are parsed and searched. Others are parsed only as far as a value is followed into them. */
export function filesToSearch(search: Search, findNames: NameFinder): string[] {
  const { flow, catalog } = search;
  const sources = [...flow.program.sources.values()];
  const isUser = usesApi(search);
  const users = sources.filter(isUser);
  const calls = callPattern(search);
  const likely = new Set(users.map(({ file }) => file));
  const unlikely: Source[] = [];
  for (const source of sources.filter(({ file }) => !likely.has(file))) {
    const { names, isLikely } = findNames(source.text, respellsFields(source.language.name));
    if (isLikely || (catalog.usage.sdks[source.language.name] && calls(source))) likely.add(source.file);
    else if (names.length > 0) unlikely.push(source);
  }
  const isSmall = unlikely.reduce((sum, { text }) => sum + text.length, 0) <= MAX_UNLIKELY_BYTES;
  const neighbours = isSmall ? unlikely : neighboursOf(search, users, unlikely);
  return [...likely, ...neighbours.map(({ file }) => file)].sort();
}

/** Whether a file names the SDK or the API's host. */
export function usesApi({ flow, catalog, sendsHttp }: Search): (source: Source) => boolean {
  const hosts = hostsOf(catalog.usage.baseUrls);
  return ({ text, language }) => {
    if (hosts.some((host) => text.includes(host))) return true;
    const sdk = catalog.usage.sdks[language.name];
    if (language.name !== "typescript")
      return flow.domain.isTelling(text) || (sdk !== undefined && importsSdk(text, sdk.root));
    return (
      (sdk !== undefined && importsSdk(text, sdk.root)) ||
      (sendsHttp && flow.domain.isTelling(text) && /fetch|axios|request|\bgot\b|\bky\b/i.test(text))
    );
  };
}

export function hostsOf(baseUrls: string[]): string[] {
  return baseUrls.map((url) => /^(?:https?:\/\/)?([^/]+|.+)/.exec(url)?.[1] ?? url);
}

function importsSdk(text: string, root: RegExp): boolean {
  for (const [, module = ""] of text.matchAll(/\b(?:from|import|require|use)\s*\(?\s*["']?([^\s"'();,]+)/g)) {
    if (root.test(module)) return true;
  }
  return false;
}

/** Whether a file holds `resource.method` of an operation, or a URL path of one that changed. */
function callPattern({
  catalog,
  parameters,
  operations,
  sendsHttp,
  flow,
}: Search): (source: Source) => boolean {
  const changed = [...parameters.keys(), ...operations.flatMap(({ target }) => target.operations)];
  const all = Object.entries(catalog.atlas.operations);
  const tails = new Set(
    all.flatMap(([, { methods }]) => methods.map((name) => flat(name.split(".").slice(-2).join("")))),
  );
  const verbs = anyWord(
    all.flatMap(([, { methods }]) => methods.map((name) => name.split(".").at(-1) ?? "")),
  ).source;
  const called = new RegExp(`[.>]\\s*${verbs}(?=\\s*[(<])`, "g");
  const segments = all
    .filter(([id]) => changed.includes(id))
    .flatMap(([, { path }]) => path?.split("/").findLast((each) => !each.includes("{")) ?? []);
  const paths = new RegExp(`["'\`}][\\w/\${}.-]*/${anyWord(segments).source}`);
  return ({ text }) => {
    for (const { 0: verb, index } of text.matchAll(called)) {
      const resource = /(\w+)[\s?!-]*$/.exec(text.slice(Math.max(0, index - 60), index))?.[1] ?? "";
      if (tails.has(flat(resource + verb))) return true;
    }
    return (
      sendsHttp &&
      paths.test(text) &&
      (catalog.usage.sdks.typescript === undefined || flow.domain.isTelling(text))
    );
  };
}

/** The files that a user of the API imports, or that import one. */
function neighboursOf({ flow }: Search, users: Source[], others: Source[]): Source[] {
  const { program } = flow;
  const imported = new Set(
    users.flatMap(
      ({ file }) =>
        program
          .unit(file)
          ?.all("import")
          .flatMap(({ module }) => program.resolve(file, module)) ?? [],
    ),
  );
  const names = users
    .map(({ file }) => posix.parse(file))
    .map(({ dir, name }) => (/^(index|__init__)$/.test(name) ? posix.basename(dir) : name));
  const importing = new RegExp(
    `\\b(?:from|import|require)[\\s("']+([^\\s"']*${anyWord(names).source}[\\w.]*)`,
    "g",
  );
  const userFiles = new Set(users.map(({ file }) => file));
  const importsUser = ({ file, text }: Source): boolean =>
    [...text.matchAll(importing)].some(([, module = ""]) =>
      program.resolve(file, module).some((found) => userFiles.has(found)),
    );
  return others.filter((source) => imported.has(source.file) || importsUser(source));
}
