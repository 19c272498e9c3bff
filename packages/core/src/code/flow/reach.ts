import { invoke } from "./calls.ts";
import { ownerOf } from "./classes.ts";
import type { Fact, TypeFact } from "./facts/facts.ts";
import { enclosingFact, parentOf, referenceName, unitOf } from "./facts/tree.ts";
import type { Unit } from "./facts/unit.ts";
import { moduleName } from "./references.ts";
import { typeValues } from "./types.ts";
import { isSelf } from "./uses/trail.ts";
import { type Flow, isTracked, literalFactOf, type Value } from "./values.ts";
import { filesReading } from "./writes.ts";

/** A name in more files than this counts only in those that the index links to it, or that name its module or class. */
const MAX_HOLDERS = 12;
/** Literals within literals, as in a component's props. */
const MAX_NESTING = 2;

/**
 * The files to which these hand the domain's data: those with a function that gets it, and those that
 * name a function, a type or a member that gives it. `near` follows values cheaply; `whole` finds any function.
 */
export function handedOnTo(near: Flow, whole: Flow, units: Unit[]): string[] {
  return units.flatMap((unit) => [
    ...callees(near, whole, unit),
    ...users(near, whole, unit),
    ...filesReading(whole, unit, (value) => holdsData(near, near.evaluate(value))),
  ]);
}

/** The domain's data among these values, and in their lists and literals. */
export function dataIn(flow: Flow, values: Value[], depth = 0): Value[] {
  return values.flatMap((value): Value[] => {
    if (isTracked(value)) return flow.domain.isData(value) ? [value] : [];
    if (value.kind === "many" || value.kind === "wrapper") return dataIn(flow, value.of, depth);
    if (value.kind !== "literal" || depth === MAX_NESTING) return [];
    const { fact, frame } = value;
    const parts =
      fact.kind === "object"
        ? fact.entries.map((entry) => entry.value)
        : fact.kind === "list"
          ? fact.items
          : [];
    return parts.flatMap((part) => dataIn(flow, flow.evaluate(part, frame), depth + 1));
  });
}

function holdsData(flow: Flow, values: Value[]): boolean {
  return dataIn(flow, values).length > 0;
}

/** The files of the functions and classes that these expressions may be. */
export function filesDefining(flow: Flow, facts: Fact[]): string[] {
  return facts
    .flatMap((fact) => flow.evaluate(fact))
    .flatMap((value) => (value.kind === "class" ? value.fact : (literalFactOf(value, "function") ?? [])))
    .map((fact) => unitOf(fact).file);
}

function callees(near: Flow, whole: Flow, unit: Unit): string[] {
  return unit.all("call").flatMap(({ callee, args }) => {
    const given =
      callee.kind === "member" && args.some(({ kind }) => kind === "name" || kind === "member")
        ? [callee.object, ...args]
        : args;
    if (!given.some((arg) => holdsData(near, near.evaluate(arg)))) return [];
    // An argument may be the function that gets the receiver's elements.
    const isOwnData = (fact: Fact): boolean =>
      near.evaluate(fact).length > 0 && near.evaluate(fact).every(isTracked);
    const isMethodOfData = callee.kind === "member" && isOwnData(callee.object);
    return filesDefining(whole, [
      ...(isMethodOfData ? [] : [callee]),
      ...args.filter((arg) => arg.kind === "name" && !holdsData(near, near.evaluate(arg))),
    ]);
  });
}

/** The functions, types, variables and fields that give the data, each with the name that other files would use. */
function giversIn(near: Flow, unit: Unit): { fact: Fact; name: string | undefined }[] {
  const gives = (value: Fact | undefined): boolean => !!value && holdsData(near, near.evaluate(value));
  const isOfData = (type: TypeFact | undefined): boolean => !!type && holdsData(near, typeValues(near, type));
  const definitions = [
    ...unit
      .all("function")
      .filter((fact) =>
        holdsData(near, invoke(near, { kind: "literal", fact, frame: undefined }, undefined)),
      ),
    ...unit
      .all("type")
      .filter(({ type }) =>
        (type.kind === "union" ? type.of : [type])
          .flatMap((each) => (each.kind === "record" ? each.fields.map((field) => field.type) : each))
          .some(isOfData),
      ),
    ...[...unit.all("export"), ...(unit.reader.exports === "explicit" ? [] : unit.all("assign"))]
      .flatMap((fact) =>
        fact.kind === "export" || !enclosingFact(fact, "function") ? (fact.value ?? []) : [],
      )
      .filter(gives),
  ];
  return [
    ...definitions.map((fact) => ({ fact, name: sharedName(fact) })),
    ...unit
      .all("assign")
      .flatMap(({ target, value }) =>
        target.kind === "member" && isSelf(target.object) && gives(value)
          ? { fact: target, name: target.name.replace(/^@/, "") }
          : [],
      ),
    ...unit
      .all("class")
      .flatMap((fact) =>
        fact.members.flatMap(({ name, type, value }) =>
          gives(value) || isOfData(type) ? { fact, name } : [],
        ),
      ),
  ];
}

function users(near: Flow, whole: Flow, unit: Unit): string[] {
  return giversIn(near, unit).flatMap(({ fact, name }) => {
    const holders = name ? whole.program.holding(name, unit.language) : [];
    const words = [moduleName(unit.file), (fact.kind === "class" ? fact : ownerOf(near, fact))?.name ?? ""];
    return holders
      .filter(
        (source) =>
          holders.length <= MAX_HOLDERS ||
          words.some((word) => whole.program.holds(source, word)) ||
          whole.program.linkedFrom(source.file).has(unit.file),
      )
      .map(({ file }) => file);
  });
}

/** What other files would call it. Nothing, for a callback or a local function. */
function sharedName(fact: Fact): string | undefined {
  const unit = unitOf(fact);
  const parent = parentOf(fact);
  if (parent?.kind === "class") return parent.members.find(({ value }) => value === fact)?.name;
  if (parent?.kind === "object") return parent.entries.find(({ value }) => value === fact)?.name;
  if (parent?.kind === "export")
    return parent.name && parent.name !== "default" ? parent.name : moduleName(unit.file);
  if (parent?.kind === "call") return parentOf(parent)?.kind === "assign" ? sharedName(parent) : undefined;
  if (parent?.kind !== "assign") return fact.kind === "function" ? fact.name : undefined;
  const name = referenceName(parent.target) ?? "";
  return unit.scopes.get(unit.root)?.has(name) ? name : undefined;
}
