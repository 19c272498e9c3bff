import { callsOf, indirectCallsOf } from "../arguments.ts";
import { HANDS_ON, VISITS } from "../builtins.ts";
import type { Fact, FactOf } from "../facts/facts.ts";
import { isAssigned, usesOfVariable, type Variable, variableOf } from "../facts/scopes.ts";
import { parentOf, referenceName, unitOf } from "../facts/tree.ts";
import { referencesTo } from "../references.ts";
import type { Flow } from "../values.ts";
import { copies, MAPS } from "./forward.ts";
import {
  beanAccess,
  COPYING_METHODS,
  explore,
  functionsAt,
  ITEM,
  isKey,
  isSelf,
  PICKING_METHODS,
  type Trail,
} from "./trail.ts";

/** The expressions that hold a value on its way to this one, itself included. Nothing, if a limit was hit. */
export function trailsTo(flow: Flow, end: Trail): Trail[] | undefined {
  const trails: Trail[] = [];
  const entered = new Map<object, Set<string>>();
  const isComplete = explore([end], (trail) => {
    trails.push(trail);
    const { fact, path } = trail;
    const variable = fact.kind === "name" && !isSelf(fact) ? variableOf(fact) : undefined;
    if (!variable && fact.kind === "name" && !isSelf(fact)) trails.push(...from(namesakesOf(fact), path));
    const isField = fact.kind === "member" && isSelf(fact.object);
    const mentions = isField ? unitOf(fact).references(fact.name) : [];
    if (!variable && !isField) return earlier(flow, trail);
    const paths = entered.get(variable ?? mentions) ?? new Set();
    if (paths.has(path.join())) return [];
    entered.set(variable ?? mentions, paths.add(path.join()));
    trails.push(...from(variable ? usesOfVariable(variable) : mentions.filter(isReadOfField), path));
    if (!variable) return from(mentions.filter(isAssigned).map(parentOf), path);
    const assigned = variable.assignments.map(({ value }) => value);
    return [...from(assigned, path), ...argumentsFor(flow, variable, path)];
  });
  return isComplete ? trails : undefined;
}

const from = (facts: readonly (Fact | undefined)[], path: string[]): Trail[] =>
  facts.flatMap((fact) => (fact ? { fact, path } : []));

const isReadOfField = (fact: Fact): boolean =>
  fact.kind === "member" && isSelf(fact.object) && !isAssigned(fact);

/** A name that the file does not declare, such as a global or an inherited field, is one thing throughout. */
function namesakesOf(fact: FactOf<"name">): Fact[] {
  return unitOf(fact)
    .references(fact.name)
    .filter((each) => each.kind === "name" && !variableOf(each));
}

function earlier(flow: Flow, { fact, path }: Trail): Trail[] {
  switch (fact.kind) {
    case "member":
      return from([fact.object], [fact.name, ...path]);
    case "element":
    case "spread":
      return from([fact.of], [ITEM, ...path]);
    case "cast":
    case "assign":
      return from([fact.value], path);
    case "or":
      return from([fact.left, fact.right], path);
    case "and":
      return from([fact.right], path);
    case "branch":
      return from([fact.yes, fact.no], path);
    case "block":
      return from([fact.body.at(-1)], path);
    case "list":
      return path[0] === ITEM ? from(fact.items, path.slice(1)) : [];
    case "object":
      return fact.entries.flatMap(({ name, key, value }) => {
        if (name === undefined && !key) return from([value], path);
        return name !== undefined && isKey(name, path[0]) ? from([value], path.slice(1)) : [];
      });
    case "call":
      return results(flow, fact, path);
    default:
      return [];
  }
}

function results(flow: Flow, call: FactOf<"call">, path: string[]): Trail[] {
  const { callee, args } = call;
  const returns = functionsAt(flow, callee).flatMap((fn) => unitOf(fn).returnsOf(fn));
  const values = returns.map(({ value }) => value);
  if (values.length > 0) return from(values, path);
  const name = referenceName(callee) ?? "";
  const made = args
    .flatMap((arg) => functionsAt(flow, arg))
    .flatMap((fn) =>
      unitOf(fn)
        .returnsOf(fn)
        .map(({ value }) => value),
    );
  if (MAPS.has(name) && path[0] === ITEM) return from(made, path.slice(1));
  if (made.length > 0 && !VISITS.has(name)) return from(made, path);
  const bean = beanAccess(call);
  if (bean?.verb === "get") return from([bean.of], [bean.name, ...path]);
  if (callee.kind === "member" && COPYING_METHODS.has(callee.name)) return from([callee.object], path);
  if (callee.kind === "member" && PICKING_METHODS.has(callee.name))
    return from([callee.object], [ITEM, ...path]);
  return copies(call) ? from(args, path) : [];
}

/** What callers pass for a parameter, or what a method such as `map` or `then` hands to it. */
function argumentsFor(flow: Flow, { scope: fn, parameter, name }: Variable, path: string[]): Trail[] {
  if (fn.kind !== "function" || parameter === undefined) return [];
  const passed = [...callsOf(flow, fn), ...indirectCallsOf(flow, fn, parameter)].flatMap(
    ({ fact: { args } }) => {
      const keywords = args.find((arg) => arg.kind === "object" && arg.keywords);
      const positional = args[parameter] === keywords ? undefined : args[parameter];
      return positional ? from([positional], path) : from([keywords], [name, ...path]);
    },
  );
  const handed = referencesTo(flow, fn).flatMap((reference) => {
    const call = parentOf(reference);
    if (call?.kind !== "call" || call.callee === reference || call.callee.kind !== "member") return [];
    const method = referenceName(call.callee) ?? "";
    if (HANDS_ON.has(method)) return from([call.callee.object], path);
    return VISITS.has(method) ? from([call.callee.object], [ITEM, ...path]) : [];
  });
  return [...passed, ...handed];
}
