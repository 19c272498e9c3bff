import { ownerOf } from "../code/flow/classes.ts";
import { type Condition, conditionsAt } from "../code/flow/conditions.ts";
import type { Fact, FactOf } from "../code/flow/facts.ts";
import { elementValues } from "../code/flow/members.ts";
import { referencesTo } from "../code/flow/references.ts";
import { enclosing, parentOf, referenceName, spelledPath } from "../code/flow/tree.ts";
import { typeValues } from "../code/flow/types.ts";
import type { Flow, Value } from "../code/flow/values.ts";
import { objectOf } from "./api-data.ts";
import { isApi } from "./api-values.ts";
import { type Catalog, objectsIn } from "./catalog.ts";

type Types = string[] | undefined;
type Reading = { flow: Flow; catalog: Catalog };

/** The method that a class registered as a handler is called through. */
const ENTRY_POINT = /^(call|__call__|__invoke|handle\w*|perform|process\w*|execute|run)$/i;

/** Narrows event types by the conditions around a place. Nothing: the code has tested for none. */
export function typesAt(reading: Reading, fact: Fact, known: Types): Types {
  let types = known;
  const conditions = conditionsAt(fact);
  for (const condition of conditions) types = both(types, admitted(reading, condition));
  if (!types) return undefined;
  const ruledOut = conditions.flatMap((each) =>
    each.kind === "test" && isExact(each.test) ? (tested(reading, each.test, !each.holds) ?? []) : [],
  );
  return types.filter((type) => !ruledOut.includes(type));
}

/** A test whose failing rules its event types out, since it asks for nothing else. */
function isExact(test: Fact): boolean {
  if (test.kind === "not") return isExact(test.of);
  return test.kind === "or" ? isExact(test.left) && isExact(test.right) : test.kind !== "and";
}

function both(a: Types, b: Types): Types {
  return a && b ? a.filter((type) => b.includes(type)) : (a ?? b);
}

function admitted(reading: Reading, condition: Condition): Types {
  if (condition.kind === "test") return tested(reading, condition.test, condition.holds);
  const each = condition.values.map(
    (value) => compared(reading, condition.subject, value) ?? tested(reading, value, true),
  );
  return each.every(Boolean) || each.some((types) => types?.length)
    ? each.flatMap((types) => types ?? [])
    : undefined;
}

function tested(reading: Reading, test: Fact, holds: boolean): Types {
  if (test.kind === "not") return tested(reading, test.of, !holds);
  if (test.kind === "and" || test.kind === "or") {
    const [left, right] = [tested(reading, test.left, holds), tested(reading, test.right, holds)];
    if ((test.kind === "and") === holds) return both(left, right);
    return left && right ? [...new Set([...left, ...right])] : undefined;
  }
  if (!holds) return undefined;
  if (test.kind === "equals")
    return compared(reading, test.left, test.right) ?? compared(reading, test.right, test.left);
  if (test.kind === "instance") {
    const objects = typeValues(reading.flow, test.type).flatMap(
      (value) => (isApi(value) && objectOf(value)) || [],
    );
    const isPayload = reading.flow
      .evaluate(test.value)
      .some((value) => isApi(value) && value.role === "payload");
    return isPayload ? carrying(reading.catalog, objects) : undefined;
  }
  if (test.kind !== "call") return undefined;
  const { callee, args } = test;
  const name = referenceName(callee) ?? "";
  const operands = [...(callee.kind === "member" ? [callee.object] : []), ...args];
  if (!operands.some(namesType)) return undefined;
  if (/^(starts?_?with\??|HasPrefix|str_starts_with|includes|contains)$/i.test(name)) {
    const part = args.findLast((arg) => arg.kind === "string")?.value;
    const types = Object.keys(reading.catalog.atlas.events);
    const fits = (type: string): boolean =>
      /^(includes|contains)$/i.test(name) ? type.includes(part ?? "") : type.startsWith(part ?? "");
    if (part) return orNothing(types.filter(fits));
  }
  if (!/^(includes?\??|has|contains|in_array|in\?|equals|eql\?)$/i.test(name)) return undefined;
  return orNothing(
    operands.flatMap((operand) =>
      isConstant(operand) || !namesType(operand) ? eventsIn(reading, operand) : [],
    ),
  );
}

function orNothing(types: string[]): Types {
  return types.length > 0 ? types : undefined;
}

function namesType(fact: Fact): boolean {
  return /type|event|name|kind|topic/i.test(spelledPath(fact).slice(-2).join());
}

/** Spares tracing both sides of every comparison. */
function isConstant(fact: Fact): boolean {
  return fact.kind === "string" || fact.kind === "list" || /^[A-Z]|s$/.test(spelledPath(fact).at(-1) ?? "");
}

