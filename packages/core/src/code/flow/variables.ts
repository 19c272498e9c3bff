import { parameterValues } from "./arguments.ts";
import { classMember, selfValues } from "./classes.ts";
import { sharedValues } from "./exports.ts";
import { conditionsAt, settledBy } from "./facts/conditions.ts";
import type { Fact, FactOf, TypeFact } from "./facts/facts.ts";
import { parameterAt, usesOfVariable, type Variable, variableOf } from "./facts/scopes.ts";
import { enclosingFact, isWithin, parentOf, unitOf } from "./facts/tree.ts";
import { memberValues } from "./members.ts";
import { withType } from "./types.ts";
import { carries, type Flow, type Frame, isUntraced, literalFactOf, type Value } from "./values.ts";
import { leftOnGlobal } from "./writes.ts";

export function nameValues(flow: Flow, fact: FactOf<"name">, frame: Frame | undefined): Value[] {
  const variable = variableOf(fact);
  const values = variable ? variableValues(flow, variable, fact, frame) : freeValues(flow, fact, frame);
  const named = values.map((value) =>
    value.kind === "unknown" && value.path.length === 0 ? { ...value, path: [fact.name] } : value,
  );
  const mayGuard = named.some(isUntraced) && unitOf(fact).language.name === "typescript";
  if (!variable || (!mayGuard && unitOf(fact).all("instance").length === 0)) return named;
  for (const condition of conditionsAt(fact)) {
    if (condition.kind !== "test") continue;
    for (const { test, holds } of settledBy(condition.test, condition.holds)) {
      const subject = test.kind === "call" ? test.args[0] : test.kind === "instance" ? test.value : undefined;
      if (!holds || subject?.kind !== "name" || subject.name !== fact.name) continue;
      const tested = withType(flow, () => named, testedType(flow, test));
      if (tested.some(carries)) return tested;
    }
  }
  return named;
}

function testedType(flow: Flow, test: Fact): TypeFact | undefined {
  if (test.kind !== "call") return test.kind === "instance" ? test.type : undefined;
  return flow.evaluate(test.callee).flatMap((value) => literalFactOf(value, "function")?.guards ?? [])[0];
}

/** With no `use`: as another file sees it. */
export function variableValues(flow: Flow, variable: Variable, use?: Fact, frame?: Frame): Value[] {
  if (variable.isReceiver) return selfValues(flow, use ?? variable.scope, frame);
  const { assignments, keepsStart } = reaching(variable, use);
  const traced = (): Value[] => [
    ...(keepsStart && variable.parameter !== undefined
      ? parameterValues(flow, variable, frameAround(variable.scope, frame))
      : []),
    ...assignments.flatMap(({ value }) => (value ? flow.evaluate(value, frameAround(value, frame)) : [])),
  ];
  const type = variable.assignments.find((assignment) => assignment.type)?.type;
  const values = type ? withType(flow, traced, type) : traced();
  const isOwnLiteral = values.length === 0 || !values.every((value) => value.kind === "class");
  const additions = isOwnLiteral || use === undefined ? variable.additions : [];
  const since = keepsStart ? 0 : Math.min(...assignments.map(({ start }) => start));
  return [
    ...values,
    ...additions
      .filter((each) => each.start >= since)
      .flatMap((each) => flow.evaluate(each, frameAround(each, frame))),
    ...(assignments.some(({ value }) => value?.kind === "object" || value?.kind === "list")
      ? addedByCallees(flow, variable)
      : []),
  ];
}

/** What the repository's functions put into a literal that they are handed. */
function addedByCallees(flow: Flow, variable: Variable): Value[] {
  return flow.once(variable.additions, () =>
    usesOfVariable(variable).flatMap((use) => {
      const call = parentOf(use);
      if (call?.kind !== "call" || !call.args.includes(use)) return [];
      return flow.evaluate(call.callee).flatMap((callee) => {
        const fn = literalFactOf(callee, "function");
        const added = fn && parameterAt(fn, call.args.indexOf(use))?.additions;
        return added?.flatMap((each) => flow.evaluate(each)) ?? [];
      });
    }),
  );
}

