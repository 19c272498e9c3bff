import { resultOf } from "./builtins.ts";
import { overridesOf } from "./classes.ts";
import { holdsData } from "./escapes.ts";
import type { FactOf } from "./facts/facts.ts";
import { referenceName, unitOf } from "./facts/tree.ts";
import { typeValues, withType } from "./types.ts";
import { untracedResult } from "./untraced.ts";
import {
  carries,
  type Flow,
  type Frame,
  type FramedCall,
  isUntraced,
  literalFactOf,
  PLAIN,
  UNKNOWN,
  type Value,
  type ValueOf,
} from "./values.ts";

/** Helpers within helpers. Past this, a function is judged by all its callers at once. */
const MAX_FRAMES = 5;
/** So are the functions of a call that may be to more than these, as frames multiply with each level. */
const MAX_FRAMED_CALLEES = 8;

/** `call` is absent where nothing is passed: a getter, or a type that names a result. */
export function callValues(flow: Flow, callees: Value[], call: FramedCall | undefined): Value[] {
  const built = call && builtinResult(flow, callees, call);
  if (built) return built;
  if (call && isBinding(flow, call.fact, call.frame))
    return call.fact.args.length > 1 ? [...callees, UNKNOWN] : callees;
  const args =
    callees.filter((each) => literalFactOf(each, "function")).length > MAX_FRAMED_CALLEES
      ? undefined
      : (call ?? []);
  return callees.flatMap((callee): Value[] => {
    switch (callee.kind) {
      case "tracked":
        return flow.domain.call(callee, call);
      case "literal":
        return callee.fact.kind === "function" ? invoke(flow, callee, args) : [callee];
      case "class":
        return [{ kind: "class", fact: callee.fact }];
      case "declared":
        return callee.type.kind === "function" ? typeValues(flow, callee.type.returns) : [callee];
      case "outside":
      case "unknown":
        return call ? untracedResult(flow, callee, call) : [callee];
      case "plain":
        return callee.heir && call ? [callee, ...inheritedResult(flow, call)] : [callee];
      default:
        return callee.kind === "many" ? [callee] : [PLAIN];
    }
  });
}

/** JavaScript's `fn.bind(self, first)`, which gives a function and calls none. */
export function isBinding(flow: Flow, { callee }: FactOf<"call">, frame?: Frame): boolean {
  if (callee.kind !== "member" || callee.name !== "bind" || unitOf(callee).language.name !== "typescript")
    return false;
  return flow.evaluate(callee.object, frame).some((each) => literalFactOf(each, "function"));
}

/** A method that a class has from a library or a mixin may hand back what it is given, as a library's function may. */
function inheritedResult(flow: Flow, call: FramedCall): Value[] {
  const path = [referenceName(call.fact.callee) ?? ""];
  return untracedResult(flow, { kind: "outside", path }, call).filter(carries);
}

function builtinResult(flow: Flow, callees: Value[], call: FramedCall): Value[] | undefined {
  const { callee } = call.fact;
  const name = referenceName(callee);
  if (name === undefined || callees.some((value) => literalFactOf(value, "function"))) return undefined;
  const receiver = (): Value[] => (callee.kind === "member" ? flow.evaluate(callee.object, call.frame) : []);
  return resultOf(flow, name, receiver, call);
}

/** What a function of the repository returns. With no `args`, to any of its callers. */
export function invoke(flow: Flow, callee: Value, args: Frame["args"] | undefined): Value[] {
  const fn = literalFactOf(callee, "function");
  if (!fn || callee.kind !== "literal") return [];
  const returns = unitOf(fn).returnsOf(fn);
  const frame = args && frameFor(fn, callee, args);
  const traced = (): Value[] => {
    const own = returns.flatMap(({ value }) => (value ? flow.evaluate(value, frame ?? callee.frame) : []));
    const isAbstract = returns.length === 0 && fn.body.length <= 2;
    const mayDiffer = callee.self?.kind === "class" && callee.self.open && holdsData(flow, own);
    if (!isAbstract && !mayDiffer) return own;
    const overrides = flow.guard(fn, () =>
      overridesOf(flow, fn)
        .filter((each) => isAbstract || each.kind !== "literal" || !unitOf(each.fact).isTest)
        .flatMap((each) => invoke(flow, each, args)),
    );
    return [...own, ...overrides];
  };
  if (fn.returns?.kind === "scalar" && args === undefined) return [PLAIN];
  const caches = (fn.decorators ?? [])
    .flatMap((decorator) => flow.evaluate(decorator.kind === "call" ? decorator.callee : decorator))
    .filter((value) => isUntraced(value) && flow.domain.guesses.isCached(value.path));
  return withType(flow, () => [...traced(), ...caches], fn.returns);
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
