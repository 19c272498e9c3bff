import { resultOf } from "./builtins.ts";
import { callValues } from "./calls.ts";
import { addedByMethods, classMember, guessedMembers, trackedBases } from "./classes.ts";
import { moduleMember } from "./exports.ts";
import { isAddition } from "./facts/additions.ts";
import type { FactEntry } from "./facts/facts.ts";
import { parentOf, spelledPath, unitOf } from "./facts/tree.ts";
import { typeValues, withArguments } from "./types.ts";
import { unknownAt, untracedMember } from "./untraced.ts";
import {
  carries,
  cutShort,
  distinct,
  type Flow,
  type FramedAccess,
  isUntraced,
  literalFactOf,
  PLAIN,
  stringFactsOf,
  UNKNOWN,
  type Value,
  type ValueOf,
} from "./values.ts";
import { laterValues } from "./writes.ts";

/** A reducer spreads its own state without end. */
const MAX_SPREADS = 500;

/** `access` is absent where a type, and no code, names the member. */
export function memberValues(
  flow: Flow,
  holders: Value[],
  name: string,
  access: FramedAccess | undefined,
): Value[] {
  // A type parameter has the members of its bound, which stands beside it.
  const bound = holders.filter((each) => each.kind !== "unknown" || !each.isTypeParameter);
  const ofBound =
    bound.length < holders.length && bound.some(({ kind }) => kind === "declared")
      ? memberValues(flow, bound, name, access)
      : [];
  if (ofBound.some(carries)) return ofBound;
  const found = withSpreads(flow, holders, (entry) => entry.name === name).flatMap((holder) =>
    memberOf(flow, holder, name, access),
  );
  if (!access) return found;
  if (holders.every(isSilent) && found.every(isSilent)) {
    const recognised = flow.domain.recognise({ kind: "unknown", path: spelledPath(access.fact) }, access);
    if (recognised) return recognised;
  }
  const { reader, language } = unitOf(access.fact);
  const parent = parentOf(access.fact);
  if (parent?.kind === "call" && parent.callee === access.fact) return found;
  const built = reader.implicitCalls ? resultOf(flow, name, () => holders, undefined) : undefined;
  if (built?.some((value) => !isUntraced(value))) return built;
  return found.flatMap((value) => {
    const fn = literalFactOf(value, "function");
    // PHP names no method without calling it, so this is a magic property, such as a model's relation.
    if (fn?.name !== undefined && language.name === "php") return [unknownAt(name)];
    const runs = fn && (fn.role === "getter" || (reader.implicitCalls && fn.name !== undefined));
    return runs ? callValues(flow, [value], undefined) : [value];
  });
}

/** A type of the repository's, or a dead end, may hide what the spelling of a chain gives away. */
function isSilent({ kind }: Value): boolean {
  return kind === "declared" || kind === "plain" || kind === "unknown";
}

function memberOf(flow: Flow, holder: Value, name: string, access: FramedAccess | undefined): Value[] {
  const withLater = (own: Value[] | undefined, otherwise: Value[] = []): Value[] => [
    ...(own ?? otherwise),
    ...laterValues(flow, holder, name, own ?? []),
  ];
  switch (holder.kind) {
    case "tracked":
      return flow.domain.member(holder, name, access);
    case "literal":
      if (holder.fact.kind === "object") return withLater(entryValues(flow, holder, name));
      if (holder.fact.kind === "function") return /^(call|apply|bind)$/.test(name) ? [holder] : [PLAIN];
      return holder.fact.kind === "null" || isAddition(holder.fact) ? [] : [PLAIN];
    case "class":
      if (name === "new") return [holder];
      return withLater(classMember(flow, holder, name), [
        flow.domain.isTelling(name) ? unknownAt(name) : { kind: "plain", heir: holder.fact },
      ]);
    case "module": {
      const values = withLater(moduleMember(flow, holder, name), [unknownAt(name)]);
      // Any file may replace what a module reads from its own `exports`.
      return holder.specifier === "" ? [...values, unknownAt(name)] : values;
    }
    case "declared": {
      const fields = holder.type.kind === "record" ? holder.type.fields : [];
      const field = fields.find((each) => each.name === name);
      return field ? withArguments(typeValues(flow, field.type, holder.name), holder.given) : [];
    }
    case "wrapper":
      return name === holder.field ? holder.of : [];
    case "outside":
    case "unknown":
      return untracedMember(flow, holder, name, access);
    case "plain":
      return [
        // What a library gives a class is often an instance of it, as a model's row or a singleton is.
        ...(holder.heir ? guessedMembers(flow, [holder.heir], name) : []),
        ...(flow.domain.isTelling(name) ? untracedMember(flow, unknownAt(""), name, access) : [holder]),
      ];
    case "many":
      // A map is known only as a collection of its values.
      return access?.fact.kind === "member" && access.fact.form === "subscript" ? holder.of : [PLAIN];
    default:
      return [PLAIN];
  }
}

