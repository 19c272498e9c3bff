import type { Fact, FactEntry, FactOf, MemberForm, Span, TypeFact } from "../code/flow/facts/facts.ts";
import { children, field, type Syntax } from "../code/syntax.ts";

/** What the readers of Python, Ruby, PHP, Go and Java build their facts with. */

/** The span alone of a node, or of a fact whose place another takes. */
export function spanOf({ start, end }: Span): Span {
  return { start, end };
}

export function partsOf(node: Syntax | undefined): Syntax[] {
  return children(node).filter(({ named, type }) => named && !type.endsWith("comment"));
}

export function partOfType(node: Syntax | undefined, ...types: string[]): Syntax | undefined {
  return children(node).find(({ named, type }) => named && types.includes(type));
}

export function textOf(node: Syntax | undefined, name: string): string {
  return field(node, name)?.text ?? "";
}

export type Rules<Scope> = Record<string, (node: Syntax, scope: Scope) => Fact>;

/** Reads a node by the rule for its type. With no rule its children are read, so nothing in it is lost. */
export function readNode<Scope>(rules: Rules<Scope>, node: Syntax | undefined, scope: Scope): Fact {
  if (!node) return { kind: "other", parts: [], start: 0, end: 0 };
  const rule = rules[node.type];
  if (rule) return rule(node, scope);
  return other(
    spanOf(node),
    partsOf(node).map((part) => readNode(rules, part, scope)),
  );
}

type Reads<Scope> = { read(node: Syntax | undefined, scope: Scope): Fact };

export const factAt = <Scope extends Reads<Scope>>(node: Syntax, name: string, scope: Scope): Fact =>
  scope.read(field(node, name), scope);
export const factIfAt = <Scope extends Reads<Scope>>(node: Syntax, name: string, scope: Scope) =>
  field(node, name) ? factAt(node, name, scope) : undefined;
export const inner = <Scope extends Reads<Scope>>(node: Syntax, scope: Scope): Fact =>
  scope.read(partsOf(node)[0], scope);
export const all = <Scope extends Reads<Scope>>(node: Syntax | undefined, scope: Scope): Fact[] =>
  partsOf(node).map((part) => scope.read(part, scope));

/** A loop or a `try`: each of its parts may not run. */
export const optionalParts = <Scope extends Reads<Scope>>(node: Syntax, scope: Scope): Fact[] =>
  all(node, scope).map((part) => optional(part, [part]));

export function leaving<Scope extends Reads<Scope>>(node: Syntax, scope: Scope): Fact {
  return { kind: "exit", value: other(spanOf(node), all(node, scope)), ...spanOf(node) };
}

/** The same rule for several node types. */
export function forEach<Scope>(types: string, rule: Rules<Scope>[string]): Rules<Scope> {
  return Object.fromEntries(types.split(" ").map((type) => [type, rule]));
}

export const scalar = (node: Syntax): Fact => ({ kind: "scalar", ...spanOf(node) });
export const nothing = (node: Syntax): Fact => ({ kind: "null", ...spanOf(node) });
export const other = (span: Span, parts: Fact[]): Fact => ({ kind: "other", parts, ...spanOf(span) });
export const named = (span: Span, name: string): Fact => ({ kind: "name", name, ...spanOf(span) });
export const self = (span: Span): Fact => ({ kind: "self", ...spanOf(span) });
export const list = (span: Span, items: Fact[]): Fact => ({ kind: "list", items, ...spanOf(span) });
export const spread = (of: Fact): Fact => ({ kind: "spread", of, ...spanOf(of) });
export const not = (of: Fact): Fact => ({ kind: "not", of, ...spanOf(of) });
export const block = (span: Span, body: Fact[]): Fact => ({ kind: "block", body, ...spanOf(span) });
export const returned = (value: Fact): Fact => ({ kind: "return", value, ...spanOf(value) });

export function scoped(node: Syntax, body: Fact[]): Fact {
  return { kind: "block", body, scoped: true, ...spanOf(node) };
}

