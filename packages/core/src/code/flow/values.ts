import type { Fact, FactOf, TypeFact } from "./facts/facts.ts";
import type { Unit } from "./facts/unit.ts";
import type { Program } from "./program.ts";

/** A value that the domain follows, such as an API's object. Equal keys mean equal values. */
export type Tracked = { kind: "tracked"; key: string };

/** What an expression may be. A question is answered with every possibility. */
export type Value =
  | Tracked
  /** A string, template, object, list, function, `null` or environment variable, as written. */
  | { kind: "literal"; fact: Fact; frame: Frame | undefined; self?: Value }
  /** A class of the repository or an instance of it. An `open` one may be of a subclass. */
  | { kind: "class"; fact: FactOf<"class">; open?: boolean }
  | { kind: "module"; files: string[]; units: Unit[]; specifier: string; from: Unit }
  /** The name of a type alias or an interface. */
  | { kind: "alias"; type: TypeFact; name: string }
  /** Something that only a type of the repository describes. `given` is what its type parameters stand for.
   * With `isPart`, it only adds fields to a tracked value beside it. */
  | { kind: "declared"; type: TypeFact; name: string; given?: Value[]; isPart?: boolean }
  /** A list that no literal spells out. */
  | { kind: "many"; of: Value[]; positions?: Value[][] }
  /** An object that no literal spells out. */
  | { kind: "wrapper"; field: string; of: Value[] }
  /** From another library, or the language itself. `made` is the last call on the way. */
  | { kind: "outside"; path: string[]; made?: FramedCall }
  /** Traced to something of no interest, such as a number. With an `heir`, what that class of the repository's has from a library. */
  | { kind: "plain"; heir?: FactOf<"class"> }
  /** It could be anything. `path` is the last names on the way to it, and `limit` says why the search gave up. */
  | { kind: "unknown"; path: string[]; limit?: string; isTypeParameter?: boolean };

export type ValueOf<Kind extends Value["kind"]> = Value & { kind: Kind };

export type Untraced = ValueOf<"outside" | "unknown">;

export type FramedCall = { fact: FactOf<"call">; frame: Frame | undefined };

/** One call of a function, so that a helper gives each caller its own value back. */
export type Frame = {
  fn: FactOf<"function">;
  /** The arguments as written, or by position as values. */
  args: FramedCall | Value[][];
  self: Value | undefined;
  /** The frame in which the function was made. */
  outer: Frame | undefined;
  depth: number;
  answers: Map<Fact, Answer>;
};

/** One that rests on a tracked value is `onlyFor` the flow that gave it. */
export type Answer = { values: Value[]; waitsOn: number | undefined; onlyFor: symbol | undefined };

/** The place at which a member is read. */
export type FramedAccess = { fact: Fact; frame: Frame | undefined };

/** How a value's type stops describing the whole of it. */
export type Erasure = "any" | "own-type" | "schema";

/** What names suggest about code that the repository does not have. The engine guesses nothing itself. */
export type Guesses = {
  /** Whether the names on the way to a value are those of a database query. */
  isStored(path: string[]): boolean;
  /** Whether they are those of a cache that outlives the process, and so a deploy. */
  isCached(path: string[]): boolean;
  /** Members that hold whatever came over the wire. */
  opaque: RegExp;
  /** Calls whose result is whatever was stored or sent. */
  decodes: RegExp;
  /** Calls that store their argument and give a row. */
  saves: RegExp;
  /** Objects that a framework hands from one function to the next, for them to leave things on. */
  carriers: RegExp;
  /** Names on the way to a value that a library only keeps for the repository, such as a setting. */
  keeps: RegExp;
  /** Names of things that have members like a client's resources, and are none, as a user has `invoices`. */
  noClient: RegExp;
  /** Calls that give an instance of the one class that they are passed. */
  resolves: RegExp;
};

/** What is being followed. The engine knows code; the domain knows what an SDK gives. */
export type Domain = {
  /** The value of a module or global name that the repository does not define, if it is the domain's. */
  outside(name: string, unit: Unit): Value | undefined;
  member(value: Tracked, name: string, access: FramedAccess | undefined): Value[];
  element(value: Tracked, index: number | undefined): Value[];
  call(value: Tracked, call: FramedCall | undefined): Value[];
  /** The values of the type that this value names. */
  instances(value: Tracked, at: Fact): Value[];
  /** Whether a type of this name stands for any of the domain's objects, or for a list of its argument. */
  genericType?(name: Fact): "any" | "list" | undefined;
  /** A traced value, once the code says that it is one of `declared`. A binding type cannot be wrong. */
  declare(value: Tracked, declared: Tracked[], isBinding: boolean): Value[];
  /** What a function of the language gives, where a copy of a value is of no interest. */
  converted?(name: string): Value[] | undefined;
  erase(value: Tracked, how: Erasure): Value;
  /** The same value, where it is only a guess that it gets here. */
  doubt(value: Tracked): Value;
  /** The value as the conditions around this place leave it. */
  narrow(value: Tracked, at: Fact): Value;
  /** A member or a call's result that the engine cannot trace, where its spelling gives it away. */
  recognise(value: Untraced, access: FramedAccess): Value[] | undefined;
  /** What a function gets first, where no call shows it. */
  received(fn: FactOf<"function">): Value[];
  /** Whether it is an object or a list, with the methods that those have. */
  isData(value: Tracked): boolean;
  /** Whether a name speaks of the domain. */
  isTelling(name: string): boolean;
  /** The same as a pattern, to ask of a program's files. */
  sign: RegExp;
  /** What one of its functions passes as parameter `index` to the function that it is given at `position`. */
  calledBack?(value: Tracked, call: FramedCall, position: number, index: number): Value[];
  guesses: Guesses;
};

