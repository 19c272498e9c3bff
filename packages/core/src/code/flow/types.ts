import { callValues } from "./calls.ts";
import { isAddition } from "./facts/additions.ts";
import type { TypeFact } from "./facts/facts.ts";
import { unitOf } from "./facts/tree.ts";
import { elementValues, memberValues } from "./members.ts";

import {
  carries,
  type Flow,
  isTracked,
  isUntraced,
  limitAmong,
  literalFactOf,
  PLAIN,
  UNKNOWN,
  type Untraced,
  type Value,
} from "./values.ts";

const TYPE_PARAMETER: Value = { kind: "unknown", path: [], isTypeParameter: true };

/** What a value of this type may be. */
export function typeValues(flow: Flow, type: TypeFact, name = ""): Value[] {
  return flow.once(type, () => {
    switch (type.kind) {
      case "named": {
        const generic = flow.domain.genericType?.(type.name);
        const item = generic === "list" ? type.args?.at(-1) : undefined;
        if (generic)
          return item && item.kind !== "any" ? [{ kind: "many", of: typeValues(flow, item) }] : [UNKNOWN];
        return flow.evaluate(type.name).flatMap((value): Value[] => {
          const instances = isTracked(value) ? flow.domain.instances(value, type.name) : [];
          if (instances.length > 0) return instances;
          if (value.kind === "class") return [{ ...value, open: true }];
          // What a namespace of the same name adds is no part of the type.
          if (value.kind === "literal" && isAddition(value.fact)) return [];
          const wrapped = type.args?.flatMap((arg) => typeValues(flow, arg)) ?? [];
          if (value.kind === "alias") return withArguments(typeValues(flow, value.type, value.name), wrapped);
          // Another library's wrapper, such as a page or a job, may hold what its argument names.
          if (wrapped.some(carries)) {
            const items: Value = { kind: "many", of: wrapped };
            return [...wrapped, items, { kind: "wrapper", field: "data", of: [...wrapped, items] }];
          }
          return value.kind === "outside" && (value.path.length > 1 || !type.args) ? [value] : [UNKNOWN];
        });
      }
      case "union": {
        const values = type.of.flatMap((each) => typeValues(flow, each, name));
        if (!values.some(carries)) return values;
        // A bound, or a comment's type beside the code's `array`, says what the vaguer type leaves open.
        const known = values.filter((value) => value.kind !== "unknown");
        return known.map((value) => (value.kind === "declared" ? { ...value, isPart: true } : value));
      }
      case "list":
        return [{ kind: "many", of: typeValues(flow, type.of, name) }];
      case "tuple": {
        const positions = type.of.map((each) => typeValues(flow, each));
        return [{ kind: "many", of: positions.flat(), positions }];
      }
      case "field": {
        const holders = typeValues(flow, type.of);
        if (type.name === undefined) return elementValues(flow, holders);
        return memberValues(flow, holders, type.name, undefined);
      }
      case "of-value": {
        const values = flow.evaluate(type.value);
        return type.called ? callValues(flow, values, undefined) : values;
      }
      case "record":
      case "function":
        return [{ kind: "declared", type, name }];
      case "scalar":
        return [PLAIN];
      case "any":
        return [type.parameter ? TYPE_PARAMETER : UNKNOWN];
    }
  });
}

/** A generic type's values, with what is tracked among its arguments in place of its parameters. */
export function withArguments(values: Value[], args: Value[] | undefined): Value[] {
  const given = args?.filter(carries) ?? [];
  if (given.length === 0) return values;
  return values.flatMap((value): Value[] => {
    if (value === TYPE_PARAMETER) return given;
    if (value.kind === "many") return [{ kind: "many", of: withArguments(value.of, given) }];
    return [value.kind === "declared" ? { ...value, given } : value];
  });
}

/** What was traced outranks what the code declares, which fills in where nothing was. */
export function withType(flow: Flow, trace: () => Value[], type: TypeFact | undefined): Value[] {
  if (!type) return trace();
  const declared = typeValues(flow, type);
  const tracked = declared.filter(isTracked);
  const saysNothing = declared.every((value) => value.kind === "unknown" || value.kind === "plain");
  const isBinding = type.kind === "named" && /^(go|java)$/.test(unitOf(type.name).language.name);
  const isOwn = declared.some((value) => isOwnType(value));
  const values = trace().flatMap((value): Value[] => {
    if (!isTracked(value)) return [value];
    if (tracked.length > 0) return flow.domain.declare(value, tracked, isBinding);
    return [flow.domain.erase(value, isOwn ? "own-type" : "any")];
  });
  if (saysNothing) return values.length > 0 ? values : declared;
  // A row stays a row, whatever type of the repository's it is given.
  const isRow = (value: Value): boolean =>
    value.kind === "outside" && flow.domain.guesses.isStored(value.path);
  const stays = (value: Untraced): boolean => {
    if (!declared.some(carries)) return isRow(value) || limitAmong([value]) !== undefined;
    // Beside traced values, the SDK's type does not show that a stored or decoded copy has today's shape.
    const isCopy =
      isRow(value) ||
      flow.domain.guesses.isCached(value.path.length > 1 ? value.path : []) ||
      flow.domain.guesses.decodes.test(value.path.length > 1 ? (value.path.at(-1) ?? "") : "");
    return isCopy && !isBinding && values.some(carries);
  };
  const kept = values.filter((value) => !isUntraced(value) || stays(value));
  const isFilled = declared.some(carries)
    ? kept.some(carries)
    : kept.length === values.length &&
      kept.some((value) => !literalFactOf(value, "null") && !isUntraced(value));
  return isFilled ? kept : [...kept, ...declared];
}

/** Whether a parameter's type leaves nothing to learn from its callers. */
export function settlesValue(flow: Flow, type: TypeFact | undefined): boolean {
  if (type?.kind !== "named" || type.args) return false;
  return typeValues(flow, type).every((value) => value.kind === "outside" && value.path.length > 1);
}

/** A type that a compiler holds the code to, and that lacks the fields which it does not list. */
function isOwnType(value: Value): boolean {
  if (value.kind === "class") return unitOf(value.fact).language.name !== "ruby";
  return value.kind === "declared" && value.type.kind === "record";
}