function entryValues(flow: Flow, { fact, frame }: ValueOf<"literal">, name: string): Value[] {
  const entries = fact.kind === "object" ? fact.entries : [];
  const last = entries.findLast((entry) => entry.name === name);
  const computed = entries.filter(
    ({ key }) => key && stringFactsOf(flow.evaluate(key, frame)).some(({ value }) => value === name),
  );
  const hasMethods = entries.some(({ value }) => value.kind === "function") && !isAddition(fact);
  const added = hasMethods ? addedByMethods(flow, fact, unitOf(fact)) : [];
  return [
    ...[...(last ? [last] : []), ...computed].flatMap((entry) => flow.evaluate(entry.value, frame)),
    ...memberValues(flow, added, name, undefined),
  ];
}

/** These values and all that their literals spread. Not the spreads before an entry that `hides` them. */
export function withSpreads(flow: Flow, values: Value[], hides?: (entry: FactEntry) => boolean): Value[] {
  const all = [...values];
  const seen = new Set<Value[]>();
  for (const value of all) {
    if (value.kind !== "literal" || value.fact.kind !== "object") continue;
    if (all.length > MAX_SPREADS)
      return distinct([...all, cutShort(`it spreads more than ${MAX_SPREADS} objects`)]);
    const { entries } = value.fact;
    const from = hides ? entries.findLastIndex(hides) + 1 : 0;
    for (const entry of entries.slice(from).filter((each) => each.name === undefined && !each.key)) {
      const spread = flow.evaluate(entry.value, value.frame);
      if (!seen.has(spread)) all.push(...spread);
      seen.add(spread);
    }
  }
  return all.length === values.length ? all : distinct(all);
}

/** `holder[key]`: a member where the key is traced to a string, and otherwise any element. */
export function keyedValues(flow: Flow, holders: Value[], key: Value[], access: FramedAccess): Value[] {
  const names = stringFactsOf(key);
  if (names.length === 0) return elementValues(flow, holders);
  const maps = holders.filter(({ kind }) => kind === "many");
  return [
    ...names.flatMap(({ value }) => memberValues(flow, holders, value, access)),
    ...elementValues(flow, maps),
  ];
}

export function elementValues(flow: Flow, holders: Value[], index?: number): Value[] {
  return holders.flatMap((holder): Value[] => {
    if (holder.kind === "tracked") return flow.domain.element(holder, index);
    if (holder.kind === "many")
      return (index === undefined ? undefined : holder.positions?.[index]) ?? holder.of;
    if (holder.kind !== "literal") return holder.kind === "alias" ? [UNKNOWN] : [holder];
    const { fact, frame } = holder;
    if (fact.kind === "object") {
      // Go's `value, err := f()` asks for the first of what may be one value.
      if (index === 0) return [holder];
      const values = fact.entries.flatMap((entry) => flow.evaluate(entry.value, frame));
      // A loop over a map gets pairs.
      return isAddition(fact) && values.some(carries) ? [...values, pairOf(values)] : values;
    }
    if (fact.kind === "template" && /^(python|ruby)$/.test(unitOf(fact).language.name)) {
      // `a + b` joins lists too.
      const parts = fact.parts.flatMap((part) => flow.evaluate(part, frame));
      const isList = parts.some(
        (part) => carries(part) || literalFactOf(part, "list") || literalFactOf(part, "template"),
      );
      if (isList && fact.parts.every(({ kind }) => kind !== "string"))
        return flow.guard(fact, () => elementValues(flow, parts));
    }
    if (fact.kind !== "list") return fact.kind === "null" ? [] : [holder];
    const isExact =
      index !== undefined && !isAddition(fact) && fact.items.every(({ kind }) => kind !== "spread");
    const items = isExact ? fact.items.slice(index, index + 1 || undefined) : fact.items;
    return items.flatMap((item) => flow.evaluate(item, frame));
  });
}

/** A key or a position, with these values. */
export function pairOf(values: Value[]): Value {
  return { kind: "many", of: values, positions: [[PLAIN], values] };
}

/** The objects in which a member is really looked up: one that lacks it passes on to what it spreads or extends. */
export function holdersOf(flow: Flow, values: Value[], name: string): Value[] {
  return withSpreads(flow, values, (entry) => entry.name === name).flatMap((value) => {
    const bases = value.kind === "class" ? trackedBases(flow, value.fact, name) : [];
    if (bases.length > 0) return bases;
    const object = literalFactOf(value, "object");
    return !object || (!isAddition(object) && object.entries.some((entry) => entry.name === name))
      ? value
      : [];
  });
}