export type Flow = {
  program: Program;
  domain: Domain;
  evaluate(fact: Fact, frame?: Frame): Value[];
  /** Computes once, like `evaluate`, for a question that may lead back to itself. */
  once(question: object, compute: () => Value[]): Value[];
  /** Computes anew each time, but gives nothing while the same thing is being computed. */
  guard<Item>(subject: object, compute: () => Item[]): Item[];
  /**
   * A flow that keeps the answers which rest on no tracked value. This one is not to be used again. The two
   * domains must get all their values from `outside`, and differ only in those values.
   */
  replacedBy(domainOf: (flow: Flow) => Domain): Flow;
};

export const UNKNOWN: Value = { kind: "unknown", path: [] };
export const PLAIN: Value = { kind: "plain" };

/** Stands for the values that a search did not get to. */
export function cutShort(limit: string): Value {
  return { kind: "unknown", path: [], limit };
}

export function limitAmong(values: Value[]): string | undefined {
  return values.flatMap((value) => (value.kind === "unknown" && value.limit) || [])[0];
}

/** Enough names to spell a package, a client, a resource and a method. */
const MAX_PATH = 7;
/** More possibilities than this say nothing new, and cost time at every step. */
const MAX_UNTRACKED = 48;
const MAX_UNTRACED = 6;

export function extended(path: string[], name: string): string[] {
  return path.length < MAX_PATH ? [...path, name] : [...path.slice(0, 2), ...path.slice(3), name];
}

export function isTracked(value: Value): value is Tracked {
  return value.kind === "tracked";
}

export function isUntraced(value: Value): value is Untraced {
  return value.kind === "unknown" || value.kind === "outside";
}

export function literalFactOf<Kind extends Fact["kind"]>(value: Value, kind: Kind): FactOf<Kind> | undefined {
  return value.kind === "literal" && value.fact.kind === kind ? (value.fact as FactOf<Kind>) : undefined;
}

export function stringFactsOf(values: Value[]): FactOf<"string">[] {
  return values.flatMap((value) => literalFactOf(value, "string") ?? []);
}

/** Whether it is tracked, or a list of what is. */
export function carries(value: Value): boolean {
  if (value.kind === "declared") return value.given !== undefined;
  return isTracked(value) || ((value.kind === "many" || value.kind === "wrapper") && value.of.some(carries));
}

/** Changes the tracked values, also those in lists. */
export function mapTracked(values: Value[], change: (value: Tracked) => Value): Value[] {
  return values.map((value) => {
    if (value.kind === "many") return { kind: "many", of: mapTracked(value.of, change) };
    return isTracked(value) ? change(value) : value;
  });
}

export function distinct(values: Value[]): Value[] {
  if (values.length < 2) return values;
  const seen = new Set<unknown>();
  const untraced = { unknown: [] as Untraced[], outside: [] as Untraced[] };
  let others = 0;
  const kept = values.filter((value) => {
    if (value.kind === "outside" || (value.kind === "unknown" && !value.limit)) {
      const known = untraced[value.kind];
      return known.length < MAX_UNTRACED && !known.some((each) => isAlike(each, value)) && known.push(value);
    }
    const key = keyOf(value);
    if (seen.has(key)) return false;
    seen.add(key);
    return value.kind === "unknown" || carries(value) || ++others <= MAX_UNTRACKED;
  });
  return others > MAX_UNTRACKED ? [...kept, UNKNOWN] : kept;
}

function isAlike(a: Untraced, b: Untraced): boolean {
  if (a.kind === "unknown" && b.kind === "unknown" && a.isTypeParameter !== b.isTypeParameter) return false;
  return a.path.length === b.path.length && a.path.every((name, at) => name === b.path[at]);
}

function keyOf(value: Value): unknown {
  switch (value.kind) {
    case "tracked":
      return value.key;
    case "literal":
      return value.frame ? value : value.fact;
    case "class":
      return value.fact;
    case "declared":
      return value.given ? value : value.type;
    case "plain":
      return value.heir?.bases ?? value;
    case "unknown":
      return value.limit;
    default:
      return value;
  }
}
