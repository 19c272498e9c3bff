import type { Fact, FactEntry, FactReader } from "../../../code/flow/facts/facts.ts";
import { field, type Syntax } from "../../../code/syntax.ts";
import {
  all,
  assign,
  binary,
  block,
  branches,
  call,
  either,
  element,
  entry,
  factAt,
  forEach,
  inner,
  keyed,
  lambda,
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
  partsOf,
  type Rules,
  readNode,
  returning,
  scalar,
  self,
  shared,
  spanOf,
  spread,
  textFact,
  textOf,
  withKeywords,
} from "../../fact-forms.ts";
import { idiom, patternTest } from "./calls.ts";
import { caseOf, patternCaseOf, patternMatchOf } from "./cases.ts";
import { blockOf, constantOf, definitionRules, local, type Scope } from "./definitions.ts";

function bind(target: Syntax | undefined, value: Fact, scope: Scope): Fact {
  if (!target) return value;
  if (target.type === "identifier") return local(target, value, scope);
  if (target.type === "rest_assignment") return bind(partsOf(target)[0], value, scope);
  if (!/left_assignment/.test(target.type)) return assign(scope.read(target, scope), value);
  return shared(value, (whole) =>
    partsOf(target).map((part, index) => bind(part, element(whole(), index), scope)),
  );
}

const isEntry = (node: Syntax): boolean => node.type === "pair" || node.type === "hash_splat_argument";

function entryOf(node: Syntax, scope: Scope): FactEntry {
  if (node.type !== "pair") return { value: inner(node, scope) };
  const [key, value] = [factAt(node, "key", scope), field(node, "value")];
  return entry(key, value || key.kind !== "string" ? scope.read(value, scope) : named(key, key.value));
}

/** In an array or among arguments, the pairs at the end are one hash. */
function valuesOf(node: Syntax | undefined, scope: Scope): { args: Fact[]; keywords: FactEntry[] } {
  const parts = partsOf(node).filter((part) => part.type !== "block_argument");
  return {
    args: parts.filter((part) => !isEntry(part)).map((part) => scope.read(part, scope)),
    keywords: parts.filter(isEntry).map((part) => entryOf(part, scope)),
  };
}

function callOf(node: Syntax, scope: Scope): Fact {
  const span = spanOf(node);
  const [on, method, written, attached] = ["receiver", "method", "arguments", "block"].map((name) =>
    field(node, name),
  );
  const receiver = on ? scope.read(on, scope) : undefined;
  const { args, keywords } = valuesOf(written, scope);
  const passed = partsOf(written).find((part) => part.type === "block_argument");
  const given = passed && inner(passed, scope);
  const yielded = attached
    ? blockOf(attached, scope)
    : given?.kind === "string"
      ? lambda(given, (it) => member(it, given.value, given))
      : given;
  const name = method?.text ?? "call";
  const every = [...withKeywords(span, args, keywords), ...(yielded ? [yielded] : [])];
  const known = idiom({ span, receiver, name, at: spanOf(method ?? node), args: every });
  if (known) return known;
  if (method?.type === "super") return call(span, scope.read(method, scope), every);
  if (!receiver) return call(span, named(spanOf(method ?? node), name), every);
  const callee = method ? member(receiver, name, spanOf(method)) : receiver;
  return every.length > 0 || !method ? call(span, callee, every) : callee;
}

function conditional(node: Syntax, scope: Scope): Fact {
  const test = factAt(node, "condition", scope);
  const yes = scope.read(field(node, "consequence") ?? field(node, "body"), scope);
  const no = field(node, "alternative");
  const arms = [{ test: node.type.startsWith("unless") ? not(test) : test, body: yes }];
  return branches(spanOf(node), no ? [...arms, { body: scope.read(no, scope) }] : arms);
}

function sequence(node: Syntax, scope: Scope): Fact {
  const parts = partsOf(node).filter((part) => part.type !== "heredoc_body" || partsOf(part).length > 2);
  const isHandler = (part: Syntax): boolean =>
    part.type === "rescue" || part.type === "ensure" || part.type === "heredoc_body";
  const body = parts.filter((part) => !isHandler(part)).map((part) => scope.read(part, scope));
  if (!parts.some(isHandler)) return block(spanOf(node), body);
  const handlers = (rescues: boolean): Fact[] =>
    parts
      .filter((part) => isHandler(part) && (part.type === "rescue") === rescues)
      .map((part) => optional(spanOf(part), all(part, scope)));
  // The value is the body's or a rescue's, although `ensure` stands after them.
  return shared(block(spanOf(node), body), (value) => {
    const given = handlers(true).reduce(either, value());
    return [...handlers(false), given];
  });
}

