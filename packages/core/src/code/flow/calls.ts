import { resultOf } from "./builtins.ts";
import { overridesOf } from "./classes.ts";
import type { FactOf } from "./facts.ts";
import { isStored } from "./members.ts";
import { referenceName, unitOf } from "./tree.ts";
import { typeValues, withType } from "./types.ts";
import {
  type Call,
  carries,
  type Flow,
  type Frame,
  isUntraced,
  literalOf,
  PLAIN,
  type Value,
  type ValueOf,
} from "./values.ts";

/** Helpers within helpers. Past this, a function is judged by all its callers at once. */
const MAX_FRAMES = 5;

/** Calls of other libraries whose result is whatever was stored or sent. */
const DECODES =
  /^(parse|loads?|json\w*|get_json|decode\w*|unmarshal\w*|deserialize\w*|read(Valid\w+)?Body|use[A-Z]\w*|\$?fetch\w*|ref|reactive|defineProps)$/i;

/** `call` is absent where nothing is passed: a getter, or a type that names a result. */
export function callValues(flow: Flow, callees: Value[], call: Call | undefined): Value[] {
  const built = call && builtinResult(flow, callees, call);
  if (built) return built;
  return callees.flatMap((callee): Value[] => {
    switch (callee.kind) {
      case "tracked":
        return flow.domain.call(callee, call);
      case "literal":
        return callee.fact.kind === "function" ? invoke(flow, callee, call ?? []) : [callee];
      case "class":
        return [{ kind: "class", fact: callee.fact }];
      case "declared":
        return callee.type.kind === "function" ? typeValues(flow, callee.type.returns) : [callee];
      case "outside":
      case "unknown":
        return call ? untracedResult(flow, callee, call) : [callee];
      default:
        return callee.kind === "many" ? [callee] : [PLAIN];
    }
  });
}

function builtinResult(flow: Flow, callees: Value[], call: Call): Value[] | undefined {
  const { callee } = call.fact;
  const name = referenceName(callee);
  if (name === undefined || callees.some((value) => literalOf(value, "function"))) return undefined;
  const receiver = (): Value[] => (callee.kind === "member" ? flow.evaluate(callee.object, call.frame) : []);
  return resultOf(flow, name, receiver, call);
}

function untracedResult(flow: Flow, callee: ValueOf<"outside" | "unknown">, call: Call): Value[] {
  const recognised = flow.domain.recognise(callee, call);
  if (recognised) return recognised;
  const typed = call.fact.typeArgs?.flatMap((type) => typeValues(flow, type)) ?? [];
  if (typed.some(carries)) return [...typed, { kind: "wrapper", field: "data", of: typed }];
  // A retry, cache or tracing wrapper gives what its function gives, or a function that does.
  const wrapped = call.fact.args
    .filter((arg) => arg.kind === "function")
    .flatMap((arg) => flow.evaluate(arg, call.frame));
  const results = wrapped.flatMap((fn) => invoke(flow, fn, undefined)).filter(carries);
  if (results.length > 0) return [...results, ...wrapped];
  if (isStored(callee.path)) return [{ kind: "outside", path: callee.path }];
  if (callee.kind === "unknown") return [callee, ...wrapped];
  const isDecoded = DECODES.test(callee.path.at(-1) ?? "");
  if (isDecoded && typed.some((value) => !isUntraced(value))) return typed;
  return [isDecoded ? { kind: "unknown", path: callee.path } : { ...callee, made: call }, ...wrapped];
}

/** What a function of the repository returns. With no `args`, to any of its callers. */
export function invoke(flow: Flow, callee: Value, args: Frame["args"] | undefined): Value[] {
  const fn = literalOf(callee, "function");
  if (!fn || callee.kind !== "literal") return [];
  const returns = unitOf(fn).returnsOf(fn);
  const frame = args && frameFor(fn, callee, args);
  const traced = (): Value[] => {
    if (returns.length === 0) {
      return flow.guard(fn, () => overridesOf(flow, fn).flatMap((each) => invoke(flow, each, args)));
    }
    return returns.flatMap(({ value }) => (value ? flow.evaluate(value, frame ?? callee.frame) : []));
  };
  if (fn.returns?.kind === "scalar" && args === undefined) return [PLAIN];
  return withType(flow, traced, fn.returns);
}

export function frameFor(
  fn: FactOf<"function">,
  callee: ValueOf<"literal">,
  args: Frame["args"],
): Frame | undefined {
  const caller = Array.isArray(args) ? callee.frame : args.frame;
  const depth = (caller?.depth ?? 0) + 1;
  const needsOne = fn.parameters.length > 0 || callee.self !== undefined;
  if (!needsOne || depth > MAX_FRAMES || isRunning(fn, caller)) return undefined;
  if (Array.isArray(args) && args.length === 0 && fn.parameters.length === 0) return undefined;
  return { fn, args, self: callee.self, outer: callee.frame, depth, answers: new Map() };
}

function isRunning(fn: FactOf<"function">, frame: Frame | undefined): boolean {
  if (!frame) return false;
  return frame.fn === fn || isRunning(fn, Array.isArray(frame.args) ? frame.outer : frame.args.frame);
}
