import type { Fact, FactEntry, FactReader } from "../../../code/flow/facts/facts.ts";
import { field, fields, previousNamed, type Syntax } from "../../../code/syntax.ts";
import {
  all,
  assign,
  binary,
  block,
  branches,
  call,
  cast,
  either,
  element,
  entry,
  factAt,
  fallingCases,
  forEach,
  inner,
  isA,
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
  optionalParts,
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
  switchOn,
  textFact,
  textOf,
  withKeywords,
} from "../../fact-forms.ts";
import { functionIdiom, methodIdiom } from "./calls.ts";
import { definitionRules } from "./definitions.ts";
import { documentedTypes, globalOf, type Scope, typeOf } from "./names.ts";

const isName = (node: Syntax | undefined): node is Syntax =>
  /^(name|qualified_name|relative_scope)$/.test(node?.type ?? "");
const classOf = (node: Syntax | undefined, scope: Scope): Fact =>
  isName(node) ? globalOf(node.text, spanOf(node), scope) : scope.read(node, scope);

function bind(target: Syntax | undefined, value: Fact, scope: Scope): Fact {
  if (!target) return value;
  if (target.type === "by_ref" || target.type === "pair") return bind(partsOf(target).at(-1), value, scope);
  if (target.type !== "list_literal") {
    const own = target.type === "variable_name" && !scope.outer.has(target.text);
    return assign(scope.read(target, scope), value, own ? { declares: "function" } : {});
  }
  return shared(value, (whole) =>
    partsOf(target).flatMap((part, index) => {
      if (part.next?.type === "=>") return [];
      const key = part.previous?.type === "=>" ? scope.read(previousNamed(part), scope) : undefined;
      return bind(part, key ? keyed(whole(), key, "destructure") : element(whole(), index), scope);
    }),
  );
}

function argumentsOf(written: Syntax | undefined, scope: Scope): Fact[] {
  const [args, keywords]: [Fact[], FactEntry[]] = [[], []];
  for (const argument of partsOf(written)) {
    const [name, value] = [field(argument, "name"), scope.read(partsOf(argument).at(-1), scope)];
    if (name) keywords.push({ name: name.text, at: spanOf(name), value });
    else args.push(value);
  }
  return written ? withKeywords(spanOf(written), args, keywords) : [];
}

function access(of: Fact, name: Syntax | undefined, scope: Scope, isStatic = false): Fact {
  if (name?.type === "name" || (name && isStatic))
    return member(of, name.text.replace("$", ""), spanOf(name));
  return keyed(of, scope.read(name, scope), "accessor");
}

function methodCall(node: Syntax, scope: Scope): Fact {
  const on = classOf(field(node, "object") ?? field(node, "scope"), scope);
  const [span, name] = [spanOf(node), field(node, "name")];
  if (textOf(node, "arguments") === "(...)") return access(on, name, scope);
  const args = argumentsOf(field(node, "arguments"), scope);
  return methodIdiom(span, on, name?.text ?? "", args) ?? call(span, access(on, name, scope), args);
}

function arrayOf(node: Syntax, scope: Scope): Fact {
  const items = partsOf(node).map((item) => all(item, scope));
  if (items.length > 0 && items.every((item) => item.length === 1)) return list(spanOf(node), items.flat());
  const entries = items.flatMap(([key, value]): FactEntry[] => {
    if (!key) return [];
    if (value) return [entry(key, value)];
    return [key.kind === "spread" ? { value: key.of } : { key: scalar(node), value: key }];
  });
  return object(spanOf(node), entries);
}