const rules: Rules<Scope> = {
  ...definitionRules,
  ...forEach("integer float true false regex range", scalar),
  ...forEach("constant scope_resolution", constantOf),
  ...forEach("if unless elsif if_modifier unless_modifier conditional", conditional),
  ...forEach("body_statement block_body then else begin do parenthesized_statements interpolation", sequence),
  ...forEach("while until while_modifier until_modifier", (node, scope) =>
    optional(spanOf(node), all(node, scope)),
  ),
  ...forEach("string_array symbol_array right_assignment_list", (node, scope) =>
    list(spanOf(node), all(node, scope)),
  ),
  ...forEach("string delimited_symbol bare_string bare_symbol chained_string", (node, scope) =>
    textFact(spanOf(node), all(node, scope)),
  ),
  ...forEach("string_content escape_sequence hash_key_symbol", literal),
  ...forEach("instance_variable class_variable", (node) =>
    member(self(spanOf(node)), node.text, spanOf(node)),
  ),
  nil: nothing,
  call: callOf,
  case: caseOf,
  case_match: patternCaseOf,
  ...forEach("match_pattern test_pattern", patternMatchOf),
  self: (node) => self(spanOf(node)),
  super: (node, scope) =>
    member({ kind: "self", base: true, ...spanOf(node) }, scope.method ?? "", spanOf(node)),
  global_variable: (node) => ({ kind: "global", candidates: [node.text], ...spanOf(node) }),
  simple_symbol: (node) => ({ ...literal(node), value: node.text.slice(1), start: node.start + 1 }),
  splat_argument: (node, scope) => spread(inner(node, scope)),
  hash: (node, scope) =>
    object(
      spanOf(node),
      partsOf(node).map((part) => entryOf(part, scope)),
    ),
  rescue_modifier: (node, scope) => either(factAt(node, "body", scope), factAt(node, "handler", scope)),
  assignment: (node, scope) => bind(field(node, "left"), factAt(node, "right", scope), scope),
  ...forEach("break next", leaving<Scope>),
  yield: (node, scope) =>
    call(spanOf(node), named(spanOf(node), "&"), valuesOf(partsOf(node)[0], scope).args),

  identifier(node, scope) {
    const span = spanOf(node);
    const known = scope.locals.has(node.text)
      ? undefined
      : idiom({ span, name: node.text, at: span, args: [] });
    return known ?? named(span, node.text);
  },
  array(node, scope) {
    const { args, keywords } = valuesOf(node, scope);
    return list(spanOf(node), keywords.length > 0 ? [...args, object(spanOf(node), keywords)] : args);
  },
  return(node, scope) {
    const { args, keywords } = valuesOf(partsOf(node)[0], scope);
    return returning(spanOf(node), withKeywords(spanOf(node), args, keywords));
  },
  element_reference(node, scope) {
    const [of, key] = partsOf(node);
    const index = scope.read(key, scope);
    if (of?.text === "ENV" && index.kind === "string")
      return { kind: "environment", name: index.value, ...spanOf(node) };
    return key?.type === "range"
      ? scope.read(of, scope)
      : keyed(scope.read(of, scope), index, "subscript", key?.text);
  },
  unary(node, scope) {
    const operand = factAt(node, "operand", scope);
    return /^(!|not)$/.test(textOf(node, "operator")) ? not(operand) : other(spanOf(node), [operand]);
  },
  binary(node, scope) {
    const [operator, left, right] = [
      textOf(node, "operator"),
      factAt(node, "left", scope),
      factAt(node, "right", scope),
    ];
    if (operator === "<<") return call(spanOf(node), member(left, "push", spanOf(node)), [right]);
    const matched = operator === "=~" ? patternTest(left, textOf(node, "right"), spanOf(node)) : undefined;
    return matched ?? binary(spanOf(node), operator, left, right);
  },
  operator_assignment(node, scope) {
    const [operator, target] = [textOf(node, "operator").slice(0, -1), field(node, "left")];
    const value = binary(spanOf(node), operator, scope.read(target, scope), factAt(node, "right", scope));
    return shared(value, (result) => [bind(target, result(), scope), result()]);
  },
  for: (node, scope) =>
    optional(spanOf(node), [
      bind(field(node, "pattern"), element(scope.read(partsOf(field(node, "value"))[0], scope)), scope),
      factAt(node, "body", scope),
    ]),
};

export const facts: FactReader = {
  exports: "top-level",
  // A block sets the variables around it. The reader declares each method's own.
  assignment: "outer",
  implicitSelf: true,
  implicitCalls: true,
  read: (root) =>
    all<Scope>(root, { read: (node, scope) => readNode(rules, node, scope), nesting: [], locals: new Set() }),
};
