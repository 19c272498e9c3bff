import { callsOf } from "../arguments.ts";
import { HANDS_ON, VISITS } from "../builtins.ts";
import type { Fact, FactOf } from "../facts/facts.ts";
import { isAssigned, usesOfVariable, variableOf } from "../facts/scopes.ts";
import { enclosingFact, parentOf, referenceName, spelledPath, unitOf } from "../facts/tree.ts";
import { referencesTo } from "../references.ts";
import { type Flow, isUntraced } from "../values.ts";
import {
  beanAccess,
  COPYING_FUNCTIONS,
  COPYING_METHODS,
  explore,
  functionsAt,
  ITEM,
  isKey,
  isSelf,
  mentionsElsewhere,
  names,
  PICKING_METHODS,
  type Trail,
} from "./trail.ts";

/** One thing that is done with a followed value, or with an expression that holds it. */
export type Use = Trail &
  (
    | { kind: "argument"; at: FactOf<"call"> }
    /** A method of the language or of a library is called on it. */
    | { kind: "method"; at: Fact; name: string; args: Fact[] }
    /** `at` reads a key of it. With no name, the key is computed or an index. */
    | { kind: "read"; at: Fact; name: string | undefined }
    /** `at` is assigned to, or removed. */
    | { kind: "write"; at: Fact; name: string | undefined }
    /** It is spread into the literal `at`. */
    | { kind: "merge"; at: FactOf<"object"> }
    | { kind: "test"; at: Fact }
    /** It goes where it cannot be followed. */
    | { kind: "lost"; at: Fact }
  );

type Walk = { flow: Flow; note(use: Use): Trail[] };

const ADDS_ITEM = names("push append add unshift << set");
const ADDS_ALL = names("update merge! extend putAll addAll");
export const MAPS = names("map collect filter_map array_map");
const KEEPS_RESULT = names("then flatMap flat_map reduce useMemo");

/** Follows values forwards, through variables, literals, calls and files. A limit that is hit gives a `lost` use. */
export function usesFrom(flow: Flow, starts: readonly Trail[]): Use[] {
  const uses: Use[] = [];
  const note = (use: Use): Trail[] => {
    uses.push(use);
    return [];
  };
  const [first] = starts;
  if (!explore(starts, (trail) => onwards({ flow, note }, trail)) && first)
    note({ ...first, kind: "lost", at: first.fact });
  return uses;
}

const to = (trail: Trail, facts: readonly Fact[], path = trail.path): Trail[] =>
  facts.map((fact) => ({ ...trail, fact, path }));

function copied(trail: Trail, fact: Fact, by?: string): Trail[] {
  const through = by ? [...new Set([...(trail.through ?? []), by])] : trail.through;
  return [
    { fact, path: trail.path, copiedAt: Math.min(trail.path.length, trail.copiedAt ?? Infinity), through },
  ];
}

/** One step down the path. Whatever the part is put into later is not one of the holders that it was read from. */
function entered(trail: Trail, fact: Fact): Trail[] {
  const copiedAt = Math.min(trail.path.length, trail.copiedAt ?? Infinity);
  return [{ ...trail, fact, path: trail.path.slice(1), copiedAt }];
}

function onwards(walk: Walk, trail: Trail): Trail[] {
  const { fact, path } = trail;
  const at = parentOf(fact);
  if (!at) return [];
  const tested = (test: Fact): Trail[] => walk.note({ ...trail, kind: "test", at: test });
  switch (at.kind) {
    case "function":
      return to(
        trail,
        parameterMentions(
          at,
          at.parameters.findIndex(({ initial }) => initial === fact),
        ),
      );
    case "cast":
    case "or":
      return to(trail, [at]);
    case "and":
      return fact === at.left ? tested(at) : to(trail, [at]);
    case "branch":
      return fact === at.test ? tested(at) : to(trail, [at]);
    case "switch":
      return fact === at.subject ? tested(at) : to(trail, [at]);
    case "not":
    case "equals":
    case "instance":
      return tested(at);
    case "block":
      return at.body.at(-1) === fact && !at.optional ? to(trail, [at]) : [];
    case "list":
      return to(trail, [at], [ITEM, ...path]);
    case "spread": {
      const holder = parentOf(at);
      return holder?.kind === "list" ? copied(trail, holder) : to(trail, [at], path.slice(1));
    }
    case "object":
      return intoLiteral(walk, trail, at);
    case "assign":
      return fact === at.value ? stored(walk, trail, at.target) : [];
    case "export":
      return exported(walk, trail, at);
    case "class": {
      const name = at.members.find(({ value }) => value === fact)?.name;
      return name === undefined ? [] : to(trail, sharedAs(walk.flow, at, name));
    }
    case "return":
      return returned(walk, trail, at);
    case "member":
    case "element":
      return accessed(walk, trail, at);
    case "call":
      return fact === at.callee ? [] : passed(walk, trail, at);
    default:
      return walk.note({ ...trail, kind: "lost", at });
  }
}

