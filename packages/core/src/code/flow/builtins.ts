import { invoke } from "./calls.ts";
import { classMember } from "./classes.ts";
import { holdsData } from "./escapes.ts";
import { isAddition } from "./facts/additions.ts";
import { ENTERS, type Fact, type FactOf } from "./facts/facts.ts";
import { parameterAt, usesOfVariable } from "./facts/scopes.ts";
import { parentOf, spelledPath } from "./facts/tree.ts";
import { elementValues, keyedValues, memberValues, pairOf } from "./members.ts";

import {
  carries,
  type Flow,
  type FramedCall,
  isTracked,
  isUntraced,
  literalFactOf,
  UNKNOWN,
  type Value,
} from "./values.ts";

function names(text: string): Set<string> {
  return new Set(text.split(/\s+/));
}

/** Methods that give their receiver again, a copy of it, or some of its elements. */
const SAME =
  names(`filter select reject sort sorted sort_by sortBy toSorted reverse toReversed slice take limit
  uniq compact compact_blank flatten to_a to_h to_hash to_dict to_dict_recursive toArray toJSON toList as_json
  with_indifferent_access symbolize_keys deep_symbolize_keys stringify_keys dup clone copy freeze presence tap
  finally stream iterator each model_dump strip trim to_s toString values flat toSpliced splice except without`);
const PICKS = names(`find findLast detect first last at pop shift min_by max_by sample findFirst findAny next
  orElse orElseThrow`);
const MAPS = names("map collect filter_map");
const FLAT_MAPS = names("flatMap flat_map");
const JOINS = names("merge merge! deep_merge reverse_merge with_defaults concat + |");
/** Functions that give their first argument again, a copy of it, or some of its elements. */
const PASSES =
  names(`structuredClone cloneDeep deepcopy deepCopy copy clone freeze resolve all from list tuple sorted
  reversed iter dict stringify parse dumps loads json_encode json_decode Array array_values array_filter
  iterator_to_array sortBy orderBy compact URLSearchParams URL String str Set set frozenset asList unref toRaw
  Headers uniqBy __importDefault __importStar __toESM _interopRequireDefault promisify`);
const FIRST_OF = names("next first last head reset end current max min maxBy minBy find");
const JOINS_ALL = names("assign array_merge array_merge_recursive array_replace merge");
/** Collections that start empty. */
const EMPTY = names("Map Set Array ArrayList HashMap");
const VALIDATES = names("parse parseAsync model_validate parse_obj validateSync");

/** Methods that call a function with each element of their receiver. */
export const VISITS = new Set([
  ...MAPS,
  ...FLAT_MAPS,
  ...names(`forEach each each_with_index each_with_object find_each filter select reject find findLast findIndex
    detect some every any? all? none? count sum sort toSorted sort_by min_by max_by group_by index_by partition
    reduce reduceRight inject autoPagingEach auto_paging_each anyMatch allMatch`),
]);
/** Methods that call a function with their receiver. */
export const HANDS_ON = names("then tap yield_self ifPresent");
/** Methods that register a function under a name, and those that call the functions of a name. */
export const LISTENS = names("on once addListener prependListener subscribe");
export const EMITS = ["emit", "emitAsync", "publish", "trigger"];

