import type { Fact, FactEntry, FactReader } from "../../../code/flow/facts/facts.ts";
import { field, fields, type Syntax } from "../../../code/syntax.ts";
import {
  all,
  assign,
  binary,
  block,
  branches,
  call,
  element,
  entry,
  equals,
  factAt,
  forEach,
  formatted,
  inner,
  keyed,
  leaving,
  list,
  literal,
  member,
  named,
  not,
  nothing,
  object,
  optional,
  other,
  partOfType,
  partsOf,
  type Rules,
  readNode,
  removed,
  returned,
  scalar,
  shared,
  spanOf,
  spread,
  textFact,
  textOf,
  withKeywords,
} from "../../fact-forms.ts";
import { entering, idiom } from "./calls.ts";
import { aliasOf, definitionRules, type Scope, typeOf } from "./definitions.ts";
import { matchOf } from "./patterns.ts";

const PATTERNS = ["pattern_list", "tuple_pattern", "list_pattern", "tuple", "list"];

function bind(
  target: Syntax | undefined,
  value: Fact,
  scope: Scope,
  declares: "block" | "function" = "function",
): Fact {
  if (!target) return value;
  if (target.type === "identifier") {
    return assign(
      named(spanOf(target), target.text),
      value,
      scope.globals.has(target.text) ? {} : { declares },
    );
  }
  if (target.type === "as_pattern_target") return bind(partsOf(target)[0], value, scope);
  if (field(target, "subscript")?.type === "slice")
    return assign(element(scope.read(target, scope)), element(value));
  if (!PATTERNS.includes(target.type)) return assign(scope.read(target, scope), value);
  return shared(value, (whole) =>
    partsOf(target).map((part, index) =>
      part.type === "list_splat_pattern"
        ? bind(partsOf(part)[0], whole(), scope, declares)
        : bind(part, element(whole(), index), scope, declares),
    ),
  );
}

function entryOf(node: Syntax, scope: Scope): FactEntry {
  if (node.type === "pair") return entry(factAt(node, "key", scope), factAt(node, "value", scope));
  const name = field(node, "name");
  return name ? entry(literal(name), factAt(node, "value", scope)) : { value: inner(node, scope) };
}

function comprehension(node: Syntax, scope: Scope): Fact {
  const [body, ...clauses] = partsOf(node);
  const span = spanOf(node);
  const made =
    body?.type === "pair" ? object(span, [entryOf(body, scope)]) : list(span, [scope.read(body, scope)]);
  return clauses.reduceRight((within: Fact, clause): Fact => {
    if (clause.type === "if_clause") return branches(span, [{ test: inner(clause, scope), body: within }]);
    const each = bind(field(clause, "left"), element(factAt(clause, "right", scope)), scope, "block");
    return { kind: "block", body: [each, within], scoped: true, ...span };
  }, made);
}

function comparison(node: Syntax, scope: Scope): Fact {
  const span = spanOf(node);
  const operands = all(node, scope);
  const [left, right] = operands;
  if (!left || !right || operands.length > 2) return other(span, operands);
  const operator = fields(node, "operators")
    .map((word) => word.type)
    .join(" ");
  if (!operator.endsWith("in")) return binary(span, operator, left, right);
  // Asking whether a key is there touches that field as much as reading it does.
  const asked =
    left.kind === "string" && /^\w+$/.test(left.value)
      ? member(right, left.value, left, "accessor")
      : equals(span, left, right);
  return operator === "in" ? asked : not(asked);
}

function stringParts(node: Syntax, scope: Scope): Fact[] {
  return partsOf(node).flatMap((part): Fact[] => {
    if (part.type === "string") return stringParts(part, scope);
    if (part.type === "interpolation") return [factAt(part, "expression", scope)];
    return part.type === "string_content" ? [literal(part)] : [];
  });
}

