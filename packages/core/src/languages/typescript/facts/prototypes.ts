import type { ClassForm, Fact, FactEntry, FactOf } from "../../../code/flow/facts/facts.ts";
import { referenceName, walk } from "../../../code/flow/facts/tree.ts";
import { groupBy } from "../../../run/collections.ts";
import { spanOf } from "../../fact-forms.ts";

type Contents = Partial<Pick<ClassForm, "members" | "bases" | "body">>;

/** What one statement adds to the class of this name. */
type Part = Contents & { owner: string; statement: Fact };

/** Makes a class of each constructor function, and moves what these statements put on a prototype into its class. */
export function withPrototypes(statements: Fact[]): Fact[] {
  const parts = groupBy(statements.flatMap(partOf), ({ owner }) => owner);
  const moved = new Set<Fact>();
  for (const [name, holder] of statements.flatMap((statement) => definitionsIn(statement))) {
    const own = parts.get(name) ?? [];
    if (holder.value?.kind === "function" && isConstructor(holder.value, name, own.length > 0)) {
      const members = [{ name: "constructor", value: { ...holder.value, role: "constructor" as const } }];
      holder.value = {
        kind: "class",
        name,
        bases: [],
        members,
        body: [],
        isLoose: true,
        ...spanOf(holder.value),
      };
    }
    if (holder.value?.kind !== "class") continue;
    parts.delete(name);
    for (const { statement, members = [], bases = [], body = [] } of own) {
      holder.value.members.push(...members);
      holder.value.bases.push(...bases);
      holder.value.body?.push(...body);
      holder.value.isLoose = true;
      moved.add(statement);
    }
  }
  return moved.size > 0 ? statements.filter((statement) => !moved.has(statement)) : statements;
}

/** The capitalised names that a statement defines, each with the fact that holds its value. */
function definitionsIn(fact: Fact, name = ""): [string, FactOf<"assign" | "export">][] {
  if (fact.kind === "block") return fact.scoped ? [] : fact.body.flatMap((each) => definitionsIn(each));
  if ((fact.kind !== "assign" && fact.kind !== "export") || !fact.value) return [];
  const { value } = fact;
  const own = name || (fact.kind === "assign" ? referenceName(fact.target) : fact.name) || "";
  if (value.kind !== "function" && value.kind !== "class") return definitionsIn(value, own);
  const called = own || value.name || "";
  return /^[A-Z]/.test(called) ? [[called, fact]] : [];
}

/** One that returns another object is a factory, whatever it does with `this`. */
function isConstructor(fn: FactOf<"function">, name: string, hasPrototype: boolean): boolean {
  let [usesSelf, isFactory] = [false, false];
  walk(fn, (fact) => {
    const result = fact.kind === "return" ? fact.value : undefined;
    usesSelf ||= fact.kind === "self";
    isFactory ||=
      !!result &&
      result.kind !== "self" &&
      !(result.kind === "call" && referenceName(result.callee) === name);
    return !isFactory && (fact === fn || (fact.kind !== "function" && fact.kind !== "class"));
  });
  return (usesSelf || hasPrototype) && !isFactory;
}

/** The `A` of `A.prototype`. */
function classOf(fact: Fact | undefined): Fact | undefined {
  return fact?.kind === "member" && fact.name === "prototype" ? fact.object : undefined;
}

function partOf(statement: Fact): Part[] {
  const part = (owner: Fact | undefined, added: Contents): Part[] =>
    owner?.kind === "name" ? [{ owner: owner.name, statement, ...added }] : [];
  if (statement.kind === "assign" && statement.value && statement.target.kind === "member") {
    const { target, value } = statement;
    return classOf(target)
      ? part(classOf(target), contentsOf([value]))
      : part(classOf(target.object), { members: [memberOf(target.name, value)] });
  }
  if (statement.kind !== "call") return [];
  const [[first, ...others], name = ""] = [statement.args, referenceName(statement.callee)];
  if (/^(inherits|__extends)$/.test(name)) return part(first, { bases: others });
  return /^(assign|extend|setPrototypeOf)$/.test(name) ? part(classOf(first), contentsOf(others)) : [];
}

/** A literal gives members. Anything else, as in `Object.create(B.prototype)` or `new B()`, names a base. */
function contentsOf(sources: Fact[]): Contents {
  const entries = sources.flatMap((source): FactEntry[] =>
    source.kind === "object" ? source.entries : [{ value: source }],
  );
  const baseOf = (fact: Fact): Fact[] =>
    fact.kind === "call" && referenceName(fact.callee) === "create"
      ? fact.args.flatMap(baseOf)
      : [classOf(fact) ?? fact];
  return {
    members: entries.flatMap(({ name, value }) => (name === undefined ? [] : memberOf(name, value))),
    bases: entries.flatMap(({ name, key, value }) => (name === undefined && !key ? baseOf(value) : [])),
    body: entries.flatMap(({ key, value }) => (key ? [key, value] : [])),
  };
}

function memberOf(name: string, value: Fact): ClassForm["members"][0] {
  return { name, value: value.kind === "function" ? { ...value, name } : value };
}