/** The result of a method or function that every language has, by its name. Nothing, if it is not one. */
export function resultOf(
  flow: Flow,
  name: string,
  receiver: () => Value[],
  call: FramedCall | undefined,
): Value[] | undefined {
  const args = call?.fact.args ?? [];
  const of = (fact: Fact | undefined): Value[] => (fact ? flow.evaluate(fact, call?.frame) : []);
  const last = args.at(-1);
  const recovered = (handler: Fact | undefined): Value[] =>
    of(handler).flatMap((fn) => invoke(flow, fn, [[UNKNOWN]]));
  if (name === "then" && args[0])
    return [...of(args[0]).flatMap((fn) => invoke(flow, fn, [receiver()])), ...recovered(args[1])];
  if (name === ENTERS) return of(args[0]).flatMap((value) => entered(flow, value));
  if (name === "catch") return [...receiver(), ...recovered(args[0])];
  if (/^(get|fetch)$/.test(name) && args[0] && call?.fact.callee.kind === "member") {
    const holders = receiver().filter((value) => isData(flow, value));
    // What is set on a library's client, such as a session's headers, does not make a map of it.
    const isClient =
      holders.length > 0 && holders.every((each) => each.kind === "literal" && isAddition(each.fact));
    const callees = isClient ? of(call.fact.callee).filter(isUntraced) : [];
    const replies = callees.flatMap((callee) => flow.domain.recognise(callee, call) ?? []);
    if (replies.length > 0) return replies;
    if (holders.length > 0) return [...keyedValues(flow, holders, of(args[0]), call), ...of(args[1])];
  }
  if (name === "Promise" && last?.kind === "function") return resolvedBy(flow, last, call);
  if (/^(reduce|reduceRight|inject)$/.test(name) && args.some(({ kind }) => kind === "function")) {
    const results = args
      .flatMap(of)
      .flatMap((each) => (literalFactOf(each, "function") ? invoke(flow, each, undefined) : each));
    return args.length === 1 ? [...results, ...elementValues(flow, receiver())] : results;
  }
  if (name === "entries" && call) {
    const items = elementValues(flow, args[0] ? of(args[0]) : receiver());
    if (items.some((item) => item.kind !== "unknown")) return [{ kind: "many", of: [pairOf(items)] }];
  }
  if (EMPTY.has(name) && call && args.length === 0) return [{ kind: "many", of: [] }];
  if (/^(Map|fromEntries)$/.test(name) && args[0]) {
    const items = elementValues(flow, elementValues(flow, of(args[0])), 1);
    return [{ kind: "many", of: [...items, pairOf(items)] }];
  }
  if (name === "Proxy") return proxied(flow, of(args[0]), of(args[1]));

  const isMethod = [SAME, PICKS, MAPS, FLAT_MAPS, JOINS].some((set) => set.has(name));
  const own = isMethod ? receiver().filter((value) => !isUntraced(value) && value.kind !== "plain") : [];
  if (own.some((value) => isData(flow, value))) {
    if (SAME.has(name)) return receiver();
    if (PICKS.has(name)) return elementValues(flow, receiver());
    if (JOINS.has(name)) return [...receiver(), ...args.flatMap(of)];
  }
  if ((MAPS.has(name) || FLAT_MAPS.has(name)) && last?.kind === "function") {
    const results = of(last).flatMap((fn) => invoke(flow, fn, [elementValues(flow, receiver())]));
    return [{ kind: "many", of: MAPS.has(name) ? results : elementValues(flow, results) }];
  }
  if (name === "toString" && receiver().some((value) => value.kind === "outside" && value.made))
    return receiver();
  if (JOINS.has(name) && call && receiver().some(isUntraced)) return [...receiver(), ...args.flatMap(of)];
  return call && args.length > 0 ? functionResult(flow, name, call, of) : undefined;
}

/** What Python's `with` gives: a list or what a generator yields, which look alike, or what a class's method for that returns. */
function entered(flow: Flow, value: Value): Value[] {
  if (value.kind === "many" || literalFactOf(value, "list")) return [value, ...elementValues(flow, [value])];
  const methods =
    value.kind === "class"
      ? ["__enter__", "__aenter__"].flatMap((name) => classMember(flow, value, name) ?? [])
      : [];
  return methods.length > 0 ? methods.flatMap((method) => invoke(flow, method, [])) : [value];
}

/** What a promise's function passes to its first parameter. */
function resolvedBy(flow: Flow, fn: FactOf<"function">, call: FramedCall | undefined): Value[] {
  const resolve = parameterAt(fn, 0);
  return (resolve ? usesOfVariable(resolve) : []).flatMap((use) => {
    const parent = parentOf(use);
    if (parent?.kind !== "call" || parent.callee !== use) return [UNKNOWN];
    return parent.args.flatMap((arg) => flow.evaluate(arg, call?.frame));
  });
}

