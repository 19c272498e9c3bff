import type { Fact, FactReader } from "../../../code/flow/facts/facts.ts";
import { field, fields, type Syntax } from "../../../code/syntax.ts";
import {
  all,
  assign,
  binary,
  block,
  call,
  cast,
  element,
  factAt,
  factIfAt,
  fallingCases,
  forEach,
  ifThenElse,
  inner,
  keyed,
  lambda,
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
  scalar,
  scoped,
  self,
  spanOf,
  textFact,
  textOf,
} from "../../fact-forms.ts";
import { callOf } from "./calls.ts";
import { definitionRules } from "./definitions.ts";
import { globalOf, isClassName, type Scope, staticOf, typeOf } from "./names.ts";

function declare(
  name: Syntax | undefined,
  type: Syntax | undefined,
  value: Fact | undefined,
  scope: Scope,
): Fact {
  if (!name) return value ?? scope.read(name, scope);
  const isBuilder = /Builder$/.test(type?.text ?? "") && type?.text !== "StringBuilder";
  if (isBuilder || (value?.kind === "object" && value.type)) scope.builders.add(name.text);
  return assign(named(spanOf(name), name.text), value, {
    declares: "block",
    type: isBuilder ? undefined : typeOf(type, scope),
  });
}

function declaredBy(node: Syntax, value: Fact, scope: Scope): Fact {
  return declare(field(node, "name"), field(node, "type"), value, scope);
}

function creation(node: Syntax, scope: Scope): Fact {
  const [span, type] = [spanOf(node), textOf(node, "type").replace(/<.*/s, "")];
  const args = all(field(node, "arguments"), scope);
  const body = all(partOfType(node, "class_body"), scope);
  const copied = args.find((arg) => arg.kind !== "scalar");
  if (type === "JSONObject" && copied) return copied;
  const made = /(Hash|Tree)Map$/.test(type)
    ? object(span, copied ? [{ value: copied }] : [])
    : /^(ArrayList|LinkedList|HashSet)$/.test(type)
      ? (copied ?? list(span, []))
      : /\w\.Builder$/.test(type)
        ? {
            ...object(span, []),
            type: { kind: "named" as const, name: globalOf(type.replace(/\.Builder$/, ""), span, scope) },
          }
        : call(span, globalOf(type, span, scope), args);
  return body.length > 0 ? block(span, [...body, made]) : made;
}

function switchOf(node: Syntax, scope: Scope): Fact {
  const [span, subject] = [spanOf(node), field(node, "condition")];
  const cases = partsOf(field(node, "body")).map((arm) => {
    const labels = partsOf(arm)
      .filter((part) => part.type === "switch_label")
      .flatMap(partsOf);
    const [type, name] = partsOf(
      partOfType(
        labels.find((label) => label.type === "pattern"),
        "type_pattern",
      ),
    );
    const narrowed = name ? [declare(name, type, scope.read(subject, scope), scope)] : [];
    const guards = labels.filter((label) => label.type === "guard");
    const values = labels
      .filter((label) => !guards.includes(label))
      .map((label) => (name ? other(spanOf(label), []) : scope.read(label, scope)));
    const body = partsOf(arm)
      .filter((part) => part.type !== "switch_label")
      .map((part) => scope.read(part, scope));
    return { values, body: [...narrowed, ...guards.flatMap((guard) => all(guard, scope)), ...body] };
  });
  const falls = partOfType(field(node, "body"), "switch_block_statement_group");
  const arms = falls
    ? fallingCases(span, cases)
    : cases.map(({ values, body }) => ({ values, body: block(span, body) }));
  return { kind: "switch", subject: scope.read(subject, scope), cases: arms, ...span };
}

