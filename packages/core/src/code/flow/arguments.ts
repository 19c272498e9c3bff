import { EMITS, HANDS_ON, LISTENS, VISITS } from "./builtins.ts";
import { frameFor, isBinding } from "./calls.ts";
import { ownerOf } from "./classes.ts";
import { holdsData } from "./escapes.ts";
import type { Fact, FactOf } from "./facts/facts.ts";
import { parameterAt, usesOfVariable, type Variable } from "./facts/scopes.ts";
import { enclosingFact, parentOf, referenceName, unitOf } from "./facts/tree.ts";
import { elementValues, memberValues } from "./members.ts";
import { holdsWord } from "./program.ts";
import { missedReferences, referencesTo } from "./references.ts";
import { settlesValue, typeValues, withType } from "./types.ts";
import { isSelf } from "./uses/trail.ts";
import {
  carries,
  type Flow,
  type Frame,
  type FramedCall,
  isTracked,
  isUntraced,
  literalFactOf,
  stringFactsOf,
  UNKNOWN,
  type Value,
} from "./values.ts";
import { frameAround } from "./variables.ts";

type Fn = FactOf<"function">;

/** What a parameter holds: in one call, or else in any. */
export function parameterValues(flow: Flow, variable: Variable, frame: Frame | undefined): Value[] {
  const { scope: fn, parameter: index = 0 } = variable;
  if (fn.kind !== "function") return [];
  const { type } = fn.parameters[index] ?? {};
  const typed = (values: () => Value[]): Value[] => {
    const isInferred = fn.name === undefined && parentOf(fn)?.kind === "call";
    if (type || isInferred) return withType(flow, values, type);
    return values().map((value) => (isTracked(value) ? flow.domain.erase(value, "any") : value));
  };
  if (frame?.fn === fn) return typed(() => argumentValues(flow, fn, index, frame.args));
  if (type && settlesValue(flow, type)) return typeValues(flow, type);
  return flow.once(variable, () =>
    typed(() => {
      const passed = passedValues(flow, fn, index);
      const received = index === 0 && !passed.some(carries) ? flow.domain.received(fn) : [];
      if (received.length > 0) return received;
      return passed.some((value) => !literalFactOf(value, "null")) ? passed : [...passed, UNKNOWN];
    }),
  );
}

function argumentValues(flow: Flow, fn: Fn, index: number, args: Frame["args"]): Value[] {
  const parameter = fn.parameters[index];
  if (!parameter) return [];
  const initial = (): Value[] => (parameter.initial ? flow.evaluate(parameter.initial) : []);
  if (Array.isArray(args)) return args[index] ?? initial();
  const of = (fact: Fact): Value[] => flow.evaluate(fact, args.frame);
  const called = referenceName(args.fact.callee);
  const through = unitOf(fn).language.name === "typescript" && fn.name !== called ? called : undefined;
  if (through === "apply") return elementValues(flow, args.fact.args.slice(1).flatMap(of), index);
  const written = through === "call" ? args.fact.args.slice(1) : args.fact.args;
  const keywords = written.find((arg) => arg.kind === "object" && arg.keywords);
  const positional = written.filter((arg) => arg !== keywords);
  if (parameter.rest === "keywords") return keywords ? of(keywords) : [];
  if (parameter.rest === "list") return [{ kind: "many", of: positional.slice(index).flatMap(of) }];
  if (!parameter.keyword) {
    const given = positional.slice(0, index + 1).find((arg) => arg.kind === "spread") ?? positional[index];
    const mayDefault = (value: Value): boolean =>
      unitOf(fn).language.name === "typescript" && !!literalFactOf(value, "null");
    if (given) return of(given).some(mayDefault) ? [...of(given), ...initial()] : of(given);
  }
  if (!keywords) return initial();
  const byName = memberValues(flow, of(keywords), parameter.name.replace(/^\$/, ""), undefined).filter(
    (value) => !parameter.initial || !isUnpassedOption(value, keywords),
  );
  if (byName.length > 0) return byName;
  // Ruby gathers keywords into a last hash parameter.
  const gathers = unitOf(fn).reader.implicitCalls && !parameter.keyword && index === positional.length;
  return gathers ? of(keywords) : initial();
}

/** From the `**options` of a function that passes them on, where no call in the repository gives it any. */
function isUnpassedOption(value: Value, keywords: Fact): boolean {
  const rest = enclosingFact(keywords, "function")?.parameters.find((each) => each.rest === "keywords");
  return value.kind === "unknown" && !value.limit && value.path.length === 2 && value.path[0] === rest?.name;
}