function compared(reading: Reading, subject: Fact, constant: Fact): Types {
  if (!isConstant(constant)) return undefined;
  // Each object names its own kind in a field `object`.
  if (constant.kind === "string" && referenceName(subject) === "object")
    return carrying(reading.catalog, [constant.value]);
  return constant.kind === "string" || constant.kind === "list" || namesType(subject)
    ? orNothing(eventsIn(reading, constant))
    : undefined;
}

function carrying({ atlas }: Catalog, objects: string[]): Types {
  const events = Object.entries(atlas.events);
  return orNothing(
    events
      .filter(([, shape]) => objectsIn(shape).some((name) => objects.includes(name)))
      .map(([type]) => type),
  );
}

function eventsIn(reading: Reading, fact: Fact, asGroup = false): string[] {
  const ofValue = (value: Value): string[] => {
    if (isApi(value))
      return value.role === "sdk" ? [reading.catalog.eventNamed(value.path.at(-1) ?? "") ?? []].flat() : [];
    return value.kind === "literal" && value.fact.kind === "string"
      ? eventsSpelled(reading.catalog, value.fact.value, asGroup)
      : [];
  };
  const values = reading.flow.evaluate(fact);
  const lists = values.filter((value) => value.kind === "literal" && value.fact.kind === "list");
  return [...values, ...elementValues(reading.flow, lists)].flatMap(ofValue);
}

/** Dispatchers put the provider's name first (`stripe.invoice.paid`), and some take a group (`invoice.`). */
export function eventsSpelled({ atlas, usage }: Catalog, text: string, asGroup: boolean): string[] {
  const name = text.replace(new RegExp(`^${usage.keyword}[\\w-]*(?:\\.|::|/)`), "");
  if (Object.hasOwn(atlas.events, name)) return [name];
  const types = Object.keys(atlas.events);
  const respelled = name === text ? undefined : types.find((type) => type.replaceAll(".", "_") === name);
  if (respelled) return [respelled];
  if (!asGroup || !name.includes(".")) return [];
  return types.filter((type) => type.startsWith(`${name.replace(/\.\*?$/, "")}.`));
}

/** The event types that a function is registered for: by a decorator, a subscription or a table of handlers. */
export function registeredTypes(reading: Reading, fn: FactOf<"function">): Types {
  const { flow, catalog } = reading;
  const written = (facts: Fact[]): string[] =>
    facts.filter(isConstant).flatMap((fact) => eventsIn(reading, fact, true));
  const decorated = (fn.decorators ?? []).flatMap((each) => (each.kind === "call" ? written(each.args) : []));
  if (decorated.length > 0) return decorated;
  const owner = ENTRY_POINT.test(fn.name ?? "") ? ownerOf(flow, fn) : undefined;
  const types = [...referencesTo(flow, fn), ...(owner ? referencesTo(flow, owner) : [])].flatMap(
    (reference) => {
      let [fact, parent] = [reference, parentOf(reference)];
      if (parent?.kind === "call" && parent.callee === fact && owner)
        [fact, parent] = [parent, parentOf(parent)];
      if (parent?.kind === "list") [fact, parent] = [parent, parentOf(parent)];
      if (parent?.kind === "call" && parent.callee !== fact) {
        // A test's title may name an event too.
        const isTest = /^(it|test|describe|context)$/.test(referenceName(parent.callee) ?? "");
        return isTest ? [] : written(parent.args.filter((arg) => arg !== fact));
      }
      const entry =
        parent?.kind === "object" ? parent.entries.find(({ value }) => value === fact) : undefined;
      if (entry) return entry.key ? written([entry.key]) : eventsSpelled(catalog, entry.name ?? "", false);
      const target = parent?.kind === "assign" ? parent.target : undefined;
      return target?.kind === "member" ? eventsSpelled(catalog, target.name, false) : [];
    },
  );
  return orNothing([...new Set(types)]);
}

/** What the handler around a place is for, by its registration or else its name (`handleInvoicePaid`). */
export function handledTypes(reading: Reading, fact: Fact): Types {
  for (let fn = enclosing(fact, "function"); fn; fn = enclosing(fn, "function")) {
    const owner = ENTRY_POINT.test(fn.name ?? "") ? ownerOf(reading.flow, fn)?.name : undefined;
    const named = [fn.name, owner].flatMap((name) => (name && reading.catalog.eventNamed(name)) || []);
    const types = registeredTypes(reading, fn) ?? orNothing(named);
    if (types) return types;
  }
  return undefined;
}
