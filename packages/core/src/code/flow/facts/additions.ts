import type { Fact, FactEntry, FactOf } from "./facts.ts";
import { variableOf } from "./scopes.ts";
import { attach, referenceName, unitOf } from "./tree.ts";
import type { Unit } from "./unit.ts";

const ADDS_ITEM = new Set(["push", "append", "add", "unshift", "<<"]);
const ADDS_ALL = new Set(["update", "merge!", "extend", "putAll", "addAll"]);
/** Those that add whatever their argument holds, by language, as elsewhere they mean other things. */
const ADDS_ITEMS_OF: Record<string, RegExp> = { python: /^extend$/, ruby: /^concat$/, java: /^addAll$/ };
const ADDS_KEYS_OF: Record<string, RegExp> = { python: /^update$/, ruby: /^merge!$/, java: /^putAll$/ };
const MERGES = /^(\w+\.assign|(_|lodash)\.(merge|mergeWith|assignIn|extend))$/;
const SETS_KEY = new Set(["append", "set", "setdefault", "put"]);

const additions = new WeakSet<Fact>();

/** Such a literal is only a part of its object. */
export function isAddition(fact: Fact): boolean {
  return additions.has(fact);
}

/** Notes what the file puts into its variables, and into `self`, after they are made. */
export function noteAdditions(unit: Unit): void {
  for (const assignment of unit.all("assign")) {
    const { target, value } = assignment;
    if (value && target.kind !== "name") addTo(target, value, assignment);
  }
  for (const call of unit.all("call")) addThroughCall(call);
}

function addThroughCall(call: FactOf<"call">): void {
  const { callee, args, start, end } = call;
  const [first, second, third] = args;
  if (callee.kind !== "member" || !first) return;
  const language = unitOf(call).language.name;
  if (second && MERGES.test(`${referenceName(callee.object)}.${callee.name}`)) {
    for (const value of args.slice(1)) addEntry(first, { value }, call);
  } else if (callee.name === "defineProperty" && second?.kind === "string" && third?.kind === "object") {
    for (const { name, value } of third.entries.filter(
      (each) => each.name === "get" || each.name === "value",
    )) {
      const given =
        name === "get" ? literal({ kind: "call", callee: value, args: [], start, end }, call) : value;
      // A setter, or a later definition, may give it anything else.
      const right = literal({ kind: "other", parts: [], start, end }, call);
      const either = literal({ kind: "or", left: given, right, start, end }, call);
      addEntry(first, { name: second.value, at: second, value: either }, call);
    }
  } else if (second && SETS_KEY.has(callee.name)) {
    const key = first.kind === "string" ? { name: first.value, at: first } : { key: first };
    addEntry(callee.object, { ...key, value: second }, call);
  } else if (ADDS_ITEM.has(callee.name)) {
    addTo(callee.object, literal({ kind: "list", items: args, start, end }, call), call);
  } else if (ADDS_ALL.has(callee.name) && !second && (first.kind === "object" || first.kind === "list")) {
    addTo(callee.object, literal({ ...first }, call), call);
  } else if (!second && ADDS_ITEMS_OF[language]?.test(callee.name)) {
    const items = [literal({ kind: "spread", of: first, start, end }, call)];
    addTo(callee.object, literal({ kind: "list", items, start, end }, call), call);
  } else if (!second && callee.object.kind === "name" && ADDS_KEYS_OF[language]?.test(callee.name)) {
    addEntry(callee.object, { value: first }, call);
  }
}

function addEntry(target: Fact, entry: FactEntry, statement: Fact): void {
  const { start, end } = statement;
  addTo(target, literal({ kind: "object", entries: [entry], start, end }, statement), statement);
}

function addTo(target: Fact, value: Fact, statement: Fact): void {
  const { start, end } = statement;
  const variable = target.kind === "name" ? variableOf(target) : undefined;
  if (target.kind === "self" || variable?.isReceiver) unitOf(target).addedToSelf.push(value);
  else if (variable) variable.additions.push(value);
  else if (target.kind === "cast") addTo(target.value, value, statement);
  else if (target.kind === "member")
    addEntry(target.object, { name: target.name, at: target.at, value }, statement);
  else if (target.kind === "element") {
    addTo(target.of, literal({ kind: "list", items: [value], start, end }, statement), statement);
    if (target.key) addEntry(target.of, { key: target.key, value }, statement);
  }
}

function literal(fact: Fact, statement: Fact): Fact {
  attach(fact, statement, unitOf(statement));
  additions.add(fact);
  return fact;
}
