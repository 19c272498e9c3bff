import { objectsIn } from "../../api/timeline/shapes.ts";
import { callsOf } from "../../code/flow/arguments.ts";
import type { Fact, FactOf } from "../../code/flow/facts/facts.ts";
import { variableOf } from "../../code/flow/facts/scopes.ts";
import { enclosingFact, parentOf, referenceName, spelledPath, unitOf } from "../../code/flow/facts/tree.ts";
import type { Unit } from "../../code/flow/facts/unit.ts";
import { dataIn } from "../../code/flow/reach.ts";
import { type Flow, isUntraced, type Value } from "../../code/flow/values.ts";
import { memoized, once } from "../../run/collections.ts";
import { own } from "../api/catalog.ts";
import { apiObjectOf } from "../api/data.ts";
import { isApi } from "../api/values.ts";
import { FORWARDS, LOGS, RENDERS, TEXT_ONLY, URL_QUERY } from "../hints/libraries.ts";
import { showsAs } from "../hints/likeness.ts";
import type { ChangeOn, Reach, Search, UnscopedSearch } from "../search.ts";
import { isDistinctive } from "../spelling.ts";

const INCLUDE = /(?<![\w$>:'"])(include|require)(_once)?\b[^;\n]*;/g;

/** A place where these objects may leave the repository's code. Whether they do takes longer to tell. */
type Exit = { objects: string[]; isTaken(): boolean };

/** A value that a function is given, or that an object is assigned, under a name. */
type Entry = { name: string; value: Fact; taker: Fact };

export function reachOf({ flow: whole, near, catalog }: UnscopedSearch, units: Unit[]): Reach {
  const flow = near ?? whole;
  const objectsOf = (facts: Fact[]): string[] =>
    facts
      .flatMap((fact) => dataIn(flow, flow.evaluate(fact)))
      .filter(isApi)
      .flatMap((value) => {
        if (value.role === "data" || value.role === "reply") return objectsIn(value.shape);
        if (value.role !== "payload") return [];
        const shapes = value.types?.flatMap((type) => own(catalog.apiShapes.events, type) ?? []);
        return shapes?.flatMap(objectsIn) ?? value.claimed ?? [];
      });
  const childrenOf = memoized((object) => new Set(Object.values(catalog.fields(object)).flatMap(objectsIn)));
  const includes = (holders: Iterable<string>, object: string): boolean =>
    [...holders].some((holder) => holder === object || childrenOf(holder).has(object));
  const exit = (facts: Fact[], isTaken: () => boolean): Exit[] => {
    const objects = objectsOf(facts);
    return objects.length > 0 ? [{ objects, isTaken: once(isTaken) }] : [];
  };
  const exitsOf = memoized((unit: Unit) => [
    ...exit([...rendered(unit), ...readByOpenKeys(flow, unit)], () => true),
    ...unit.all("call").flatMap((call) => exit(call.args, () => leavesThrough(whole, call))),
    ...unit.all("function").flatMap((fn) =>
      exit(
        unit.returnsOf(fn).flatMap(({ value }) => value ?? []),
        () => isEntryPoint(whole, fn),
      ),
    ),
  ]);
  const heldIn = memoized((unit: Unit) => new Set(objectsOf([...unit.all("call"), ...unit.all("name")])));
  const production = units.filter(({ isTest }) => !isTest);
  const entries = once(() => production.flatMap(entriesIn));
  const storedUnder = memoized((column: string | undefined) => {
    const saved = entries().filter(
      ({ name, value, taker }) =>
        name === (column ?? name) && flow.evaluate(value).some(isApi) && isStore(flow, taker),
    );
    return new Set(objectsOf(saved.map(({ value }) => value)));
  });

  return {
    isHeldIn: (unit, object) => includes(heldIn(unit), object),
    leaves: (unit, object) =>
      exitsOf(unit).some(({ objects, isTaken }) => objects.includes(object) && isTaken()),
    isHandedOut: memoized((object) =>
      production.some((unit) =>
        exitsOf(unit).some(({ objects, isTaken }) => includes(objects, object) && isTaken()),
      ),
    ),
    isStored: (object, column) => storedUnder(column).has(object),
  };
}

/** The objects of `order[key]` and `order.get(key)`, where the key comes from data or from code that cannot be followed. */
export function readByOpenKeys(flow: Flow, unit: Unit): Fact[] {
  const reads = [
    ...unit.all("element"),
    ...unit
      .all("call")
      .flatMap(({ callee, args: [key] }) =>
        callee.kind === "member" && /^(get|fetch|(public_)?send)$/.test(callee.name)
          ? { of: callee.object, key }
          : [],
      ),
  ];
  const isObject = (value: Value): boolean =>
    isApi(value) && (value.role === "payload" || !!apiObjectOf(value));
  return reads.flatMap(({ of, key }) => {
    if (!key || key.kind === "string" || !flow.evaluate(of).some(isObject)) return [];
    const keys = flow.evaluate(key);
    return keys.length === 0 || keys.some(({ kind }) => kind !== "literal") ? of : [];
  });
}

function entriesIn(unit: Unit): Entry[] {
  const entriesOf = (fact: Fact, taker: Fact): Entry[] =>
    (fact.kind === "object" ? fact.entries : []).flatMap(({ name, value }) =>
      value.kind === "object" ? entriesOf(value, taker) : name ? { name, value, taker } : [],
    );
  return [
    ...unit.all("call").flatMap(({ callee, args }) => args.flatMap((arg) => entriesOf(arg, callee))),
    ...unit
      .all("assign")
      .flatMap(({ target, value }) =>
        value && target.kind === "member" ? { name: target.name, value, taker: target.object } : [],
      ),
  ];
}

/** A query or a row. */
function isStore(flow: Flow, fact: Fact): boolean {
  return (
    flow.domain.guesses.isStored(spelledPath(fact)) || flow.evaluate(fact).some((value) => isRow(flow, value))
  );
}

/** A call of another library that may pass its arguments on. One that gives them back, such as a copy, is followed. */
function leavesThrough(flow: Flow, call: FactOf<"call">): boolean {
  const name = referenceName(call.callee) ?? "";
  if (LOGS.test(name)) return false;
  const callees = flow.evaluate(call.callee);
  if (/^(format|format_map|extract)$/.test(name) || callees.some(forwards)) return true;
  const isForeign = callees.some((callee) =>
    callee.kind === "plain" ? callee.heir : isUntraced(callee) && !isRow(flow, callee),
  );
  return (
    isForeign &&
    dataIn(flow, flow.evaluate(call))
      .filter(isApi)
      .every(({ doubtful }) => doubtful)
  );
}

/** A class whose instances answer for the fields of an object that they are given. */
export function forwards(value: Value): boolean {
  return (
    value.kind === "class" && FORWARDS.test(unitOf(value.fact).text.slice(value.fact.start, value.fact.end))
  );
}

/** The variables that a template sees without being given them: a Rails controller's, and those before PHP's `include`. */
function rendered(unit: Unit): Fact[] {
  if (unit.language.name === "php") {
    const last = [...unit.text.matchAll(INCLUDE)].at(-1)?.index ?? 0;
    return unit.all("assign").flatMap(({ value, end }) => (end < last && value) || []);
  }
  if (unit.language.name !== "ruby") return [];
  return unit.all("assign").flatMap(({ target, value }) => {
    const isShown =
      referenceName(target)?.startsWith("@") && RENDERS.test(enclosingFact(target, "class")?.name ?? "");
    return (isShown && value) || [];
  });
}

/** A named function that nothing in the repository calls, such as a route's handler. */
function isEntryPoint(flow: Flow, fn: FactOf<"function">): boolean {
  const isNamedWithoutCall = unitOf(fn).reader.implicitCalls || fn.role === "getter";
  return !isNamedWithoutCall && parentOf(fn)?.kind !== "call" && callsOf(flow, fn).length === 0;
}

/** The result of a query. A library around the API has the API's objects among its rows. */
export function isRow({ domain }: Flow, value: Value): boolean {
  if (value.kind !== "outside" || !domain.guesses.isStored(value.path)) return false;
  return !(value.path[0] === "" && domain.isTelling(value.path[1] ?? ""));
}

/** Whether one of the changed objects can get to this file, so that a distinctive name in it needs explaining. */
export function reaches({ reach }: Search, { target }: ChangeOn<"field">, unit: Unit): boolean {
  return target.objects.some((object) => reach.isHeldIn(unit, object) || reach.isHandedOut(object));
}

/** The last field on the way says what a value is: `items.data[0]` is an item. The first name is only a variable's. */
function isSomethingElse({ catalog }: Search, { target }: ChangeOn<"field">, path: string[]): boolean {
  const last = path.slice(1).findLast((name) => name !== catalog.usage.pageItems) ?? "";
  const leadsTo = (object: string): boolean => catalog.leads(object).includes(last);
  return (
    TEXT_ONLY.test(last) ||
    path.at(-1) === "searchParams" ||
    (!target.objects.some(leadsTo) && catalog.owners(target.field).some(leadsTo))
  );
}

/** A URL's parameters, as in `(await props.searchParams).id`, also through variables and React's `use`. */
export function isUrlQuery(receiver: Fact): boolean {
  const way = new Set([receiver]);
  for (const fact of way) {
    const name = referenceName(fact.kind === "call" ? fact.callee : fact) ?? "";
    if (URL_QUERY.test(fact.kind === "member" ? `.${name}` : name)) return true;
    const source = sourceOf(fact);
    if (source) way.add(source);
  }
  return false;
}

function sourceOf(fact: Fact): Fact | undefined {
  if (fact.kind === "cast") return fact.value;
  if (fact.kind === "element") return fact.of;
  if (fact.kind === "call") return referenceName(fact.callee) === "use" ? fact.args[0] : undefined;
  const variable = fact.kind === "name" ? variableOf(fact) : undefined;
  const isSetOnce = variable?.assignments.length === 1 && variable.parameter === undefined;
  return isSetOnce ? variable.assignments[0]?.value : undefined;
}

function outermostFunction(fact: Fact): Fact | undefined {
  const fn = enclosingFact(fact, "function");
  return fn && (outermostFunction(fn) ?? fn);
}

/** Whether a receiver that is not traced to the changed object may get it all the same. */
export function mayGet(search: Search, change: ChangeOn<"field">, receiver: Fact, holders: Value[]): boolean {
  const { flow, reach } = search;
  const { objects, field } = change.target;
  const unit = unitOf(receiver);
  if (unit.isTest) return false;
  const isOpen = holders.some((value) => isUntraced(value) || value.kind === "plain");
  if (isOpen && receiver.kind === "member" && objects.some((object) => reach.isStored(object, receiver.name)))
    return true;
  if (holders.some((value) => isRow(flow, value)) || isUrlQuery(receiver)) return false;
  const open = holders.filter((value) => !isUntraced(value) || !isSomethingElse(search, change, value.path));
  const isUnknown = open.some(({ kind }) => kind === "unknown");
  // One common word is in every program, so it counts only where the object was lost from sight, or shows again.
  if (!isDistinctive(field)) {
    const isDeclared = holders.some(({ kind }) => kind === "declared");
    if (isUnknown && objects.some((object) => reach.leaves(unit, object))) return true;
    if (!isUnknown && !isDeclared && !open.some(isUntraced)) return false;
    const { start, end } = outermostFunction(receiver) ?? unit.root;
    const name = spelledPath(receiver).at(-1) ?? "";
    return objects.some(
      (object) => showsAs(search, object, name, unit.text.slice(start, end)) && reach.isHandedOut(object),
    );
  }
  if (open.some((value) => value.kind === "outside" && value.path.some(flow.domain.isTelling))) return true;
  // With no value at all, it is something like a list that is filled out of sight.
  if (open.some(isUntraced) || holders.length === 0 || holders.some(forwards))
    return reaches(search, change, unit);
  return (
    holders.some(({ kind }) => kind === "declared") && objects.some((object) => reach.isHandedOut(object))
  );
}