function intoLiteral({ note }: Walk, trail: Trail, at: FactOf<"object">): Trail[] {
  const entry = at.entries.find(({ value }) => value === trail.fact);
  if (!entry) return note({ ...trail, kind: "lost", at });
  if (entry.name !== undefined || entry.key) return to(trail, [at], [entry.name ?? ITEM, ...trail.path]);
  note({ ...trail, kind: "merge", at });
  return copied(trail, at);
}

/** The mentions of a field or a class's constant, whose holder is not traced. */
function sharedAs(flow: Flow, from: Fact, name: string): Fact[] {
  const unit = unitOf(from);
  const own = unit.references(name).filter((fact) => fact.kind !== "name" || !variableOf(fact));
  return [...own, ...mentionsElsewhere(flow, unit, name)].filter((fact) => !isAssigned(fact));
}

/** The value is put into `target`, so every mention of that holds it. */
function stored(walk: Walk, trail: Trail, target: Fact): Trail[] {
  const unit = unitOf(target);
  const variable = target.kind === "name" ? variableOf(target) : undefined;
  if (variable) {
    const isShared = variable.scope === unit.root && unit.reader.exports !== "explicit";
    const elsewhere = isShared ? mentionsElsewhere(walk.flow, unit, variable.name) : [];
    return to(trail, [...usesOfVariable(variable), ...elsewhere]);
  }
  if (target.kind === "cast") return stored(walk, trail, target.value);
  if (target.kind === "element") return stored(walk, { ...trail, path: [ITEM, ...trail.path] }, target.of);
  if (target.kind === "member" && !isSelf(target.object))
    return stored(walk, { ...trail, path: [target.name, ...trail.path] }, target.object);
  const name = referenceName(target);
  return name
    ? to(trail, sharedAs(walk.flow, target, name))
    : walk.note({ ...trail, kind: "lost", at: target });
}

function exported({ flow, note }: Walk, trail: Trail, at: FactOf<"export">): Trail[] {
  const [name, ...path] =
    at.name === undefined || at.name === "default" ? trail.path : [at.name, ...trail.path];
  if (name === undefined || name === ITEM) return note({ ...trail, kind: "lost", at });
  return to(trail, mentionsElsewhere(flow, unitOf(at), name), path);
}

function isLocal(fact: Fact): boolean {
  const variable = fact.kind === "name" ? variableOf(fact) : undefined;
  return !!variable && !variable.assignments.some(({ value }) => value?.kind === "function");
}

function returned({ flow, note }: Walk, trail: Trail, at: Fact): Trail[] {
  const fn = enclosingFact(at, "function");
  const taker = fn && parentOf(fn);
  if (!fn) return [];
  if (taker?.kind === "call" && taker.callee !== fn) {
    const name = referenceName(taker.callee) ?? "";
    if (MAPS.has(name)) return to(trail, [taker], [ITEM, ...trail.path]);
    if (KEEPS_RESULT.has(name)) return to(trail, [taker]);
    return note({ ...trail, kind: VISITS.has(name) ? "test" : "lost", at });
  }
  const isCalledByName = fn.role === "getter" || unitOf(fn).reader.implicitCalls;
  const calls = callsOf(flow, fn).map(({ fact }) => fact);
  // Such a name stands for the result, so it is not among the references to the function itself.
  const named = isCalledByName ? [...referencesTo(flow, fn), ...unitOf(fn).references(fn.name ?? "")] : [];
  const results = [...calls, ...named.filter((fact) => fact !== fn && !isAssigned(fact) && !isLocal(fact))];
  return results.length > 0 ? to(trail, results) : note({ ...trail, kind: "lost", at });
}

function accessed(walk: Walk, trail: Trail, at: FactOf<"member" | "element">): Trail[] {
  if (at.kind === "element" && trail.fact === at.key) return walk.note({ ...trail, kind: "lost", at });
  const [head] = trail.path;
  const name = at.kind === "member" ? at.name : undefined;
  const isOnPath = head !== undefined && (name === undefined || isKey(name, head));
  const call = parentOf(at);
  const bean = call?.kind === "call" && call.callee === at && beanAccess(call);
  if (bean && bean.verb === "set") {
    walk.note({ ...trail, kind: "write", at, name: bean.name });
    return to(trail, [call]);
  }
  if (bean) {
    walk.note({ ...trail, kind: "read", at, name: bean.name });
    return isKey(bean.name, head) ? entered(trail, call) : [];
  }
  if (isAssigned(at) || at.removed) walk.note({ ...trail, kind: "write", at, name });
  if (isAssigned(at)) return [];
  if (name !== undefined && !isOnPath) {
    if (call?.kind === "call" && call.callee === at) return called(walk, trail, call, name, call.args);
    if (unitOf(at).reader.implicitCalls && at.kind === "member" && at.form === "read")
      return called(walk, trail, at, name, []);
  }
  walk.note({ ...trail, kind: "read", at, name });
  return isOnPath ? entered(trail, at) : [];
}