/** As against a client or a class, whose methods of the same name do something else. */
function isData(flow: Flow, value: Value): boolean {
  return isTracked(value) ? flow.domain.isData(value) : value.kind === "literal" || value.kind === "many";
}

function functionResult(
  flow: Flow,
  name: string,
  call: FramedCall,
  of: (fact: Fact | undefined) => Value[],
): Value[] | undefined {
  const { callee, args } = call.fact;
  if (name === "create" && spelledPath(callee).join() === "Object,create" && args[0]?.kind !== "null")
    return [...of(args[0]), UNKNOWN];
  const isPlain = [PASSES, FIRST_OF, JOINS_ALL, VALIDATES].some((set) => set.has(name));
  if (!isPlain && !/^(safeParse(Async)?|allSettled|race|any|enumerate|get|values)$/.test(name))
    return undefined;
  if (of(callee).some(isTracked)) return undefined;
  const converted = flow.domain.converted?.(name);
  if (converted) return converted;
  const owner = spelledPath(callee).at(-2) ?? "";
  const first = of(args[0]);
  if (name === "get") return owner === "Reflect" ? first : undefined;
  if (name === "values") return owner === "Object" ? first : undefined;
  if (name === "race" || name === "any") return owner === "Promise" ? elementValues(flow, first) : undefined;
  const validated = (): Value[] =>
    first.map((each) => (isTracked(each) ? flow.domain.erase(each, "schema") : each));
  if (name.startsWith("safeParse")) return [{ kind: "wrapper", field: "data", of: validated() }];
  if (name === "allSettled") {
    const settled = (index?: number): Value[] => [
      { kind: "wrapper", field: "value", of: elementValues(flow, first, index) },
    ];
    const count = args[0]?.kind === "list" ? args[0].items.length : 0;
    return [
      { kind: "many", of: settled(), positions: Array.from({ length: count }, (_, at) => settled(at)) },
    ];
  }
  if (name === "enumerate") return [{ kind: "many", of: [pairOf(elementValues(flow, first))] }];
  if (JOINS_ALL.has(name)) return args.flatMap(of);
  if (first.some((value) => value.kind === "outside" && flow.domain.guesses.isStored(value.path)))
    return first;
  if (!first.some((value) => carries(value) || value.kind === "literal" || value.kind === "many"))
    return undefined;
  if (VALIDATES.has(name) && !/^json$/i.test(owner)) return validated();
  if (FIRST_OF.has(name)) return first.some(carries) ? elementValues(flow, first) : undefined;
  if (/^(parse|loads|json_decode)$/.test(name)) {
    return first.some(carries)
      ? first.map((each) => (isTracked(each) ? flow.domain.erase(each, "any") : each))
      : undefined;
  }
  // A query builder's `from(table)` and a path's `resolve(folder)` are other things of these names.
  if (/^(from|resolve|all)$/.test(name) && !/^(Array|Promise|Bluebird)$/.test(owner)) return undefined;
  if (name === "URL" && args[1]) return undefined;
  return name === "dict" ? args.flatMap(of) : first;
}

/** A proxy that hands out a lazily made client's members stands for that client. */
function proxied(flow: Flow, target: Value[], handler: Value[]): Value[] {
  const traps = memberValues(flow, handler, "get", undefined).filter((value) =>
    literalFactOf(value, "function"),
  );
  const read = traps.flatMap(readByKeyOf).flatMap((each) => flow.evaluate(each));
  const handedOut = [...traps.flatMap((trap) => invoke(flow, trap, [target])), ...read].filter(isTracked);
  // A trap may answer from the API's data for some keys alone.
  if (holdsData(flow, read)) return [...handedOut, UNKNOWN];
  return handedOut.length > 0 ? handedOut : target;
}

/** The `client` of `client[key]`, where `key` is what a proxy's trap is asked for. */
function readByKeyOf(trap: Value): Fact[] {
  const fn = literalFactOf(trap, "function");
  const key = fn && parameterAt(fn, 1);
  return (key ? usesOfVariable(key) : []).flatMap((use) => {
    let at = parentOf(use);
    while (at?.kind === "cast") at = parentOf(at);
    return at?.kind === "element" ? at.of : [];
  });
}