/** The calls of a function, or of its class if it is the constructor. */
export function callsOf(flow: Flow, fn: Fn): FramedCall[] {
  return usagesOf(flow, fn).flatMap((fact) => {
    const call = parentOf(fact);
    return call?.kind === "call" && call.callee === fact && referenceName(fact) !== "bind"
      ? { fact: call, frame: undefined }
      : [];
  });
}

function subjectOf(flow: Flow, fn: Fn): FactOf<"function" | "class"> {
  return (fn.role === "constructor" && ownerOf(flow, fn)) || fn;
}

function usagesOf(flow: Flow, fn: Fn): Fact[] {
  return referencesTo(flow, subjectOf(flow, fn));
}

function passedValues(flow: Flow, fn: Fn, index: number): Value[] {
  const calls = [...callsOf(flow, fn), ...callsByDecorators(flow, fn, index)];
  const { initial } = fn.parameters[index] ?? {};
  const called = [
    ...calls.flatMap((call) => {
      const values = argumentValues(flow, fn, index, call);
      // A base or a subclass that says `cls(…)` too is not found.
      const isNameless = fn.role === "constructor" && isSelf(call.fact.callee);
      return isNameless && holdsData(flow, values) ? [...values, UNKNOWN] : values;
    }),
    ...boundValues(flow, fn, index, calls),
    ...missedReferences(flow, subjectOf(flow, fn)),
    // With no call to go by, the default is all that is known.
    ...(calls.length === 0 && initial ? [...flow.evaluate(initial).filter(mayHoldMore), UNKNOWN] : []),
  ];
  if (fn.role === "constructor" && !ownerOf(flow, fn)?.isLoose) return called;
  const calledBack = usagesOf(flow, fn).flatMap((fact) => {
    const call = parentOf(fact);
    return call?.kind === "call" && call.callee !== fact ? callbackValues(flow, fn, index, call, fact) : [];
  });
  return [...called, ...calledBack];
}

function mayHoldMore(value: Value): boolean {
  return value.kind === "literal"
    ? /^(object|list)$/.test(value.fact.kind)
    : value.kind === "class" || carries(value);
}

/** Arguments that are bound in advance shift those of some later calls, and it is not known of which. */
function boundValues(flow: Flow, fn: Fn, index: number, calls: FramedCall[]): Value[] {
  return usagesOf(flow, fn).flatMap((fact) => {
    const call = parentOf(fact);
    if (call?.kind !== "call" || call.callee !== fact || !isBinding(flow, call) || call.args.length < 2)
      return [];
    const shifted = index - (call.args.length - 1);
    const values =
      shifted < 0
        ? argumentValues(flow, fn, index, { fact: { ...call, args: call.args.slice(1) }, frame: undefined })
        : calls.flatMap((later) => argumentValues(flow, fn, shifted, later));
    return [...values, UNKNOWN];
  });
}

function usesOfParameter(fn: Fn, index: number): Fact[] {
  const variable = parameterAt(fn, index);
  return variable ? usesOfVariable(variable) : [];
}

/** The calls that the repository's functions make of a function which they are handed, or which they decorate. */
export function indirectCallsOf(flow: Flow, fn: Fn, index: number): FramedCall[] {
  const handed = usagesOf(flow, fn).flatMap((fact) => {
    const call = parentOf(fact);
    if (call?.kind !== "call" || call.callee === fact) return [];
    return flow
      .evaluate(call.callee)
      .flatMap((value) => literalFactOf(value, "function") ?? [])
      .flatMap((taker) => usesOfParameter(taker, call.args.indexOf(fact)));
  });
  const calls = handed.flatMap((use) => {
    const call = parentOf(use);
    return call?.kind === "call" && call.callee === use ? { fact: call, frame: undefined } : [];
  });
  return [...calls, ...callsByDecorators(flow, fn, index)];
}

/** The calls in which a decorator of the repository's gives a function this argument itself, and not its caller's. */
function callsByDecorators(flow: Flow, fn: Fn, index: number): FramedCall[] {
  const gives = ({ args }: FactOf<"call">): boolean => {
    const end = args.findIndex((arg) => arg.kind === "spread" || (arg.kind === "object" && arg.keywords));
    return (
      index < (end === -1 ? args.length : end) ||
      args.some(
        (arg) =>
          arg.kind === "object" &&
          arg.keywords &&
          arg.entries.some(({ name }) => name === fn.parameters[index]?.name),
      )
    );
  };
  return (fn.decorators ?? [])
    .flatMap((decorator) => flow.evaluate(decorator))
    .flatMap((value) => literalFactOf(value, "function") ?? [])
    .flatMap((decorator) => usesOfParameter(decorator, 0))
    .flatMap((use) => {
      const call = parentOf(use);
      return call?.kind === "call" && call.callee === use && gives(call)
        ? { fact: call, frame: undefined }
        : [];
    });
}