function called(walk: Walk, trail: Trail, at: Fact, name: string, args: Fact[]): Trail[] {
  const { path } = trail;
  const callbacks = (): FactOf<"function">[] => args.flatMap((arg) => functionsAt(walk.flow, arg));
  const given = (inner: string[]): Trail[] =>
    callbacks().flatMap((fn) =>
      to(trail, parameterMentions(fn, /^(reduce|inject)/.test(name) ? 1 : 0), inner),
    );
  if (HANDS_ON.has(name)) return given(path);
  const visited = VISITS.has(name) && path[0] === ITEM ? given(path.slice(1)) : [];
  if (PICKING_METHODS.has(name) && path[0] === ITEM) return [...visited, ...to(trail, [at], path.slice(1))];
  walk.note({ ...trail, kind: "method", at, name, args });
  return COPYING_METHODS.has(name) ? [...visited, ...copied(trail, at, name)] : visited;
}

function parameterMentions(fn: FactOf<"function">, index: number): Fact[] {
  const variable = unitOf(fn)
    .scopes.get(fn)
    ?.get(fn.parameters[index]?.name ?? "");
  return variable ? usesOfVariable(variable) : [];
}

function passed(walk: Walk, trail: Trail, call: FactOf<"call">): Trail[] {
  const { callee, args } = call;
  const own = functionsAt(walk.flow, callee);
  if (own.length > 0) {
    if (walk.flow.evaluate(callee).some(({ kind }) => kind === "outside"))
      walk.note({ ...trail, kind: "argument", at: call });
    return own.flatMap((fn) => received(walk, trail, call, fn));
  }
  const name = referenceName(callee) ?? "";
  if (
    callee.kind === "member" &&
    walk.flow.evaluate(callee.object).every(({ kind }) => kind === "literal" || kind === "many")
  ) {
    if (ADDS_ITEM.has(name)) return stored(walk, { ...trail, path: [ITEM, ...trail.path] }, callee.object);
    if (ADDS_ALL.has(name)) return stored(walk, trail, callee.object);
  }
  walk.note({ ...trail, kind: "argument", at: call });
  if (!copies(call)) return [];
  const [target] = args;
  const isAdded = name === "assign" && target && target !== trail.fact && target.kind !== "object";
  const library = walk.flow.evaluate(callee).find(isUntraced);
  const by = (library?.path ?? spelledPath(callee)).join(".");
  return [...copied(trail, call, by), ...(isAdded ? stored(walk, trail, target) : [])];
}

/** Whether a call of a library gives back what it is passed, in some form. */
export function copies({ callee }: FactOf<"call">): boolean {
  const name = referenceName(callee) ?? "";
  return COPYING_FUNCTIONS.has(name) || /^(concat|(deep_|reverse_)?merge)$/.test(name);
}

/** The mentions of the parameter that gets an argument. */
function received({ note }: Walk, trail: Trail, call: FactOf<"call">, fn: FactOf<"function">): Trail[] {
  const { fact, path } = trail;
  const { parameters } = fn;
  const position = call.args.indexOf(fact);
  const at = (index: number, inner = path): Trail[] => to(trail, parameterMentions(fn, index), inner);
  if (fact.kind === "object" && fact.keywords) {
    const named = parameters.findIndex(({ name, rest }) => !rest && name.replace(/^\$/, "") === path[0]);
    if (named !== -1) return at(named, path.slice(1));
    const rest = parameters.findIndex((parameter) => parameter.rest === "keywords");
    if (rest !== -1) return at(rest);
    // Only Ruby gathers keywords into a last hash.
    if (!unitOf(fn).reader.implicitCalls) return note({ ...trail, kind: "lost", at: call });
  }
  const list = parameters.findIndex(({ rest }) => rest === "list");
  if (list !== -1 && list <= position) return at(list, [ITEM, ...path]);
  const isShifted =
    call.args.slice(0, position + 1).some(({ kind }) => kind === "spread") ||
    /^(call|apply|bind)$/.test(
      fn.name === referenceName(call.callee) ? "" : (referenceName(call.callee) ?? ""),
    );
  return isShifted ? parameters.flatMap((_, index) => at(index)) : at(position);
}