const rules: Rules<Scope> = {
  ...definitionRules,
  ...forEach("decimal_integer_literal decimal_floating_point_literal character_literal true false", scalar),
  ...forEach("parenthesized_expression expression_statement yield_statement", inner),
  ...forEach("block constructor_body", (node, scope) => scoped(node, all(node, scope))),
  ...forEach(
    "while_statement do_statement for_statement try_statement try_with_resources_statement catch_clause",
    (node, scope) => optional(spanOf(node), optionalParts(node, scope), true),
  ),
  ...forEach("throw_statement break_statement continue_statement", (node, scope) => ({
    kind: "exit",
    value: all(node, scope)[0],
    ...spanOf(node),
  })),
  ...forEach("type_identifier scoped_type_identifier", (node, scope) =>
    globalOf(node.text, spanOf(node), scope),
  ),
  ...forEach("if_statement ternary_expression", ifThenElse<Scope>),
  null_literal: nothing,
  method_invocation: callOf,
  object_creation_expression: creation,
  switch_expression: switchOf,
  class_literal: inner,
  this: (node) => self(spanOf(node)),
  super: (node) => ({ kind: "self", base: true, ...spanOf(node) }),
  string_literal: (node) => textFact(spanOf(node), partsOf(node).map(literal)),
  array_initializer: (node, scope) => list(spanOf(node), all(node, scope)),
  array_creation_expression: (node, scope) => factAt(node, "value", scope),
  array_access: (node, scope) =>
    keyed(factAt(node, "array", scope), factAt(node, "index", scope), "subscript", textOf(node, "index")),
  return_statement: (node, scope) => ({ kind: "return", value: all(node, scope)[0], ...spanOf(node) }),
  cast_expression: (node, scope) => cast(factAt(node, "value", scope), typeOf(field(node, "type"), scope)),
  assignment_expression: (node, scope) => assign(factAt(node, "left", scope), factAt(node, "right", scope)),
  binary_expression: (node, scope) =>
    binary(spanOf(node), textOf(node, "operator"), factAt(node, "left", scope), factAt(node, "right", scope)),
  explicit_constructor_invocation: (node, scope) =>
    call(spanOf(node), factAt(node, "constructor", scope), all(field(node, "arguments"), scope)),
  resource: (node, scope) => declaredBy(node, factAt(node, "value", scope), scope),
  identifier: (node, scope) =>
    staticOf(node, scope) ??
    (isClassName(node.text) ? globalOf(node.text, spanOf(node), scope) : named(spanOf(node), node.text)),

  field_access(node, scope) {
    const name = field(node, "field") ?? node;
    // Packages and then classes: `com.shop.model.Invoice`, `InvoiceListParams.Created`.
    const isClass = isClassName(name.text) && /^[\w.]+$/.test(node.text) && !node.text.startsWith("this.");
    return isClass
      ? globalOf(node.text, spanOf(node), scope)
      : member(factAt(node, "object", scope), name.text, spanOf(name));
  },
  method_reference(node, scope) {
    const [span, [owner, method]] = [spanOf(node), partsOf(node)];
    const on = scope.read(owner, scope);
    if (!method) return on;
    if (on.kind === "global" && method.text === "cast")
      return lambda(span, (it) => cast(it, { kind: "named", name: on }));
    if (on.kind !== "global" || !/^(get|is)[A-Z]/.test(method.text))
      return member(on, method.text, spanOf(method));
    return lambda(span, (it) =>
      call(span, member(cast(it, { kind: "named", name: on }), method.text, spanOf(method)), []),
    );
  },
  unary_expression(node, scope) {
    const operand = factAt(node, "operand", scope);
    return textOf(node, "operator") === "!" ? not(operand) : operand;
  },
  instanceof_expression(node, scope) {
    const [name, type] = [field(node, "name"), field(node, "right")];
    const test = (value: Fact): Fact => ({
      kind: "instance",
      value,
      type: typeOf(type, scope),
      ...spanOf(node),
    });
    const value = factAt(node, "left", scope);
    return name
      ? block(spanOf(node), [declare(name, type, value, scope), test(named(spanOf(name), name.text))])
      : test(value);
  },
  local_variable_declaration: (node, scope) =>
    block(
      spanOf(node),
      fields(node, "declarator").map((declarator) => {
        const value = factIfAt(declarator, "value", scope);
        return declare(field(declarator, "name"), field(node, "type"), value, scope);
      }),
    ),
  enhanced_for_statement(node, scope) {
    const each = declaredBy(node, element(factAt(node, "value", scope)), scope);
    return optional(spanOf(node), [each, factAt(node, "body", scope)], true);
  },
};

export const facts: FactReader = {
  exports: "top-level",
  assignment: "outer",
  implicitSelf: true,
  read: (root) =>
    all<Scope>(root, {
      read: (node, scope) => readNode(rules, node, scope),
      names: { package: "", imports: new Map(), statics: new Map(), wildcards: [] },
      nesting: [],
      builders: new Set(),
    }),
};
