import type { Fact, FactOf } from "./facts.ts";
import { link, parentOf, unitOf } from "./tree.ts";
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

const ADDS_ITEM = new Set(["push", "append", "add", "unshift", "<<"]);
const ADDS_ALL = new Set(["update", "merge!", "extend", "putAll", "addAll"]);

const additions = new WeakSet<Fact>();

/** Such a literal is only a part of its object. */
export function isAddition(fact: Fact): boolean {
  return additions.has(fact);
}

export function variableOf(fact: FactOf<"name">): Variable | undefined {
  const { scopes } = unitOf(fact);
  for (let at = parentOf(fact); at; at = parentOf(at)) {
    if (at.kind !== "block" && at.kind !== "function") continue;
    const variable = scopes.get(at)?.get(fact.name);
    if (variable) return variable;
  }
  return undefined;
}

export function isAssigned(fact: Fact): boolean {
  const parent = parentOf(fact);
  return parent?.kind === "assign" && parent.target === fact;
}

export function usesOf(variable: Variable): Fact[] {
  return unitOf(variable.scope)
    .references(variable.name)
    .filter((fact) => fact.kind === "name" && !isAssigned(fact) && variableOf(fact) === variable);
}

/** An expression, and the uses of the variable that it is assigned to. */
export function localUses(fact: Fact): Fact[] {
  const parent = parentOf(fact);
  if (parent?.kind === "cast" || (parent?.kind === "call" && parent.callee === fact))
    return localUses(parent);
  const target = parent?.kind === "assign" && parent.value === fact ? parent.target : undefined;
  const variable = target?.kind === "name" ? variableOf(target) : undefined;
  return variable ? [fact, ...usesOf(variable)] : [fact];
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
  for (const assignment of assignments) {
    const { target, value } = assignment;
    if (value && target.kind !== "name") addTo(target, value, assignment);
  }
  for (const call of unit.all("call")) addThroughCall(call);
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

function addThroughCall(call: FactOf<"call">): void {
  const { callee, args, start, end } = call;
  const [first, second] = args;
  if (callee.kind !== "member" || !first) return;
  if (callee.name === "assign" && second) {
    for (const source of args.slice(1)) {
      addTo(first, literal({ kind: "object", entries: [{ value: source }], start, end }, call), call);
    }
  } else if (second && first.kind === "string" && /^(append|set|setdefault)$/.test(callee.name)) {
    const entries = [{ name: first.value, at: first, value: second }];
    addTo(callee.object, literal({ kind: "object", entries, start, end }, call), call);
  } else if (ADDS_ITEM.has(callee.name)) {
    addTo(callee.object, literal({ kind: "list", items: args, start, end }, call), call);
  } else if (ADDS_ALL.has(callee.name) && !second && (first.kind === "object" || first.kind === "list")) {
    const copy = first.kind === "object" ? { ...first, entries: first.entries } : { ...first };
    addTo(callee.object, literal(copy, call), call);
  }
}

function addTo(target: Fact, value: Fact, statement: Fact): void {
  const { start, end } = statement;
  if (target.kind === "name") variableOf(target)?.additions.push(value);
  else if (target.kind === "cast") addTo(target.value, value, statement);
  else if (target.kind === "element") {
    addTo(target.of, literal({ kind: "list", items: [value], start, end }, statement), statement);
  } else if (target.kind === "member") {
    const entries = [{ name: target.name, at: target.at, value }];
    addTo(target.object, literal({ kind: "object", entries, start, end }, statement), statement);
  }
}

function literal(fact: Fact, statement: Fact): Fact {
  link(fact, statement, unitOf(statement));
  additions.add(fact);
  return fact;
}
