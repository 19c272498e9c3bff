import { sameName } from "../../names.ts";
import type { Fact, FactOf } from "../facts/facts.ts";
import { variableOf } from "../facts/scopes.ts";
import { unitOf } from "../facts/tree.ts";
import type { Unit } from "../facts/unit.ts";
import { type Flow, literalFactOf } from "../values.ts";

/** The step of a path that stands for any element of a list. */
export const ITEM = "[]";

/** An expression that holds the followed value, below the keys `path`. */
export type Trail = {
  fact: Fact;
  path: string[];
  /** The expression is a shallow copy, in which the holders that have this many keys left, or more, are new. */
  copiedAt?: number | undefined;
  /** The library functions that the value went through, such as `JSON.stringify`. */
  through?: string[] | undefined;
};

export const names = (text: string): Set<string> => new Set(text.split(/\s+/));

/** Functions of a language or a common library whose result is a copy of an argument, in some form. */
export const COPYING_FUNCTIONS =
  names(`structuredClone cloneDeep clone freeze resolve all from assign merge array_merge array_replace
  stringify parse dumps loads json_encode URLSearchParams urlencode encode
  encode_www_form http_build_query generate pickBy omitBy StringSlice`);
/** Methods whose result is a copy of their receiver, or of some of its elements. */
export const COPYING_METHODS =
  names(`filter select reject slice concat toSorted toReversed sort_by copy dup clone freeze merge deep_merge except without
  reverse_merge compact compact_blank to_h to_a to_hash to_json to_dict toString encode symbolize_keys build`);
export const PICKING_METHODS = names("find findLast detect at first last get");

export const isKey = (name: string, key: string | undefined): boolean =>
  key !== undefined && key !== ITEM && sameName(name, key);

/** The field that a call of a Java getter or setter stands for. */
export function beanAccess(call: Fact | undefined): { verb: string; name: string; of: Fact } | undefined {
  if (call?.kind !== "call" || call.callee.kind !== "member" || unitOf(call).language.name !== "java")
    return undefined;
  const [, verb, name] = /^(get|set)([A-Z]\w*)$/.exec(call.callee.name) ?? [];
  return verb && name ? { verb, name, of: call.callee.object } : undefined;
}

/** What is spelled `name` in the files that depend on this one. A test's uses say nothing of production. */
export function mentionsElsewhere({ program }: Flow, unit: Unit, name: string): Fact[] {
  return program
    .holding(name, unit.language)
    .filter(({ file }) => file !== unit.file && program.linkedFrom(file).has(unit.file))
    .flatMap(({ file }) => program.unit(file)?.references(name) ?? [])
    .filter((fact) => !unitOf(fact).isTest && !(fact.kind === "name" && variableOf(fact)));
}

/** The repository's functions that an expression may be. A class stands for its constructor. */
export function functionsAt(flow: Flow, fact: Fact): FactOf<"function">[] {
  return flow.evaluate(fact).flatMap((value) => {
    if (value.kind !== "class") return literalFactOf(value, "function") ?? [];
    return value.fact.members.flatMap((member) =>
      member.value?.kind === "function" && member.value.role === "constructor" ? member.value : [],
    );
  });
}

export function isSelf(fact: Fact): boolean {
  return fact.kind === "self" || (fact.kind === "name" && variableOf(fact)?.isReceiver === true);
}

/** More expressions than this, or deeper nesting, is a value that feeds itself or half the program. */
const MAX_TRAILS = 20_000;
const MAX_NESTING = 12;

/** Visits each trail once. It gives false if a limit cut the search short. */
export function explore(starts: readonly Trail[], next: (trail: Trail) => Trail[]): boolean {
  const seen = new Map<Fact, Set<string>>();
  const pending = [...starts];
  let isComplete = true;
  for (const trail of pending) {
    const key = `${trail.path} ${trail.copiedAt} ${trail.through}`;
    const keys = seen.get(trail.fact) ?? new Set();
    if (keys.has(key)) continue;
    seen.set(trail.fact, keys.add(key));
    if (pending.length > MAX_TRAILS) return false;
    if (trail.path.length > MAX_NESTING) isComplete = false;
    else pending.push(...next(trail));
  }
  return isComplete;
}
