import type { Fact, FactEntry, FactOf } from "../../../code/flow/facts/facts.ts";
import { walk } from "../../../code/flow/facts/tree.ts";
import { field, type Syntax } from "../../../code/syntax.ts";
import {
  assign,
  block,
  cast,
  either,
  element,
  keyed,
  literal,
  named,
  nothing,
  object,
  other,
  partsOf,
  shared,
  spanOf,
} from "../../fact-forms.ts";
import { factAt, read } from "./reader.ts";

type Options = Pick<FactOf<"assign">, "type" | "declares">;

export function stringOf(node: Syntax): FactOf<"string"> {
  return {
    kind: "string",
    value: node.text.slice(1, -1),
    start: node.start + 1,
    end: node.end - 1,
  };
}

/** A property's name as a string, or the expression that computes it. */
export function patternKeyOf(node: Syntax | undefined): Fact {
  if (!node || node.type === "string") return read(node);
  return node.type === "computed_property_name" ? read(partsOf(node)[0]) : literal(node);
}

/** Assigns a value to a name, a member or a pattern. */
export function bind(target: Syntax | undefined, value: Fact | undefined, options: Options = {}): Fact {
  if (!target) return value ?? read(target);
  if (target.type.endsWith("assignment_pattern")) {
    const initial = factAt(target, "right");
    return bind(field(target, "left"), value ? either(value, initial) : initial, options);
  }
  if (target.type === "rest_pattern") return bind(partsOf(target)[0], value, options);
  if (target.type === "shorthand_property_identifier_pattern") {
    return assign(named(spanOf(target), target.text), value, options);
  }
  if (target.type !== "object_pattern" && target.type !== "array_pattern")
    return assign(read(target), value, options);

  const whole = value ?? other(spanOf(target), []);
  const inner = { declares: options.declares };
  return shared(options.type ? cast(whole, options.type) : whole, (mention) =>
    target.type === "object_pattern"
      ? partsOf(target).map((part) =>
          property(part, part.type === "rest_pattern" ? restOf(target, mention()) : mention(), inner),
        )
      : positions(target).map(([part, index]) =>
          bind(part, part.type === "rest_pattern" ? mention() : element(mention(), index), inner),
        ),
  );
}

/** What is left of an object once a pattern has taken its names. */
function restOf(pattern: Syntax, whole: Fact): Fact {
  const taken = partsOf(pattern).flatMap((part): FactEntry[] => {
    const key = patternKeyOf(field(part, "key") ?? field(part, "left") ?? part);
    const isNamed = key.kind === "string" && part.type !== "rest_pattern";
    return isNamed ? [{ name: key.value, value: nothing(part), omitted: true }] : [];
  });
  return object(whole, [{ value: whole }, ...taken]);
}

function property(node: Syntax, whole: Fact, options: Options): Fact {
  if (node.type === "rest_pattern") return bind(node, whole, options);
  const isPair = node.type === "pair_pattern";
  const key = field(node, isPair ? "key" : "left") ?? node;
  return bind(isPair ? field(node, "value") : node, keyed(whole, patternKeyOf(key), "destructure"), options);
}

/** Commas count, since `[, second]` leaves a hole. */
function positions(pattern: Syntax): [Syntax, number][] {
  let index = 0;
  return pattern.children.flatMap((child): [Syntax, number][] => {
    if (child.type === ",") index += 1;
    return child.named && child.type !== "comment" ? [[child, index]] : [];
  });
}

/** Whether the facts of a node use a name, as a variable and not as a member. */
export function usesName(node: Syntax, facts: Fact[], name: string): boolean {
  let isUsed = false;
  if (node.text.includes(name))
    walk(block(node, facts), (fact) => {
      isUsed ||= fact.kind === "name" && fact.name === name;
      return !isUsed;
    });
  return isUsed;
}
