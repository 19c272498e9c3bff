import type { Fact } from "../../../code/flow/facts/facts.ts";
import { field, fields, type Syntax } from "../../../code/syntax.ts";
import {
  assign,
  block,
  branches,
  element,
  equals,
  keyed,
  member,
  named,
  other,
  partOfType,
  partsOf,
  shared,
  spanOf,
} from "../../fact-forms.ts";
import { type Scope, typeOf } from "./definitions.ts";

/** What a `case` pattern tests of a value, and the names that it binds. */
type Match = { tests: Fact[]; bindings: Fact[] };

function joined(kind: "and" | "or", facts: Fact[]): Fact | undefined {
  return facts.reduce<Fact | undefined>(
    (left, right) => (left ? { kind, left, right, start: left.start, end: right.end } : right),
    undefined,
  );
}

function match(pattern: Syntax | undefined, value: () => Fact, scope: Scope, found: Match): Match {
  if (!pattern) return found;
  const [span, parts] = [spanOf(pattern), partsOf(pattern)];
  const [first, second] = parts;
  const capture = (name: Syntax): number =>
    found.bindings.push(assign(named(spanOf(name), name.text), value(), { declares: "function" }));
  switch (pattern.type) {
    case "case_pattern":
      return match(first, value, scope, found);
    case "as_pattern":
      if (second) capture(second);
      return match(first, value, scope, found);
    case "union_pattern": {
      const tests = parts.flatMap(
        (part) => match(part, value, scope, { tests: [], bindings: found.bindings }).tests,
      );
      found.tests.push(joined("or", tests) ?? other(span, []));
      return found;
    }
    case "dotted_name":
      if (first && !second) capture(first);
      else {
        const constant = parts
          .slice(1)
          .reduce((of, name) => member(of, name.text, spanOf(name)), scope.read(first, scope));
        found.tests.push(equals(span, value(), constant));
      }
      return found;
    case "class_pattern":
      found.tests.push({ kind: "instance", value: value(), type: typeOf(first), ...span });
      for (const part of parts.slice(1)) match(partOfType(part, "keyword_pattern"), value, scope, found);
      return found;
    case "keyword_pattern":
      return first
        ? match(second, () => member(value(), first.text, spanOf(first), "destructure"), scope, found)
        : found;
    case "dict_pattern":
      fields(pattern, "key").forEach((key, at) => {
        match(
          fields(pattern, "value")[at],
          () => keyed(value(), scope.read(key, scope), "destructure"),
          scope,
          found,
        );
      });
      return found;
    case "list_pattern":
    case "tuple_pattern":
      for (const [index, part] of parts.entries()) match(part, () => element(value(), index), scope, found);
      return found;
    default:
      found.tests.push(equals(span, value(), scope.read(pattern, scope)));
      return found;
  }
}

/** A `match` statement as the `if` chain that it stands for. */
export function matchOf(node: Syntax, scope: Scope): Fact {
  const subject = field(node, "subject");
  const chain = (value: () => Fact): Fact =>
    branches(
      spanOf(node),
      partsOf(field(node, "body")).map((clause) => {
        const { tests, bindings } = match(partOfType(clause, "case_pattern"), value, scope, {
          tests: [],
          bindings: [],
        });
        const guard = field(clause, "guard");
        const body = [...bindings, scope.read(guard, scope), scope.read(field(clause, "consequence"), scope)];
        return { test: joined("and", tests) ?? other(spanOf(clause), []), body: block(spanOf(clause), body) };
      }),
    );
  // A test narrows the variable that it names, so a plain subject is not hidden behind a made-up one.
  if (subject?.type !== "call") return chain(() => scope.read(subject, scope));
  return shared(scope.read(subject, scope), (value) => [chain(value)]);
}
