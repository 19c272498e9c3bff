import type { Unit } from "../../code/flow/facts/unit.ts";
import { type Occurrence, placed, type Search } from "../search.ts";
import { isDistinctive } from "../spelling.ts";

const READ = /(?<=[\w)\]?!&](?:\.|->|\[["':]))\w+/g;
const DOUBT = "A syntax error nearby hides where this value comes from.";

/** The changed names that a file's text reads, and that its tree lost to a syntax error. */
export function lostReadsIn({ catalog, fields }: Search, unit: Unit): Occurrence[] {
  if (!unit.isDamaged) return [];
  const parsed = new Set(unit.all("member").map(({ at }) => at.start));
  const strings = unit.all("string");
  const { code } = unit;
  return [...code.matchAll(READ)].flatMap(({ 0: name, index: start }) => {
    const field = catalog.nameAmong(fields, name, unit);
    if (field === undefined || !isDistinctive(field) || parsed.has(start)) return [];
    const before = code.slice(code.lastIndexOf("\n", start) + 1, start);
    const isComment = /^\s*(\/\/|#|\/?\*)/.test(before);
    if (isComment || strings.some((each) => each.start <= start && start < each.end)) return [];
    const place = placed(unit.root, { start, end: start + name.length });
    return (fields[field] ?? [])
      .filter(({ target }) => target.value === undefined)
      .map((change): Occurrence => ({ change, kind: "read", ...place, provenances: [], doubt: DOUBT }));
  });
}
