import { closeSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import escapeRegExp from "escape-string-regexp";
import { type ParseError, parse } from "jsonc-parser";
import { isUndecoded, positionAt, readSource, shebangOf, UNDECODABLE, withoutBom } from "../code/source.ts";
import { isTestFile } from "../code/test-files.ts";
import type { FileList } from "../repository/files.ts";
import type { ProviderRun } from "../run/record/run.ts";
import { decodeText } from "../run/text-file.ts";
import { respellsFields } from "./api/catalog.ts";
import type { NameFinder } from "./changed-names.ts";
import { readersOf, showsAs } from "./hints/likeness.ts";
import type { Search } from "./search.ts";
import { flat, isDistinctive } from "./spelling.ts";

type Gap = ProviderRun["gaps"][number];

export const OTHER_LANGUAGE =
  /\.(cs|fs|vb|kts?|scala|groovy|clj[sc]?|rs|swift|m|dart|exs?|erl|hs|lua|pl|pm|r|jl|c|cc|cpp|cr|nim|zig|coffee|elm|res|sh|ps1|cls|ipynb)$/i;
const TEMPLATE =
  /\.(html?|erb|haml|slim|ejs|hbs|handlebars|mustache|njk|pug|jade|liquid|twig|jinja2?|j2|tmpl|gohtml|templ|jsp|cshtml|razor|h?eex|jbuilder|mdx|blade\.php|phtml|tpl|ftlh?|vm|mjml|latte|eta|edge|graphqls?|gql)$|(^|\/)(templates?|views?)\/.*\.(txt|md|xml|eml)$/i;
const MANIFEST =
  /(^|\/)((package|composer|deno)\.json|requirements[\w.-]*\.txt|pyproject\.toml|Pipfile|Gemfile|go\.mod|pom\.xml)$/;
const CHUNK_BYTES = 1 << 20;
/** Chunks overlap, so that a name cut in two is whole in the next. */
const OVERLAP_BYTES = 256;

/** The files that cannot be searched and that hold a changed name, or that cannot even be read. */
export function gapsOf(
  search: Search,
  findNames: NameFinder,
  repo: string,
  list: FileList,
  unfollowed: string[],
  withMarkup: string[],
): Gap[] {
  const { program, domain } = search.flow;
  const gaps: Gap[] = unfollowed.map((file) => ({
    file,
    reason:
      "The API's data gets here through many files, and was not followed into those that this one uses.",
    names: [],
  }));
  // A Go or Java template spells a field as the SDK does.
  const respells = [...program.sources.values()].some(
    (source) => respellsFields(source.language.name) && program.holds(source, domain.sign),
  );
  const note = (file: string, reason: string, texts: Iterable<string>, isMarkup = false): void => {
    const names = new Set<string>();
    for (const text of texts) {
      const isNear = domain.isTelling(file) || domain.isTelling(text);
      const found = findNames(text, isMarkup ? respells : isNear && OTHER_LANGUAGE.test(file));
      for (const name of found.names) {
        const counts = isMarkup
          ? isShown(search, name, text, isNear)
          : isDistinctive(name) || (isNear && found.odds !== "slight");
        if (counts) names.add(name);
      }
    }
    if (names.size > 0) gaps.push({ file, reason, names: [...names].sort() });
  };

  for (const { file, reason } of list.unsearchable) {
    if (reason === "too-large") note(file, "It is too large to parse.", chunksOf(join(repo, file)));
    else gaps.push({ file, reason: "It cannot be read.", names: [] });
  }
  for (const [file, reason] of program.failures) {
    const text = program.sources.get(file)?.text;
    if (text === undefined) gaps.push({ file, reason, names: [] });
    else note(file, reason, [withoutPadding(text)]);
  }
  for (const file of list.files) {
    const fault = MANIFEST.test(file) && manifestFault(search, file, readSource(repo, file));
    if (fault) gaps.push({ file, reason: fault, names: [] });
    else if (OTHER_LANGUAGE.test(file) || (!program.sources.has(file) && shebangOf(repo, file)))
      note(file, "Driftpatch does not read this language.", chunksOf(join(repo, file)));
    else if (TEMPLATE.test(file))
      note(file, "Driftpatch does not read templates.", [templateText(repo, file)], true);
  }
  for (const { file, text, language } of withMarkup.flatMap((each) => program.sources.get(each) ?? [])) {
    const code = language.codeOf?.(file, text) ?? text;
    const markup = text.replace(/\S/g, (sign, at: number) => (code[at] === " " ? sign : " "));
    note(file, "Driftpatch reads its scripts, but not its markup.", [markup], true);
  }
  return gaps.sort((a, b) => (a.file < b.file ? -1 : 1));
}

/** MDX prints a fenced block as it stands, and fills nothing in. */
function templateText(repo: string, file: string): string {
  const text = readSource(repo, file) ?? "";
  return /\.mdx$/i.test(file) ? text.replace(/^[ \t]*(`{3,}|~{3,})[^`\n]*\n[\s\S]*?^[ \t]*\1/gm, "") : text;
}

/** A template shows the repository's own rows too, so the changed object must be handed out whole or be named in it. */
function isShown(search: Search, name: string, text: string, isNear: boolean): boolean {
  const { fields, reach } = search;
  const read = `(?:\\.|->|\\[["':])${escapeRegExp(name)}\\b`;
  const objects = (fields[name] ?? []).flatMap(({ target }) =>
    target.value === undefined ? target.objects : [],
  );
  const handedOut = (): string[] => objects.filter((object) => reach.isHandedOut(object));
  if (!isDistinctive(name))
    return handedOut().some(
      (object) =>
        new RegExp(escapeRegExp(object) + read, "i").test(text) ||
        readersOf(name, text).some((reader) => showsAs(search, object, reader, text)),
    );
  const isNamed = isNear || objects.some((object) => flat(text).includes(flat(object)));
  if (new RegExp(read).test(text)) return isNamed || handedOut().length > 0;
  // A bare name is the object's field only if no code gives the template a variable of that name.
  const given = new RegExp(`\\b${escapeRegExp(name)}["']?\\s*(:|=>|=(?!=))`);
  return (
    handedOut().length > 0 && search.flow.program.matching(given, name).every(({ file }) => isTestFile(file))
  );
}

/** Wide characters that were read as bytes have zeros between their letters. */
function withoutPadding(text: string): string {
  return text.replaceAll("\0", "");
}

/** Why a manifest that may name the SDK cannot be believed. */
function manifestFault({ flow }: Search, file: string, text: string | undefined): string | undefined {
  if (text === undefined) return "It cannot be read.";
  if (!flow.domain.isTelling(withoutPadding(text))) return undefined;
  if (isUndecoded(text)) return UNDECODABLE;
  const errors: ParseError[] = [];
  if (file.endsWith(".json")) parse(withoutBom(text), errors, { allowTrailingComma: true });
  const at = errors[0]?.offset ?? text.search(/^<{7} /m);
  return at === -1
    ? undefined
    : `It cannot be parsed at line ${positionAt(text, at).line}, so the SDK's release may be misread.`;
}

/** The file's first bytes stay in front of every chunk, as they may say that it is UTF-16. */
const BOM_BYTES = 2;

function* chunksOf(path: string): Generator<string> {
  const buffer = Buffer.allocUnsafe(BOM_BYTES + CHUNK_BYTES);
  let descriptor: number | undefined;
  try {
    descriptor = openSync(path, "r");
    for (
      let position = 0, size = CHUNK_BYTES;
      size === CHUNK_BYTES;
      position += CHUNK_BYTES - OVERLAP_BYTES
    ) {
      const kept = position === 0 ? 0 : BOM_BYTES;
      size = readSync(descriptor, buffer, kept, CHUNK_BYTES, position);
      yield decodeText(buffer.subarray(0, kept + size));
    }
  } catch {
    // What cannot be read shows no name.
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
