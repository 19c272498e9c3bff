import type { Fact, FactOf, TypeFact } from "./facts.ts";
import type { Unit } from "./unit.ts";

/** Kept on the facts themselves: a map of a million of them would cost more than the analysis. */
type Linked = Fact & { up?: Fact | undefined; unit?: Unit };

export function attach(fact: Fact, parent: Fact | undefined, unit: Unit): void {
  (fact as Linked).up = parent;
  (fact as Linked).unit = unit;
}

export function parentOf(fact: Fact): Fact | undefined {
  return (fact as Linked).up;
}

export function unitOf(fact: Fact): Unit {
  const { unit } = fact as Linked;
  if (!unit) throw new Error(`A ${fact.kind} fact belongs to no file`);
  return unit;
}

export function enclosingFact<Kind extends Fact["kind"]>(fact: Fact, kind: Kind): FactOf<Kind> | undefined {
  let at = parentOf(fact);
  while (at && at.kind !== kind) at = parentOf(at);
  return at as FactOf<Kind> | undefined;
}

export function isWithin(fact: Fact, ancestor: Fact): boolean {
  let at: Fact | undefined = fact;
  while (at && at !== ancestor) at = parentOf(at);
  return at !== undefined;
}

export function statementsOf(fact: Fact | undefined): Fact[] | undefined {
  return fact?.kind === "block" || fact?.kind === "function" ? fact.body : undefined;
}

/** The names along `a.b().c[0].d`, as written. */
export function spelledPath(fact: Fact): string[] {
  const names: string[] = [];
  for (let at: Fact | undefined = fact; at; at = receiverOf(at)) {
    if (at.kind === "name" || at.kind === "member") names.unshift(at.name);
    else if (at.kind === "global") names.unshift(...(at.candidates.at(-1)?.split(".") ?? []));
    else if (at.kind === "import") names.unshift(at.module, ...(at.name ? [at.name] : []));
  }
  return names;
}

/** The next fact to the left in a chain. */
export function receiverOf(fact: Fact): Fact | undefined {
  if (fact.kind === "member") return fact.object;
  if (fact.kind === "call") return fact.callee;
  if (fact.kind === "element") return fact.of;
  return fact.kind === "cast" ? fact.value : undefined;
}

/** The name by which a fact refers to something. */
export function referenceName(fact: Fact): string | undefined {
  if (fact.kind === "name" || fact.kind === "member" || fact.kind === "import") return fact.name;
  return fact.kind === "global" ? fact.candidates[0]?.split(".").at(-1) : undefined;
}

/** Includes the facts that its types name. */
export function childrenOf(fact: Fact): (Fact | undefined)[] {
  switch (fact.kind) {
    case "member":
      return [fact.object];
    case "element":
      return [fact.of, fact.key];
    case "call":
      return [fact.callee, ...fact.args, ...(fact.typeArgs?.flatMap(namedIn) ?? [])];
    case "template":
    case "other":
      return fact.parts;
    case "object":
      return [...fact.entries.flatMap((entry) => [entry.key, entry.value]), ...namedIn(fact.type)];
    case "list":
      return fact.items;
    case "spread":
    case "not":
      return [fact.of];
    case "function":
      return [
        ...(fact.decorators ?? []),
        ...fact.parameters.flatMap((parameter) => [parameter.initial, ...namedIn(parameter.type)]),
        ...namedIn(fact.returns),
        ...namedIn(fact.guards),
        ...fact.body,
      ];
    case "class":
      return [
        ...fact.bases,
        ...fact.members.flatMap((member) => [member.value, ...namedIn(member.type)]),
        ...(fact.body ?? []),
      ];
    case "type":
      return namedIn(fact.type);
    case "cast":
    case "instance":
      return [fact.value, ...namedIn(fact.type)];
    case "or":
    case "and":
    case "equals":
      return [fact.left, fact.right];
    case "branch":
      return [fact.test, fact.yes, fact.no];
    case "switch":
      return [fact.subject, ...fact.cases.flatMap((each) => [...each.values, each.body])];
    case "assign":
      return [fact.value, fact.target, ...namedIn(fact.type)];
    case "export":
    case "return":
    case "exit":
      return [fact.value];
    case "block":
      return fact.body;
    default:
      return [];
  }
}

function namedIn(type: TypeFact | undefined): Fact[] {
  switch (type?.kind) {
    case "named":
      return [type.name, ...(type.args?.flatMap(namedIn) ?? [])];
    case "union":
    case "tuple":
      return type.of.flatMap(namedIn);
    case "list":
    case "field":
      return namedIn(type.of);
    case "record":
      return type.fields.flatMap((field) => namedIn(field.type));
    case "function":
      return namedIn(type.returns);
    case "of-value":
      return [type.value];
    default:
      return [];
  }
}

/** Parents first. It keeps its own stack, as generated code nests deeper than calls may. */
export function walk(root: Fact, visit: (fact: Fact, parent: Fact | undefined) => boolean | undefined): void {
  const pending = [root];
  const parents: Fact[] = [];
  for (let fact = pending.pop(); fact; fact = pending.pop()) {
    if (visit(fact, parents.pop()) === false) continue;
    const children = childrenOf(fact);
    for (let index = children.length - 1; index >= 0; index -= 1) {
      const child = children[index];
      if (!child) continue;
      pending.push(child);
      parents.push(fact);
    }
  }
}
