import { once } from "../../run/collections.ts";
import { callValues } from "./calls.ts";
import { selfValues } from "./classes.ts";
import { globalValues, importValues } from "./exports.ts";
import type { Fact } from "./facts/facts.ts";
import { parentOf, referenceName, unitOf } from "./facts/tree.ts";
import type { Unit } from "./facts/unit.ts";
import { elementValues, keyedValues, memberValues } from "./members.ts";
import type { Program } from "./program.ts";
import { withType } from "./types.ts";
import {
  type Answer,
  cutShort,
  type Domain,
  distinct,
  type Flow,
  type Frame,
  isTracked,
  literalFactOf,
  PLAIN,
  UNKNOWN,
  type Value,
} from "./values.ts";
import { nameValues } from "./variables.ts";

/** Questions within questions. Deeper than this, the JavaScript stack is at risk. */
const MAX_DEPTH = 220;
/** The work that one question may cause. Past it the answer is "unknown", which is listed, not dropped. */
const MAX_STEPS = 60_000;
/**
 * In a file such as a bundled library, every question leads everywhere. Once a file's long questions have taken this
 * many steps, its others must be short.
 */
const MAX_FILE_STEPS = 1_500_000;
const SHORT_STEPS = 200;
/** A long answer is work too: functions that each call all the others give thousands of values a step. */
const VALUES_PER_STEP = 8;
const TOO_DEEP = cutShort(`it passes through more than ${MAX_DEPTH} expressions in a row`);
const TOO_LONG = cutShort(`following it takes more than ${MAX_STEPS} steps`);
const TOO_TANGLED = cutShort(`following its file's values takes more than ${MAX_FILE_STEPS} steps`);

/** What a flow has learnt: its answers, and the modules and globals that its domain did not claim. */
type Learnt = { shared: Map<object, Answer>; unclaimed: { name: string; unit: Unit }[] };

/** Answers "what may this expression be?" by following it backwards, across functions and files. */
export function createFlow(
  program: Program,
  domainOf: (flow: Flow) => Domain,
  { shared, unclaimed }: Learnt = { shared: new Map(), unclaimed: [] },
): Flow {
  /** Answers that lean on a question still open. They hold only until it closes. */
  const provisional: [Map<object, Answer>, object][] = [];
  let depth = 0;
  let steps = 0;
  let isShort = false;
  const spent = new Map<Unit, number>();
  let oldestOpen = Number.POSITIVE_INFINITY;
  /** How often a tracked value, or an answer that rests on one, has been met. */
  let meetings = 0;
  const self = Symbol();

  function answer(answers: Map<object, Answer>, question: object, compute: () => Value[]): Value[] {
    const known = answers.get(question);
    if (known && (known.onlyFor ?? self) === self) {
      if (known.onlyFor) meetings += 1;
      oldestOpen = Math.min(oldestOpen, known.waitsOn ?? oldestOpen);
      return known.values;
    }
    if (depth === 0) steps = 0;
    if (depth > MAX_DEPTH || ++steps > (isShort ? SHORT_STEPS : MAX_STEPS)) {
      oldestOpen = 0;
      return [depth > MAX_DEPTH ? TOO_DEEP : isShort ? TOO_TANGLED : TOO_LONG];
    }
    const level = depth++;
    const before = oldestOpen;
    const mark = provisional.length;
    const met = meetings;
    oldestOpen = Number.POSITIVE_INFINITY;
    // A value that flows into itself adds nothing to itself.
    const own: Answer = { values: [], waitsOn: level, onlyFor: undefined };
    answers.set(question, own);
    const found = compute();
    steps += found.length / VALUES_PER_STEP;
    own.values = distinct(found);
    if (meetings > met) own.onlyFor = self;
    depth -= 1;
    if (oldestOpen < level) {
      own.waitsOn = oldestOpen;
      provisional.push([answers, question]);
      oldestOpen = Math.min(oldestOpen, before);
    } else {
      if (provisional.length > mark) for (const [map, key] of provisional.splice(mark)) map.delete(key);
      own.waitsOn = undefined;
      oldestOpen = before;
    }
    return own.values;
  }

  /** A question from outside, whose work counts against its file. */
  function asked(fact: Fact, frame: Frame | undefined): Value[] {
    const before = spent.get(unitOf(fact)) ?? 0;
    steps = 0;
    isShort = before > MAX_FILE_STEPS;
    const values = answer(frame?.answers ?? shared, fact, () => valuesOf(flow, fact, frame));
    if (steps > SHORT_STEPS) spent.set(unitOf(fact), before + steps);
    isShort = false;
    return values;
  }

  const guarded = new Set<object>();
  const given = once(() => domainOf(flow));
  const outside: Domain["outside"] = (name, unit) => {
    const value = given().outside(name, unit);
    if (value) meetings += 1;
    else unclaimed.push({ name, unit });
    return value;
  };
  let domain: Domain | undefined;
  const flow: Flow = {
    program,
    get domain() {
      domain ??= { ...given(), outside };
      return domain;
    },
    replacedBy(nextOf) {
      const next = createFlow(program, nextOf, { shared, unclaimed: [] });
      return unclaimed.some(({ name, unit }) => next.domain.outside(name, unit))
        ? createFlow(program, nextOf)
        : next;
    },
    evaluate: (fact, frame) =>
      depth === 0
        ? asked(fact, frame)
        : answer(frame?.answers ?? shared, fact, () => valuesOf(flow, fact, frame)),
    once: (question, compute) => answer(shared, question, compute),
    guard(subject, compute) {
      if (guarded.has(subject)) return [];
      guarded.add(subject);
      const items = compute();
      guarded.delete(subject);
      return items;
    },
  };
  return flow;
}