/** Several values are returned as a list. */
export function returning(span: Span, values: Fact[]): Fact {
  return { kind: "return", value: values.length > 1 ? list(span, values) : values[0], ...spanOf(span) };
}

/** The body of a loop or of a handler: it may not run. */
export function optional(span: Span, body: Fact[], scoped = false): Fact {
  return { kind: "block", body, optional: true, scoped, ...spanOf(span) };
}

export function call(span: Span, callee: Fact, args: Fact[]): FactOf<"call"> {
  return { kind: "call", callee, args, ...spanOf(span) };
}

export function object(span: Span, entries: FactEntry[]): FactOf<"object"> {
  return { kind: "object", entries, ...spanOf(span) };
}

export function cast(value: Fact, type: TypeFact): Fact {
  return { kind: "cast", value, type, ...spanOf(value) };
}

export function element(of: Fact, index?: number): Fact {
  return { kind: "element", of, index, ...spanOf(of) };
}

export function member(of: Fact, name: string, at: Span, form: MemberForm = "read"): Fact {
  return {
    kind: "member",
    object: of,
    name,
    at: spanOf(at),
    form,
    start: Math.min(of.start, at.start),
    end: Math.max(of.end, at.end),
  };
}

/** `a[key]`: a member where the key is written out, an element where it is not. */
export function keyed(of: Fact, key: Fact, form: MemberForm, textFact = ""): Fact {
  if (key.kind === "string") return member(of, key.value, key, form);
  return /^\d+$/.test(textFact) ? element(of, Number(textFact)) : { kind: "element", of, key, ...spanOf(of) };
}

/** What `delete`, `del`, `unset` or `pop` takes out of its holder. */
export function removed(fact: Fact): Fact {
  if (fact.kind === "list") return { ...fact, items: fact.items.map(removed) };
  // A slice is read as a block that gives its list.
  if (fact.kind === "block") return removed(element(fact));
  return fact.kind === "member" || fact.kind === "element" ? { ...fact, removed: true } : fact;
}

/** Members by a dotted string, each at its own place in it. */
export function dotted(of: Fact, path: FactOf<"string">, form: MemberForm, from = 0): Fact {
  let reached = of;
  for (const { 0: name, index } of path.value.matchAll(/[^.]+/g)) {
    if (index < from) continue;
    const at = { start: path.start + index, end: path.start + index + name.length };
    reached = /^(\d+|\*)$/.test(name) ? element(reached) : member(reached, name, at, form);
  }
  return reached;
}

export function entry(key: Fact, value: Fact): FactEntry {
  return key.kind === "string" ? { name: key.value, at: spanOf(key), value } : { key, value };
}

/** Keyword arguments go last, as one object. */
export function withKeywords(span: Span, args: Fact[], entries: FactEntry[]): Fact[] {
  return entries.length > 0 ? [...args, { ...object(span, entries), keywords: true }] : args;
}

/** A literal when all of it is written out, and otherwise a template. */
export function textFact(span: Span, parts: Fact[]): Fact {
  const strings = parts.filter((part) => part.kind === "string");
  if (strings.length < parts.length) return { kind: "template", parts, ...spanOf(span) };
  const [first, last] = [strings[0] ?? span, strings.at(-1) ?? span];
  return {
    kind: "string",
    value: strings.map((part) => part.value).join(""),
    start: first.start,
    end: last.end,
  };
}

export function literal(node: Syntax): FactOf<"string"> {
  return { kind: "string", value: node.text, ...spanOf(node) };
}

/** A format string with its arguments put in for the holes, in order. */
export function formatted(span: Span, format: FactOf<"string">, hole: RegExp, args: Fact[]): Fact {
  const pieces = format.value.split(hole);
  const parts = pieces.flatMap((value, at): Fact[] => [
    { ...format, value },
    ...(at < pieces.length - 1 ? [args[at] ?? other(format, [])] : []),
  ]);
  return { kind: "template", parts: [...parts, ...args.slice(pieces.length - 1)], ...spanOf(span) };
}

export function either(left: Fact, right: Fact | undefined): Fact {
  return right ? { kind: "or", left, right, start: left.start, end: Math.max(left.end, right.end) } : left;
}