/** Statements, each with the types that a `@var` comment before it gives. */
function statements(parent: Syntax, scope: Scope): Fact[] {
  return partsOf(parent).map((node) => {
    const fact = scope.read(node, scope);
    const types = node.type.endsWith("_statement") ? [...documentedTypes(node)] : [];
    const assigned = fact.kind === "assign" && fact.target.kind === "name" ? fact.target.name : undefined;
    const before = types.flatMap(([name, written]) => {
      const type = typeOf(written, node, scope);
      if (fact.kind === "assign" && (name === assigned || name === "var")) fact.type = type;
      else if (type && name.startsWith("$"))
        return assign(named(fact, name), cast(named(fact, name), type), { declares: "function" });
      return [];
    });
    return before.length > 0 ? block(fact, [...before, fact]) : fact;
  });
}

const rules: Rules<Scope> = {
  ...definitionRules,
  ...forEach("integer float boolean text text_interpolation", (node) => scalar(node)),
  ...forEach(
    "parenthesized_expression expression_statement by_ref clone_expression error_suppression_expression argument",
    inner,
  ),
  ...forEach("compound_statement colon_block", (node, scope) => block(spanOf(node), statements(node, scope))),
  ...forEach("while_statement do_statement for_statement try_statement catch_clause", (node, scope) =>
    optional(spanOf(node), optionalParts(node, scope)),
  ),
  ...forEach("throw_expression break_statement continue_statement exit_statement", leaving<Scope>),
  ...forEach("string encapsed_string", (node, scope) => textFact(spanOf(node), all(node, scope))),
  ...forEach("string_content escape_sequence", literal),
  unset_statement: (node, scope) => block(spanOf(node), all(node, scope).map(removed)),
  ...forEach("name qualified_name", (node, scope) => globalOf(node.text, spanOf(node), scope, true)),
  ...forEach("member_call_expression nullsafe_member_call_expression scoped_call_expression", methodCall),
  ...forEach("member_access_expression nullsafe_member_access_expression", (node, scope) =>
    access(factAt(node, "object", scope), field(node, "name"), scope),
  ),
  ...forEach("assignment_expression reference_assignment_expression", (node, scope) =>
    bind(field(node, "left"), factAt(node, "right", scope), scope),
  ),
  ...forEach(
    "require_expression require_once_expression include_expression include_once_expression",
    (node, scope) => {
      const module = /['"]\/?([^'"$]+\.php)['"]\)?$/.exec(node.text)?.[1];
      return module ? { kind: "import-all", module, ...spanOf(node) } : other(spanOf(node), all(node, scope));
    },
  ),
  null: nothing,
  array_creation_expression: arrayOf,
  variable_name: (node, scope) =>
    node.text === "$this" ? globalOf("$this", spanOf(node), scope) : named(spanOf(node), node.text),
  variadic_unpacking: (node, scope) => spread(inner(node, scope)),
  return_statement: (node, scope) => ({ kind: "return", value: all(node, scope)[0], ...spanOf(node) }),
  yield_expression: (node, scope) =>
    optional(spanOf(node), [returned(list(spanOf(node), all(partsOf(node)[0], scope).slice(-1)))]),
  static_variable_declaration: (node, scope) =>
    bind(field(node, "name"), factAt(node, "value", scope), scope),
  scoped_property_access_expression: (node, scope) =>
    access(classOf(field(node, "scope"), scope), field(node, "name"), scope, true),
  cast_expression: (node, scope) =>
    /^(array|object|string)$/i.test(textOf(node, "type"))
      ? factAt(node, "value", scope)
      : other(spanOf(node), [factAt(node, "value", scope)]),

  class_constant_access_expression(node, scope) {
    const [owner, name] = partsOf(node);
    return name?.text === "class" ? classOf(owner, scope) : access(classOf(owner, scope), name, scope);
  },
  subscript_expression(node, scope) {
    const [of, key] = partsOf(node);
    // Inside a string, a key has no quotes.
    const index =
      key?.type === "name" && node.parent?.type === "encapsed_string" ? literal(key) : scope.read(key, scope);
    if (index.kind === "string" && /^\$_(ENV|SERVER)$/.test(of?.text ?? ""))
      return { kind: "environment", name: index.value, ...spanOf(node) };
    return key ? keyed(scope.read(of, scope), index, "subscript", key.text) : element(scope.read(of, scope));
  },
  function_call_expression(node, scope) {
    const args = argumentsOf(field(node, "arguments"), scope);
    const name = textOf(node, "function").replace(/^\\/, "").toLowerCase();
    return (
      functionIdiom(spanOf(node), name, args) ?? call(spanOf(node), factAt(node, "function", scope), args)
    );
  },
  object_creation_expression(node, scope) {
    const [made] = partsOf(node);
    const written = partOfType(made?.type === "anonymous_class" ? made : node, "arguments");
    return call(spanOf(node), classOf(made, scope), argumentsOf(written, scope));
  },
  unary_op_expression(node, scope) {
    const operand = factAt(node, "argument", scope);
    return textOf(node, "operator") === "!" ? not(operand) : other(spanOf(node), [operand]);
  },
  binary_expression(node, scope) {
    const [span, operator, left] = [
      spanOf(node),
      textOf(node, "operator").toLowerCase(),
      factAt(node, "left", scope),
    ];
    if (operator === "instanceof") return isA(span, left, classOf(field(node, "right"), scope));
    const right = factAt(node, "right", scope);
    if (/^===?$/.test(operator) && textOf(node, "left") === "false") return not(right);
    if (/^===?$/.test(operator) && textOf(node, "right") === "false") return not(left);
    return operator === "+"
      ? object(span, [{ value: right }, { value: left }])
      : binary(span, operator, left, right);
  },
  augmented_assignment_expression(node, scope) {
    const [operator, before, added] = [
      textOf(node, "operator").slice(0, -1),
      factAt(node, "left", scope),
      factAt(node, "right", scope),
    ];
    const value =
      operator === "+"
        ? object(spanOf(node), [{ value: added }, { value: before }])
        : binary(spanOf(node), operator, before, added);
    return shared(value, (result) => [bind(field(node, "left"), result(), scope), result()]);
  },
  conditional_expression(node, scope) {
    const [test, yes, no] = [
      factAt(node, "condition", scope),
      field(node, "body"),
      factAt(node, "alternative", scope),
    ];
    return yes
      ? { kind: "branch", test, yes: scope.read(yes, scope), no, ...spanOf(node) }
      : either(test, no);
  },
  if_statement: (node, scope) =>
    branches(
      spanOf(node),
      [node, ...fields(node, "alternative")].map((arm) => ({
        test: arm.type === "else_clause" ? undefined : factAt(arm, "condition", scope),
        body: factAt(arm, "body", scope),
      })),
    ),
  foreach_statement(node, scope) {
    const [source, target, ...body] = partsOf(node);
    return optional(spanOf(node), [
      bind(target, element(scope.read(source, scope)), scope),
      ...body.map((part) => scope.read(part, scope)),
    ]);
  },
  switch_statement(node, scope) {
    const cases = partsOf(field(node, "body")).map((arm) => {
      const body = statements(arm, scope);
      return { values: arm.type === "case_statement" ? body.splice(0, 1) : [], body };
    });
    return switchOn(node, factAt(node, "condition", scope), fallingCases(spanOf(node), cases));
  },
  match_expression(node, scope) {
    const cases = partsOf(field(node, "body")).map((arm) => ({
      values: all(field(arm, "conditional_expressions"), scope),
      body: factAt(arm, "return_expression", scope),
    }));
    return switchOn(node, factAt(node, "condition", scope), cases);
  },
};

export const facts: FactReader = {
  exports: "top-level",
  // Each assignment declares its variable, unless the function has called it `global` or captured it.
  assignment: "outer",
  read: (root) =>
    statements(root, {
      read: (node, scope) => readNode(rules, node, scope),
      names: { namespace: "", aliases: new Map() },
      outer: new Set(),
    }),
};