function valuesOf(flow: Flow, fact: Fact, frame: Frame | undefined): Value[] {
  const of = (part: Fact | undefined): Value[] => (part ? flow.evaluate(part, frame) : []);
  const narrowed = (values: Value[]): Value[] =>
    values.map((value) => (isTracked(value) ? flow.domain.narrow(value, fact) : value));
  switch (fact.kind) {
    case "name":
      return narrowed(nameValues(flow, fact, frame));
    case "self":
      return selfValues(flow, fact, frame);
    case "global":
      return globalValues(flow, fact);
    case "import":
      return importValues(flow, fact);
    case "member":
      return narrowed(memberValues(flow, of(fact.object), fact.name, { fact, frame }));
    case "element":
      if (fact.key) return keyedValues(flow, of(fact.of), of(fact.key), { fact, frame });
      return elementValues(flow, of(fact.of), fact.index);
    case "call":
      return narrowed(callValues(flow, of(fact.callee), { fact, frame }));
    case "object": {
      const literal: Value = { kind: "literal", fact, frame };
      const typed = fact.type ? withType(flow, () => [], fact.type) : [];
      return [literal, ...typed.filter((value) => value.kind === "class" || isTracked(value))];
    }
    case "string":
    case "null":
    case "environment":
      return [{ kind: "literal", fact, frame: undefined }];
    case "template":
    case "list":
    case "function":
      return [{ kind: "literal", fact, frame }];
    case "spread":
      return elementValues(flow, of(fact.of));
    case "class":
      return [{ kind: "class", fact }];
    case "type": {
      const parent = parentOf(fact);
      const name = parent?.kind === "assign" ? referenceName(parent.target) : undefined;
      return [{ kind: "alias", type: fact.type, name: name ?? "" }];
    }
    case "cast":
      return withType(flow, () => of(fact.value), fact.type);
    case "or":
      return [...of(fact.left).filter((value) => !literalFactOf(value, "null")), ...of(fact.right)];
    case "and":
      return of(fact.right);
    case "branch":
      return [...of(fact.yes), ...of(fact.no)];
    case "switch":
      return fact.cases.flatMap((each) => of(each.body));
    case "assign":
    case "export":
      return of(fact.value);
    case "block":
      return of(fact.body.at(-1));
    case "return":
    case "exit":
      return [];
    case "other":
      return [UNKNOWN];
    default:
      return [PLAIN];
  }
}