const rules: Rules<Scope> = {
  ...definitionRules,
  ...forEach("integer float true false ellipsis", scalar),
  ...forEach("parenthesized_expression await", inner),
  ...forEach("list tuple set expression_list", (node, scope) => list(spanOf(node), all(node, scope))),
  ...forEach(
    "list_comprehension set_comprehension dictionary_comprehension generator_expression",
    comprehension,
  ),
  ...forEach("string concatenated_string", (node, scope) => textFact(spanOf(node), stringParts(node, scope))),
  ...forEach("block with_statement with_clause finally_clause", (node, scope) =>
    block(spanOf(node), all(node, scope)),
  ),
  ...forEach("while_statement except_clause else_clause", (node, scope) =>
    optional(spanOf(node), all(node, scope)),
  ),
  ...forEach("raise_statement break_statement continue_statement", leaving<Scope>),
  ...forEach("global_statement nonlocal_statement", (node, scope) => {
    for (const name of partsOf(node)) scope.globals.add(name.text);
    return other(spanOf(node), []);
  }),
  none: nothing,
  delete_statement: (node, scope) => block(spanOf(node), all(node, scope).map(removed)),
  identifier: (node) => named(spanOf(node), node.text),
  list_splat: (node, scope) => spread(inner(node, scope)),
  not_operator: (node, scope) => not(inner(node, scope)),
  dictionary: (node, scope) =>
    object(
      spanOf(node),
      partsOf(node).map((part) => entryOf(part, scope)),
    ),
  comparison_operator: comparison,
  match_statement: matchOf,
  expression_statement: (node, scope) =>
    partsOf(node).length === 1 ? inner(node, scope) : other(spanOf(node), all(node, scope)),
  return_statement: (node, scope) => ({ kind: "return", value: all(node, scope)[0], ...spanOf(node) }),
  named_expression: (node, scope) =>
    block(spanOf(node), [
      bind(field(node, "name"), factAt(node, "value", scope), scope),
      factAt(node, "name", scope),
    ]),
  as_pattern(node, scope) {
    const value = inner(node, scope);
    return bind(field(node, "alias"), node.parent?.type === "with_item" ? entering(value) : value, scope);
  },
  boolean_operator: (node, scope) =>
    binary(spanOf(node), textOf(node, "operator"), factAt(node, "left", scope), factAt(node, "right", scope)),

  yield(node, scope) {
    const value = inner(node, scope);
    const values = node.first?.next?.type === "from" ? value : list(spanOf(node), [value]);
    return optional(spanOf(node), [returned(values)]);
  },
  try_statement(node, scope) {
    const [body, ...handlers] = all(node, scope);
    return block(spanOf(node), [optional(spanOf(node), body ? [body] : []), ...handlers]);
  },
  binary_operator(node, scope) {
    const [span, operator] = [spanOf(node), textOf(node, "operator")];
    const [left, right] = [factAt(node, "left", scope), factAt(node, "right", scope)];
    if (operator === "|") return object(span, [{ value: left }, { value: right }]);
    if (operator !== "%" || left.kind !== "string") return binary(span, operator, left, right);
    return formatted(span, left, /%\w/, right.kind === "list" ? right.items : [right]);
  },
  attribute(node, scope) {
    const [name, of] = [field(node, "attribute"), field(node, "object")];
    if (scope.modules.size > 0 && of?.type !== "call" && scope.modules.has(node.text))
      return { kind: "import", module: node.text, ...spanOf(node) };
    const value = scope.read(of, scope);
    return !name || name.text === "__class__" ? value : member(value, name.text, spanOf(name));
  },
  subscript(node, scope) {
    const [of, key] = [factAt(node, "value", scope), field(node, "subscript")];
    const index = scope.read(key, scope);
    if (key?.type === "slice") return block(spanOf(node), [index, of]);
    if (index.kind === "string" && /\benviron$/.test(textOf(node, "value")))
      return { kind: "environment", name: index.value, ...spanOf(node) };
    return keyed(of, index, "subscript", key?.text);
  },
  call(node, scope) {
    const written = field(node, "arguments");
    const parts = written?.type === "generator_expression" ? [written] : partsOf(written);
    const isKeyword = (part: Syntax): boolean =>
      part.type === "keyword_argument" || part.type === "dictionary_splat";
    const args = parts.filter((part) => !isKeyword(part)).map((part) => scope.read(part, scope));
    const keywords = parts.filter(isKeyword).map((part) => entryOf(part, scope));
    const [span, callee] = [spanOf(node), factAt(node, "function", scope)];
    const typeAt = (index: number): ReturnType<typeof typeOf> => typeOf(parts[index]);
    return (
      idiom({ span, callee, args, keywords, typeAt }) ??
      call(span, callee, withKeywords(span, args, keywords))
    );
  },
  assignment(node, scope) {
    const [left, right, type] = ["left", "right", "type"].map((name) => field(node, name));
    if (right?.type === "assignment") {
      return block(spanOf(node), [scope.read(right, scope), bind(left, factAt(right, "left", scope), scope)]);
    }
    const alias = aliasOf(right);
    if (alias) return block(spanOf(node), [scope.read(right, scope), bind(left, alias, scope)]);
    const bound = bind(left, scope.read(right, scope), scope);
    return bound.kind === "assign" && type
      ? { ...bound, value: right ? bound.value : undefined, type: typeOf(type) }
      : bound;
  },
  augmented_assignment(node, scope) {
    const [before, added] = [factAt(node, "left", scope), factAt(node, "right", scope)];
    const operator = textOf(node, "operator").slice(0, -1);
    const after =
      operator === "|"
        ? object(spanOf(node), [{ value: before }, { value: added }])
        : binary(spanOf(node), operator, before, added);
    return bind(field(node, "left"), after, scope);
  },
  conditional_expression(node, scope) {
    const [yes, test, no] = all(node, scope);
    return yes && test && no
      ? { kind: "branch", test, yes, no, ...spanOf(node) }
      : other(spanOf(node), all(node, scope));
  },
  if_statement(node, scope) {
    const arms = [node, ...fields(node, "alternative")].map((arm) =>
      arm.type === "else_clause"
        ? { body: factAt(arm, "body", scope) }
        : { test: factAt(arm, "condition", scope), body: factAt(arm, "consequence", scope) },
    );
    const broken = partOfType(node, "ERROR");
    return block(spanOf(node), [
      ...(broken ? [scope.read(broken, scope)] : []),
      branches(spanOf(node), arms),
    ]);
  },
  for_statement: (node, scope) =>
    optional(spanOf(node), [
      bind(field(node, "left"), element(factAt(node, "right", scope)), scope),
      optional(spanOf(node), [factAt(node, "body", scope)]),
      factAt(node, "alternative", scope),
    ]),
};

export const facts: FactReader = {
  exports: "top-level",
  // Each assignment declares its name, unless the function has called it `global`.
  assignment: "outer",
  read: (root) =>
    all<Scope>(root, {
      read: (node, scope) => readNode(rules, node, scope),
      globals: new Set(),
      modules: new Set(),
    }),
};
