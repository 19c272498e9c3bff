import type { Fact, FactOf } from "../../code/flow/facts/facts.ts";
import { isAssigned } from "../../code/flow/facts/scopes.ts";
import { parentOf, referenceName, spelledPath, unitOf } from "../../code/flow/facts/tree.ts";
import type { Unit } from "../../code/flow/facts/unit.ts";
import { dataIn } from "../../code/flow/reach.ts";
import { carries, type Flow, isTracked, stringFactsOf, type Value } from "../../code/flow/values.ts";
import { apiObjectOf } from "../api/data.ts";
import { eventsSpelled } from "../api/event-types.ts";
import { isApi } from "../api/values.ts";
import { fallbackOf } from "../hints/fallback.ts";
import { COLUMN_KEY, LOGS } from "../hints/libraries.ts";
import { type ChangeOn, type Occurrence, placed, type Search } from "../search.ts";
import { isDistinctive } from "../spelling.ts";
import { jsonKeysIn } from "./data-files.ts";
import { isRow, isUrlQuery, reaches } from "./reach.ts";

/** A name, a path such as `lines.data[0].total`, a list of names or an expression, as against a sentence, a query or a URL. */
const NO_PATH = /\w[.:!?]? +\w|[/\n]|^\w+[:=] *$|\w-\w/;
/** Names with spaces between them, which code splits. */
const WORDS = /^[\w\s]+$/;
/** What a format string fills in, as `{order.total}`, `%(total)s`, `$total` and `<%= total %>`, or a query's `].total`. */
const HOLE = /\{[^{}]*\}|%[(<]\w+[)>]|\$[a-z]\w+|<%[^%]*%>|\]\.[\w.]+/g;
const DOUBT = "This string names the changed field, and it cannot be traced what is read with it.";

/**
 * The distinctive changed names in a file's strings that nothing explains, where the changed object can get to
 * that file. `isFound` says that the search has accounted for a place.
 */
export function unexplainedStrings(
  search: Search,
  unit: Unit,
  isFound: (start: number) => boolean,
): Occurrence[] {
  if (unit.isTest) return [];
  const inStrings = unit.all("string").flatMap((fact) => {
    const names = namesIn(fact, unit).flatMap((each) => {
      const field = search.catalog.nameAmong(search.fields, each.name, unit);
      return field === undefined || isFound(each.start) ? [] : { ...each, field };
    });
    const suspects = names.flatMap(({ field, isHole, ...place }) =>
      (search.fields[field] ?? [])
        .filter(({ target }) => target.value === undefined)
        .filter((change) =>
          isDistinctive(field)
            ? canName(search, change, unit, isHole)
            : isHole
              ? isFilledFrom(search, change, fact)
              : isColumn(search, change, fact),
        )
        .map((change) => ({ change, ...place })),
    );
    if (suspects.length === 0 || isExplained(search, fact)) return [];
    return suspects.map(
      ({ change, name, start }): Occurrence => ({
        change,
        kind: "mention",
        ...placed(fact, { start, end: start + name.length }),
        provenances: [],
        doubt: DOUBT,
        isFallback: fallbackOf(search.flow, fact, change) === "proven",
      }),
    );
  });
  return [...inStrings, ...jsonKeysIn(search, unit).filter(({ at }) => !isFound(at.start))];
}

/** One common word counts beside other fields' names or as a column's key, where its file lets go of the object. */
function isColumn(
  { catalog, reach }: Search,
  { target }: ChangeOn<"field">,
  fact: FactOf<"string">,
): boolean {
  const holder = parentOf(fact);
  const asker = holder && parentOf(holder);
  const isTested =
    asker?.kind === "equals" || (asker?.kind === "member" && /^(includes|indexOf)$/.test(asker.name));
  const lists = (object: string): boolean =>
    holder?.kind === "list"
      ? !isTested &&
        holder.items.every(
          (item) => item.kind === "string" && Object.hasOwn(catalog.fields(object), item.value),
        )
      : holder?.kind === "object" &&
        holder.entries.some(({ name = "", value }) => value === fact && COLUMN_KEY.test(name));
  return target.objects.some((object) => lists(object) && reach.leaves(unitOf(fact), object));
}

