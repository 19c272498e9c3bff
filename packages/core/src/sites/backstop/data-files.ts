import type { Unit } from "../../code/flow/facts/unit.ts";
import type { Occurrence, Search } from "../search.ts";
import { anyWord, isDistinctive } from "../spelling.ts";

const DOUBT =
  "This names the changed field, and the API's object goes whole to where such names may be used.";
/** What the API itself has sent, and a list of a database's columns, name fields without reading any. */
const RECORDED =
  /["']?object["']?\s*:\s*["']?[a-z_.]+["']?\s*[,}\n]|"(columns|tables)":\s*\{|<(column|createTable)\b/;
/** A key of JSON in SQL: `raw->>'total'`, `'$.total'`. */
const JSON_KEY = /(?:[-#]>>?\s*'\{?|'\$\.)[\w.,]+/g;
const IN_JSON =
  "This query reads the changed name from JSON, which may be a stored copy of the API's object.";
const HOLE = /(?:\{[^{}"\n]*|<%[^%\n]*)$/;
/** How far before a name the string or the hole around it may begin. */
const REACH = 80;

/**
 * The distinctive changed names by which a settings file may read an object: a mapping's source, a list of
 * columns, a template's hole, or a key of JSON in SQL.
 */
export function dataFileNames(search: Search): (file: string, text: () => string) => Occurrence[] {
  const { fields, reach } = search;
  const changes = Object.values(fields)
    .flat()
    .filter(({ target }) => target.value === undefined && isDistinctive(target.field));
  const names = anyWord(changes.map(({ target }) => target.field));
  return (file, read) => {
    if (/\.sql$/i.test(file)) return jsonKeysIn(search, { file, text: read() });
    const text = changes.length > 0 ? read() : "";
    const found = [...text.matchAll(names)];
    if (found.length === 0 || RECORDED.test(text)) return [];
    return found.flatMap(({ 0: name, index: start }) => {
      const end = start + name.length;
      const before = text.slice(Math.max(0, start - REACH), start).replace(/^.*\n/s, "\n");
      const after = text.slice(end, end + REACH);
      const isUsed = HOLE.test(before) || isValue(before, after);
      return (isUsed && !/^\s*(#|--|\/\/)/.test(before) ? changes : [])
        .filter(({ target }) => target.field === name)
        .filter(({ target }) =>
          target.objects.some((each) => reach.isHandedOut(each) || reach.isStored(each)),
        )
        .map(
          (change): Occurrence => ({
            change,
            kind: "mention",
            file,
            at: { start, end },
            provenances: [],
            doubt: DOUBT,
          }),
        );
    });
  };
}

/** The distinctive changed names that a query reads from JSON. Any program may have stored the object there. */
export function jsonKeysIn({ fields }: Search, { file, text }: Pick<Unit, "file" | "text">): Occurrence[] {
  return [...text.matchAll(JSON_KEY)].flatMap(({ 0: path, index }) =>
    [...path.matchAll(/\w+/g)].flatMap(({ 0: name, index: offset }) => {
      const at = { start: index + offset, end: index + offset + name.length };
      return (isDistinctive(name) ? (fields[name] ?? []) : [])
        .filter(({ target }) => target.value === undefined)
        .map(
          (change): Occurrence => ({ change, kind: "mention", file, at, provenances: [], doubt: IN_JSON }),
        );
    }),
  );
}

/** A whole value or the end of a path, or a key that is mapped to another name. */
function isValue(before: string, after: string): boolean {
  if (/^["']?\s*[:=]/.test(after))
    return /^["']?\s*[:=]\s*["']?[a-z_][a-z_.]*(?<!null|true|false)["']?\s*[,}\n]/i.test(after);
  return /(["'>[,]|[-:=]\s)\s*[\w$.[\]*]*$/.test(before) && /^[\w.[\]]*\s*(["'<,\]#\n]|$)/.test(after);
}
