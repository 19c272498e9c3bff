import { resultOf } from "./builtins.ts";
import { callValues } from "./calls.ts";
import { classMember, membersNamed } from "./classes.ts";
import { moduleMember } from "./exports.ts";
import { isAddition } from "./scopes.ts";
import { parentOf, unitOf } from "./tree.ts";
import { typeValues } from "./types.ts";
import {
  type Access,
  distinct,
  extended,
  type Flow,
  isUntraced,
  literalOf,
  PLAIN,
  stringsOf,
  UNKNOWN,
  type Value,
  type ValueOf,
} from "./values.ts";

/** Members of other libraries' objects that hold whatever came over the wire. */
const OPAQUE = /^(body|rawBody|raw_body|payload|json|data|locals|detail|params|props|state|message|POST)$/;

/** A reducer spreads its own state without end. */
const MAX_SPREADS = 500;

/** `access` is absent where a type, and no code, names the member. */
export function memberValues(
  flow: Flow,
  holders: Value[],
  name: string,
  access: Access | undefined,
): Value[] {
  const found = withSpreads(flow, holders, name).flatMap((holder) => memberOf(flow, holder, name, access));
  if (!access) return found;
  const { reader } = unitOf(access.fact);
  const parent = parentOf(access.fact);
  if (parent?.kind === "call" && parent.callee === access.fact) return found;
  const built = reader.implicitCalls ? resultOf(flow, name, () => holders, undefined) : undefined;
  if (built?.some((value) => !isUntraced(value))) return built;
  return found.flatMap((value) => {
    const fn = literalOf(value, "function");
    const runs = fn && (fn.role === "getter" || (reader.implicitCalls && fn.name !== undefined));
    return runs ? callValues(flow, [value], undefined) : [value];
  });
}

function memberOf(flow: Flow, holder: Value, name: string, access: Access | undefined): Value[] {
  switch (holder.kind) {
    case "tracked":
      return flow.domain.member(holder, name, access);
    case "literal":
      if (holder.fact.kind === "object") return entryValues(flow, holder, name);
      if (holder.fact.kind === "function") return /^(call|apply|bind)$/.test(name) ? [holder] : [PLAIN];
      return holder.fact.kind === "null" || isAddition(holder.fact) ? [] : [PLAIN];
    case "class":
      if (name === "new") return [holder];
      return classMember(flow, holder, name) ?? (flow.domain.isTelling(name) ? [unknownAt(name)] : [PLAIN]);
    case "module":
      return moduleMember(flow, holder, name) ?? [unknownAt(name)];
    case "declared": {
      const fields = holder.type.kind === "record" ? holder.type.fields : [];
      const field = fields.find((each) => each.name === name);
      return field ? typeValues(flow, field.type, holder.name) : [];
    }
    case "wrapper":
      return name === holder.field ? holder.of : [];
    case "outside":
    case "unknown":
      return untracedMember(flow, holder, name, access);
    case "plain":
      return flow.domain.isTelling(name) ? untracedMember(flow, unknownAt(""), name, access) : [PLAIN];
    default:
      return [PLAIN];
  }
}

function unknownAt(name: string): ValueOf<"unknown"> {
  return { kind: "unknown", path: [name] };
}

function untracedMember(
  flow: Flow,
  holder: ValueOf<"outside" | "unknown">,
  name: string,
  access: Access | undefined,
): Value[] {
  const path = extended(holder.path, name);
  const isTelling = flow.domain.isTelling(name);
  const isOpaque = holder.kind === "outside" && (isTelling || (OPAQUE.test(name) && !isStored(holder.path)));
  const value = isOpaque ? { kind: "unknown" as const, path } : { ...holder, path };
  if (!access) return [value];
  const recognised = flow.domain.recognise(value, access);
  if (recognised) return recognised;
  // With no type to go by, a telling name still leads to the few classes that have it.
  const named = value.kind === "unknown" ? membersNamed(flow, name, unitOf(access.fact), isTelling) : [];
  return named.length > 0 ? named : [value];
}

const STORE =
  /prisma|drizzle|supabase|knex|kysely|sequelize|typeorm|mongo|firestore|firebase|convex|sqlalchemy|django\.db|^(pg|postgres|mysql2?|db|sql)$/i;
const QUERY =
  /^(find(One|First|Many|Unique|All|By|_by|_one)\w*|select|where|single|maybeSingle|objects|rpc|eq)$/;

/** Whether the names on the way to a value are those of a database query. */
export function isStored(path: string[]): boolean {
  return path.some((name) => STORE.test(name) || QUERY.test(name));
}

function entryValues(flow: Flow, { fact, frame }: ValueOf<"literal">, name: string): Value[] {
  const entries = fact.kind === "object" ? fact.entries : [];
  const last = entries.findLast((entry) => entry.name === name);
  const computed = entries.filter(
    ({ key }) => key && stringsOf(flow.evaluate(key, frame)).some(({ value }) => value === name),
  );
  return [...(last ? [last] : []), ...computed].flatMap((entry) => flow.evaluate(entry.value, frame));
}

/** These values and all that their literals spread. With `name`, not the spreads whose member a later entry overrides. */
export function withSpreads(flow: Flow, values: Value[], name?: string): Value[] {
  const all = [...values];
  const seen = new Set<Value[]>();
  for (const value of all) {
    if (value.kind !== "literal" || value.fact.kind !== "object" || all.length > MAX_SPREADS) continue;
    const { entries } = value.fact;
    const from = name === undefined ? 0 : entries.findLastIndex((entry) => entry.name === name) + 1;
    for (const entry of entries.slice(from).filter((each) => each.name === undefined && !each.key)) {
      const spread = flow.evaluate(entry.value, value.frame);
      if (!seen.has(spread)) all.push(...spread);
      seen.add(spread);
    }
  }
  return all.length === values.length ? all : distinct(all);
}

/** `holder[key]`: a member where the key is traced to a string, and otherwise any element. */
export function keyedValues(flow: Flow, holders: Value[], key: Value[], access: Access): Value[] {
  const names = stringsOf(key);
  if (names.length === 0) return elementValues(flow, holders);
  return names.flatMap(({ value }) => memberValues(flow, holders, value, access));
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
      return fact.entries.flatMap((entry) => flow.evaluate(entry.value, frame));
    }
    if (fact.kind !== "list") return fact.kind === "null" ? [] : [holder];
    const isExact =
      index !== undefined && !isAddition(fact) && fact.items.every(({ kind }) => kind !== "spread");
    const items = isExact ? fact.items.slice(index, index + 1 || undefined) : fact.items;
    return items.flatMap((item) => flow.evaluate(item, frame));
  });
}

/** The objects in which a member is really looked up: a literal that lacks it passes on to what it spreads. */
export function holdersOf(flow: Flow, values: Value[], name: string): Value[] {
  return withSpreads(flow, values, name).filter((value) => {
    const object = literalOf(value, "object");
    return !object || (!isAddition(object) && object.entries.some((entry) => entry.name === name));
  });
}