/** By the text as written, as the pieces of a format string leave its holes out. */
function namesIn(fact: FactOf<"string">, { text }: Unit): { name: string; start: number; isHole: boolean }[] {
  const written = text.slice(fact.start, fact.end);
  const parent = parentOf(fact);
  const isSplit = parent?.kind === "member" && parent.name === "split" && WORDS.test(written);
  const holes = [...written.matchAll(HOLE)];
  const isWhole = parent?.kind !== "template" && holes.length === 0 && (isSplit || !NO_PATH.test(written));
  const parts = isWhole ? [{ 0: written, index: 0 }] : holes;
  return parts.flatMap(({ 0: part, index }) =>
    [...part.matchAll(/(?<!["'\w])\w+/g)].map((word) => ({
      name: word[0],
      start: fact.start + index + word.index,
      isHole: !isWhole,
    })),
  );
}

/** Elsewhere than in a front end, a file that never holds the object names the repository's own columns. */
function canName(search: Search, change: ChangeOn<"field">, unit: Unit, isHole: boolean): boolean {
  if (isHole || unit.language.name === "typescript") return reaches(search, change, unit);
  return change.target.objects.some((object) => search.reach.isHeldIn(unit, object));
}

/** One common word in a format string counts where the changed object itself is given to fill it. */
function isFilledFrom({ flow }: Search, { target }: ChangeOn<"field">, format: Fact): boolean {
  const holder = parentOf(format);
  const call = holder?.kind === "member" ? parentOf(holder) : holder;
  const given = call?.kind === "template" ? call.parts : call?.kind === "call" ? call.args : [];
  return given
    .flatMap((fact) => dataIn(flow, flow.evaluate(fact)))
    .some((value) => isApi(value) && target.objects.includes(apiObjectOf(value) ?? ""));
}

const isCollection = (value: Value): boolean => value.kind === "many" && carries(value);

function areRows(flow: Flow, values: Value[]): boolean {
  return values.length > 0 && values.every((value) => isRow(flow, value) || value.kind === "class");
}

/** Whether the file subscripts the repository's own rows by this string. */
function isRowKey(flow: Flow, fact: Fact): boolean {
  const unit = unitOf(fact);
  const keyed = flow.program.remember(`${unit.file} subscripts by`, () =>
    unit
      .all("element")
      .flatMap(({ of, key }) => stringFactsOf(key ? flow.evaluate(key) : []).map((by) => ({ of, by }))),
  );
  return keyed.some(({ of, by }) => by === fact && areRows(flow, flow.evaluate(of)));
}

/** It names an event or a kind of object, is a key that is written, is a key of a row or a URL, is logged, or goes to the API or into a query. */
function isExplained({ flow, catalog }: Search, fact: FactOf<"string">): boolean {
  if (eventsSpelled(catalog, fact.value, true).length > 0) return true;
  if (isRowKey(flow, fact)) return true;
  let [child, at]: [Fact, Fact | undefined] = [fact, parentOf(fact)];
  if (Object.hasOwn(catalog.apiShapes.objects, fact.value) && at?.kind !== "call" && at?.kind !== "list")
    return true;
  // `line.type == "subscription_item"` tests a value.
  if (at?.kind === "equals" && [at.left, at.right].some(({ kind }) => kind === "member")) return true;
  while (at?.kind === "list" || at?.kind === "object") [child, at] = [at, parentOf(at)];
  if (at?.kind === "element") return isAssigned(at);
  if (at?.kind !== "call" || at.callee === child) return false;
  const { isStored } = flow.domain.guesses;
  // `collect(orders).where("total", 0)` is spelled like a query.
  if (at.callee.kind === "member" && flow.evaluate(at.callee.object).some(isCollection)) return false;
  const [first] = at.args;
  const isLookUp = first === fact && /^(get(All|list)?|has)$/.test(referenceName(at.callee) ?? "");
  if (isLookUp && at.callee.kind === "member" && isUrlQuery(at.callee.object)) return true;
  return (
    (child === fact && LOGS.test(referenceName(at.callee) ?? "")) ||
    (first !== undefined && first !== child && areRows(flow, flow.evaluate(first))) ||
    isStored(spelledPath(at.callee)) ||
    flow
      .evaluate(at.callee)
      .some(
        (callee) =>
          isTracked(callee) ||
          (callee.kind === "plain" && callee.heir) ||
          (callee.kind === "outside" && isStored(callee.path)),
      )
  );
}