export function equals(span: Span, left: Fact, right: Fact): Fact {
  return { kind: "equals", left, right, ...spanOf(span) };
}

export function isA(span: Span, value: Fact, name: Fact): Fact {
  return { kind: "instance", value, type: { kind: "named", name }, ...spanOf(span) };
}

export function assign(
  target: Fact,
  value: Fact | undefined,
  more: Pick<FactOf<"assign">, "type" | "declares"> = {},
): Fact {
  return {
    kind: "assign",
    target,
    value,
    ...more,
    start: Math.min(target.start, value?.start ?? target.start),
    end: Math.max(target.end, value?.end ?? 0),
  };
}

let madeUpNames = 0;

/** Gives `use` a way to mention one value several times. */
export function shared(value: Fact, use: (mention: () => Fact) => Fact[]): Fact {
  const name = `#${++madeUpNames}`;
  const mention = (): Fact => named(value, name);
  return block(value, [assign(mention(), value, { declares: "function" }), ...use(mention)]);
}

/** A function of one statement, such as those that a macro or the compiler writes. */
export function shortFunction(span: Span, parameters: { name: string }[], body: Fact, name?: string): Fact {
  return { kind: "function", name, parameters, body: [body], ...spanOf(span) };
}

/** A function of one value. */
export function lambda(span: Span, body: (value: Fact) => Fact): Fact {
  return shortFunction(span, [{ name: "#it" }], returned(body(named(span, "#it"))));
}

/** The operators that most languages spell alike. Others give a scalar, and their operands are still read. */
export function binary(span: Span, operator: string, left: Fact, right: Fact): Fact {
  if (["||", "or", "??"].includes(operator)) return either(left, right);
  if (["&&", "and"].includes(operator)) return { kind: "and", left, right, ...spanOf(span) };
  if (["==", "===", "is"].includes(operator)) return equals(span, left, right);
  if (["!=", "!==", "<>", "is not"].includes(operator)) return not(equals(span, left, right));
  if (operator === "+" && (left.kind === "list" || right.kind === "list"))
    return list(span, [spread(left), spread(right)]);
  if (operator === "+" || operator === ".") {
    const parts = left.kind === "template" ? [...left.parts, right] : [left, right];
    return { kind: "template", parts, ...spanOf(span) };
  }
  return block(span, [left, right, { kind: "scalar", ...spanOf(span) }]);
}

export function ifThenElse<Scope extends Reads<Scope>>(node: Syntax, scope: Scope): Fact {
  const [test, yes] = [factAt(node, "condition", scope), factAt(node, "consequence", scope)];
  return { kind: "branch", test, yes, no: factIfAt(node, "alternative", scope), ...spanOf(node) };
}

/** `if`, any number of `else if`, and perhaps an `else`, which has no test. */
export function branches(span: Span, arms: { test?: Fact; body: Fact }[]): Fact {
  const chain = arms.reduceRight<Fact | undefined>(
    (no, { test, body }) => (test ? { kind: "branch", test, yes: body, no, ...spanOf(span) } : body),
    undefined,
  );
  return chain ?? other(span, []);
}

export function switchOn(node: Syntax, subject: Fact, cases: FactOf<"switch">["cases"]): Fact {
  return { kind: "switch", subject, cases, ...spanOf(node) };
}

/** The cases of a C-like `switch`: each also gets the values of those that fall into it. */
export function fallingCases(
  span: Span,
  cases: { values: Fact[]; body: Fact[] }[],
): FactOf<"switch">["cases"] {
  const ends = (fact: Fact | undefined): boolean =>
    fact?.kind === "exit" || fact?.kind === "return" || (fact?.kind === "block" && ends(fact.body.at(-1)));
  let falling: Fact[] = [];
  return cases.flatMap(({ values, body }) => {
    const all = values.length > 0 ? [...falling, ...values] : [];
    falling = ends(body.at(-1)) ? [] : structuredClone(all);
    return body.length > 0 ? [{ values: all, body: block(span, body) }] : [];
  });
}
