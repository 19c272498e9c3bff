import { groupBy, memoized, memoizedWeakly } from "../../../run/collections.ts";
import type { Fact, FactOf } from "./facts.ts";
import { parentOf, unitOf } from "./tree.ts";
import type { Unit } from "./unit.ts";

export type Variable = {
  name: string;
  scope: Fact;
  /** Its position among the parameters of `scope`. */
  parameter?: number;
  isReceiver?: boolean;
  assignments: FactOf<"assign">[];
  /** What is put into it afterwards, as literals: `a.b = 1` adds `{ b: 1 }`, and `a.push(1)` adds `[1]`. */
  additions: Fact[];
};

export type Scopes = Map<Fact, Map<string, Variable>>;

export function variableOf(fact: FactOf<"name">): Variable | undefined {
  const { scopes } = unitOf(fact);
  for (let at = parentOf(fact); at; at = parentOf(at)) {
    if (at.kind !== "block" && at.kind !== "function") continue;
    const variable = scopes.get(at)?.get(fact.name);
    if (variable) return variable;
  }
  return undefined;
}

export function parameterAt(fn: FactOf<"function">, index: number): Variable | undefined {
  const { scopes } = unitOf(fn);
  return scopes.get(fn)?.get(fn.parameters[index]?.name ?? "");
}

export function isAssigned(fact: Fact): boolean {
  const parent = parentOf(fact);
  return parent?.kind === "assign" && parent.target === fact;
}

/** By name first: a bundle has thousands of variables called `e`, and most names are never asked about. */
const usesIn = memoizedWeakly((unit: Unit) =>
  memoized((name) =>
    groupBy(unit.references(name), (fact) => fact.kind === "name" && !isAssigned(fact) && variableOf(fact)),
  ),
);

export function usesOfVariable(variable: Variable): Fact[] {
  return usesIn(unitOf(variable.scope))(variable.name).get(variable) ?? [];
}

/** An expression, and the uses of the variable that it is assigned to. */
export function localUses(fact: Fact): Fact[] {
  const parent = parentOf(fact);
  if (parent?.kind === "cast" || (parent?.kind === "call" && parent.callee === fact))
    return localUses(parent);
  const target = parent?.kind === "assign" && parent.value === fact ? parent.target : undefined;
  const variable = target?.kind === "name" ? variableOf(target) : undefined;
  return variable ? [fact, ...usesOfVariable(variable)] : [fact];
}

export function bindVariables(unit: Unit): void {
  for (const fn of unit.all("function")) {
    for (const [index, { name }] of fn.parameters.entries()) declare(unit, fn, name).parameter = index;
    if (fn.receiver) declare(unit, fn, fn.receiver).isReceiver = true;
  }
  const assignments = unit.all("assign");
  for (const { target, declares } of assignments) {
    if (target.kind !== "name" || (!declares && unit.reader.assignment === "outer")) continue;
    declare(unit, scopeOf(target, declares === "block"), target.name);
  }
  for (const assignment of assignments) {
    const { target } = assignment;
    if (target.kind !== "name") continue;
    (variableOf(target) ?? declare(unit, scopeOf(target, false), target.name)).assignments.push(assignment);
  }
}

function declare(unit: Unit, scope: Fact, name: string): Variable {
  const variables = unit.scopes.get(scope) ?? new Map<string, Variable>();
  unit.scopes.set(scope, variables);
  const variable = variables.get(name) ?? { name, scope, assignments: [], additions: [] };
  variables.set(name, variable);
  return variable;
}

function scopeOf(fact: Fact, mayBeBlock: boolean): Fact {
  for (let at = parentOf(fact); at; at = parentOf(at)) {
    if (at.kind === "function" || (mayBeBlock && at.kind === "block" && at.scoped)) return at;
  }
  return unitOf(fact).root;
}
