import type { Fact } from "../../../code/flow/facts/facts.ts";
import { field, fields, type Syntax } from "../../../code/syntax.ts";
import {
  all,
  block,
  branches,
  equals,
  factAt,
  isA,
  list,
  member,
  other,
  partsOf,
  shared,
  spanOf,
} from "../../fact-forms.ts";
import { patternTest } from "./calls.ts";
import { local, type Scope } from "./definitions.ts";

const isClass = (pattern: Syntax | undefined): boolean => /^[\w:]*[A-Z][a-z]\w*$/.test(pattern?.text ?? "");

export function caseOf(node: Syntax, scope: Scope): Fact {
  const subject = field(node, "value");
  const arms = partsOf(node).filter((part) => part.type === "when" || part.type === "else");
  const bodyOf = (arm: Syntax): Fact =>
    arm.type === "else" ? scope.read(arm, scope) : factAt(arm, "body", scope);
  const valuesOf = (arm: Syntax): Fact[] => fields(arm, "pattern").flatMap((pattern) => all(pattern, scope));
  const patternsOf = (arm: Syntax): Syntax[] => fields(arm, "pattern").flatMap(partsOf);
  if (subject && !arms.flatMap(patternsOf).some((pattern) => isClass(pattern) || pattern.type === "regex")) {
    const cases = arms.map((arm) => ({ values: valuesOf(arm), body: bodyOf(arm) }));
    return { kind: "switch", subject: scope.read(subject, scope), cases, ...spanOf(node) };
  }
  const tested = (pattern: Syntax): Fact => {
    const [span, value] = [spanOf(pattern), scope.read(pattern, scope)];
    if (!subject) return value;
    if (isClass(pattern)) return isA(value, scope.read(subject, scope), value);
    return (
      patternTest(scope.read(subject, scope), pattern.text, span) ??
      equals(span, scope.read(subject, scope), value)
    );
  };
  const testOf = (arm: Syntax): Fact | undefined =>
    patternsOf(arm)
      .map(tested)
      .reduce<Fact | undefined>(
        (left, right) => (left ? { kind: "or", left, right, ...spanOf(arm) } : right),
        undefined,
      );
  return branches(
    spanOf(node),
    arms.map((arm) => ({ test: testOf(arm), body: bodyOf(arm) })),
  );
}

/** Adds the tests that an `in` pattern makes of a value, and the names that it binds. */
function match(
  pattern: Syntax | undefined,
  value: () => Fact,
  scope: Scope,
  tests: Fact[],
  bindings: Fact[],
): void {
  if (!pattern) return;
  const span = spanOf(pattern);
  const [key, inner, name] = ["key", "value", "name"].map((part) => field(pattern, part));
  if (pattern.type === "identifier") bindings.push(local(pattern, value(), scope));
  else if (pattern.type === "hash_pattern") {
    for (const part of partsOf(pattern)) match(part, value, scope, tests, bindings);
  } else if (key) {
    const reached = (): Fact => member(value(), key.text, spanOf(key), "destructure");
    if (inner) match(inner, reached, scope, tests, bindings);
    else bindings.push(local(key, reached(), scope));
  } else if (pattern.type === "as_pattern") {
    for (const part of [inner, name]) match(part, value, scope, tests, bindings);
  } else if (isClass(pattern)) tests.push(isA(span, value(), scope.read(pattern, scope)));
  else if (pattern.type === "alternative_pattern")
    tests.push(equals(span, value(), list(span, all(pattern, scope))));
  else tests.push(equals(span, value(), scope.read(pattern, scope)));
}

/** `value => pattern`, and `value in pattern`. */
export function patternMatchOf(node: Syntax, scope: Scope): Fact {
  return shared(factAt(node, "value", scope), (value) => {
    const [tests, bindings]: [Fact[], Fact[]] = [[], []];
    match(field(node, "pattern"), value, scope, tests, bindings);
    return [...bindings, other(spanOf(node), tests)];
  });
}

export function patternCaseOf(node: Syntax, scope: Scope): Fact {
  const subject = field(node, "value");
  const chain = (value: () => Fact): Fact =>
    branches(
      spanOf(node),
      partsOf(node)
        .slice(1)
        .map((arm) => {
          if (arm.type === "else") return { body: scope.read(arm, scope) };
          const [tests, bindings]: [Fact[], Fact[]] = [[], []];
          match(field(arm, "pattern"), value, scope, tests, bindings);
          const test = tests.reduce(
            (left, right) => ({ kind: "and", left, right, ...spanOf(arm) }),
            other(spanOf(arm), []),
          );
          return {
            test,
            body: block(spanOf(arm), [...bindings, factAt(arm, "guard", scope), factAt(arm, "body", scope)]),
          };
        }),
    );
  // A test narrows the variable that it names, so a plain subject is not hidden behind a made-up one.
  if (/^[\w.@]+$/.test(subject?.text ?? "")) return chain(() => scope.read(subject, scope));
  return shared(scope.read(subject, scope), (value) => [chain(value)]);
}