/** What is sent under the name that a listener is registered for. It may be another emitter's, so it proves nothing. */
function emittedValues(flow: Flow, topic: FactOf<"string">, index: number): Value[] {
  const { language } = unitOf(topic);
  const sent = flow.program.remember(`${language.name} emits ${topic.value}`, () =>
    flow.program
      .holding(topic.value, language)
      .filter(({ text }) => EMITS.some((name) => holdsWord(text, name)))
      .flatMap(({ file }) => flow.program.unit(file) ?? [])
      .filter(({ isTest }) => !isTest)
      .flatMap((unit) => EMITS.flatMap((name) => unit.references(name)).map(parentOf))
      .flatMap((call) => (call?.kind === "call" ? [call.args] : [])),
  );
  return sent.flatMap(([name, ...args]) => {
    const isIt = name && stringFactsOf(flow.evaluate(name)).some(({ value }) => value === topic.value);
    return isIt && args[index] ? flow.evaluate(args[index]) : [];
  });
}

/** What a function gets from the call that it is passed to. */
function callbackValues(flow: Flow, fn: Fn, index: number, call: FactOf<"call">, passed: Fact): Value[] {
  const { callee, args } = call;
  const name = referenceName(callee) ?? "";
  const callees = flow.evaluate(callee);
  const own = callees.flatMap((value) => literalFactOf(value, "function") ?? []);
  if (own.length > 0) {
    return own.flatMap((each) => {
      return usesOfParameter(each, args.indexOf(passed)).flatMap((use) => {
        const inner = parentOf(use);
        if (inner?.kind !== "call" || inner.callee !== use) return [UNKNOWN];
        const frame = frameFor(
          each,
          { kind: "literal", fact: each, frame: undefined },
          { fact: call, frame: undefined },
        );
        return argumentValues(flow, fn, index, { fact: inner, frame });
      });
    });
  }
  // The domain's own method says what it passes, even if it is named like one of the language's.
  const given = callees.flatMap(
    (each) =>
      (isTracked(each) &&
        !flow.domain.isData(each) &&
        flow.domain.calledBack?.(each, { fact: call, frame: undefined }, args.indexOf(passed), index)) ||
      [],
  );
  if (given.length > 0) return given;
  const receiver = callee.kind === "member" ? flow.evaluate(callee.object) : [];
  if (HANDS_ON.has(name)) return index === 0 && passed === args[0] ? receiver : [];
  if (VISITS.has(name) || /^(array_(map|filter)|usort|sorted|sortBy)$/.test(name)) {
    const others = args.filter((arg) => arg !== passed);
    const isFree =
      callee.kind !== "member" ||
      (others.length > 0 && receiver.every(({ kind }) => kind === "outside") && !name.startsWith("reduce"));
    const items = elementValues(flow, isFree ? others.flatMap((arg) => flow.evaluate(arg)) : receiver);
    if (/^(reduce|inject)/.test(name)) {
      const start = others[0] ? flow.evaluate(others[0]) : items;
      return index === 1 ? items : [...start, ...flow.evaluate(call)];
    }
    return index === 0 || /sort/i.test(name) ? items : [];
  }
  if (LISTENS.has(name) && args[0] && args[0] !== passed) {
    const topics = stringFactsOf(flow.evaluate(args[0]));
    return [...topics.flatMap((topic) => emittedValues(flow, topic, index)), UNKNOWN];
  }
  // Another library's function that takes a list and then a function: `maxBy`, `pMap`, `eachSeries`.
  const [list] = args;
  const lists =
    list && list !== passed && index === 0 && callees.every(isUntraced) ? flow.evaluate(list) : [];
  const items = elementValues(flow, lists.filter(carries)).filter(carries);
  return items.length > 0 ? items : [UNKNOWN];
}

/** A fact in each call of its function, so that arguments which belong together stay together. */
export function framesOf(flow: Flow, fact: Fact, levels: number): (Frame | undefined)[] {
  let fn = enclosingFact(fact, "function");
  while (fn && fn.name === undefined && parentOf(fn)?.kind === "call") fn = enclosingFact(fn, "function");
  if (!fn || levels === 0 || fn.parameters.length === 0) return [undefined];
  const callee = { kind: "literal" as const, fact: fn, frame: undefined };
  const frames = callsOf(flow, fn).flatMap((call) =>
    framesOf(flow, call.fact, levels - 1).map((outer) =>
      frameFor(callee.fact, callee, { fact: call.fact, frame: frameAround(call.fact, outer) }),
    ),
  );
  return frames.length > 0 ? frames : [undefined];
}