/** The part of a chain of frames that a fact can see. */
export function frameAround(fact: Fact, frame: Frame | undefined): Frame | undefined {
  let at = frame;
  while (at && !isWithin(fact, at.fn)) at = at.outer;
  return at;
}

function freeValues(flow: Flow, fact: FactOf<"name">, frame: Frame | undefined): Value[] {
  const unit = unitOf(fact);
  if (unit.reader.implicitSelf) {
    const owners = selfValues(flow, fact, frame).filter(
      (self) => self.kind === "class" && classMember(flow, self, fact.name) !== undefined,
    );
    if (owners.length > 0) return memberValues(flow, owners, fact.name, { fact, frame });
  }
  const shared = sharedValues(flow, unit, fact.name);
  if (shared) return shared;
  if (fact.name.startsWith("$")) return [{ kind: "unknown", path: [fact.name] }];
  return [{ kind: "outside", path: [fact.name] }, ...leftOnGlobal(flow, unit, fact.name).filter(carries)];
}

/** The assignments whose value a use may see, and whether it may still see the variable's first value. */
function reaching(
  variable: Variable,
  use: Fact | undefined,
): { assignments: FactOf<"assign">[]; keepsStart: boolean } {
  const all = variable.assignments;
  if (!use || all.length + (variable.parameter === undefined ? 0 : 1) < 2) {
    return { assignments: all, keepsStart: true };
  }
  const fn = enclosingFact(use, "function");
  const isHere = (each: Fact): boolean => enclosingFact(each, "function") === fn;
  const isBefore = (each: Fact): boolean => each.end <= use.start && isHere(each) && !excludes(each, use);
  const last = all.findLast((each) => each.value && isBefore(each) && alwaysRunsBefore(each, use));
  if (last) {
    const later = all.filter((each) =>
      isHere(each) ? each.start > use.start && sharesLoop(each, use, last) : fn && isWithin(each, fn),
    );
    return {
      assignments: [...all.filter((each) => each.start >= last.start && isBefore(each)), ...later],
      keepsStart: false,
    };
  }
  const isLocal =
    (variable.scope.kind === "function" ? variable.scope : enclosingFact(variable.scope, "function")) === fn;
  const sees = (each: FactOf<"assign">): boolean =>
    !isLocal || !isHere(each) || isBefore(each) || sharesLoop(each, use);
  return { assignments: all.filter(sees), keepsStart: true };
}

/** The facts from one up to, and with, the nearest that also holds the other. */
function pathToShared(fact: Fact, other: Fact): Fact[] {
  const path = [fact];
  for (let at = parentOf(fact); at; at = parentOf(at)) {
    path.push(at);
    if (isWithin(other, at)) break;
  }
  return path;
}

export function alwaysRunsBefore(assignment: Fact, use: Fact): boolean {
  const path = pathToShared(assignment, use);
  return path.slice(1, -1).every((at, index) => {
    if (at.kind === "branch") return path[index] === at.test;
    if (at.kind === "and" || at.kind === "or") return path[index] === at.left;
    return at.kind !== "switch" && !(at.kind === "block" && at.optional);
  });
}

/** They stand in different arms of one branch or switch. */
function excludes(assignment: Fact, use: Fact): boolean {
  const [arm, shared] = pathToShared(assignment, use).slice(-2);
  if (shared?.kind === "branch") return arm !== shared.test;
  return shared?.kind === "switch" && arm !== shared.subject;
}

/** Not a loop in each round of which `reset` runs first. */
function sharesLoop(assignment: Fact, use: Fact, reset?: Fact): boolean {
  for (let at = parentOf(use); at && at.kind !== "function"; at = parentOf(at)) {
    if (reset && at.start <= reset.start) break;
    if (at.kind === "block" && at.optional && isWithin(assignment, at))
      return !excludes(assignment, use) && !isWithin(use, assignment);
  }
  return false;
}
