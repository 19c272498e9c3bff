import type { Fact, FactReader, TypeFact } from "../../../code/flow/facts/facts.ts";
import { field, fields, type Syntax } from "../../../code/syntax.ts";
import {
  all,
  assign,
  binary,
  block,
  branches,
  cast,
  element,
  factAt,
  forEach,
  ifThenElse,
  inner,
  keyed,
  literal,
  member,
  named,
  not,
  nothing,
  optional,
  other,
  partOfType,
  partsOf,
  type Rules,
  readNode,
  returning,
  scalar,
  scoped,
  shared,
  spanOf,
  spread,
  switchOn,
  textFact,
  textOf,
} from "../../fact-forms.ts";
import { definitionRules, innerScope, type Scope, typeOf } from "./definitions.ts";
import { callOf, compositeOf, decodedBy } from "./values.ts";

/** Call it after reading the value: in `sub, err := sub.Get(…)` the right side still means the package. */
function bind(
  target: Syntax,
  value: Fact | undefined,
  scope: Scope,
  declares: boolean,
  type?: TypeFact,
): Fact {
  if (target.text === "_") return value ?? other(spanOf(target), []);
  if (!declares) return assign(scope.read(target, scope), value);
  scope.packages.delete(target.text);
  return assign(named(spanOf(target), target.text), value, { declares: "block", type });
}

function assignments(node: Syntax, scope: Scope): Fact {
  const isSpec = node.type.endsWith("_spec");
  const targets = isSpec ? fields(node, "name").filter((name) => name.named) : partsOf(field(node, "left"));
  const sources = partsOf(field(node, isSpec ? "value" : "right"));
  const values = sources.map((source) => scope.read(source, scope));
  const written = field(node, "type");
  const set = (target: Syntax, value: Fact | undefined): Fact =>
    bind(
      target,
      value,
      scope,
      node.type !== "assignment_statement",
      written ? typeOf(written, scope) : undefined,
    );
  const [only] = values;
  // Only a call gives several values. After a lookup or an assertion, the second name is `ok`.
  if (
    only &&
    values.length < targets.length &&
    sources[0]?.type === "call_expression" &&
    only.kind === "call"
  ) {
    return shared(only, (results) => targets.map((target, index) => set(target, element(results(), index))));
  }
  return block(
    spanOf(node),
    targets.map((target, index) => set(target, values[index])),
  );
}

function loop(node: Syntax, outer: Scope): Fact {
  const scope = innerScope(outer);
  const range = partOfType(node, "range_clause");
  if (!range) return optional(spanOf(node), all(node, scope), true);
  const each = element(factAt(range, "right", scope));
  const [first, second] = partsOf(field(range, "left"));
  // An iterator function yields the item first, and then an error.
  const target = second && !/^(err|e$)/i.test(second.text) ? second : first;
  return optional(
    spanOf(node),
    [target ? bind(target, each, scope, true) : each, factAt(node, "body", scope)],
    true,
  );
}

function valueSwitch(node: Syntax, outer: Scope): Fact {
  const scope = innerScope(outer);
  const [before, subject] = [factAt(node, "initializer", scope), field(node, "value")];
  let falling: Syntax[] = [];
  const cases = partsOf(node)
    .filter((arm) => arm.type.endsWith("_case"))
    .map((arm) => {
      const values = [...falling, ...partsOf(field(arm, "value"))];
      const statements = partOfType(arm, "statement_list");
      falling = partOfType(statements, "fallthrough_statement") ? values : [];
      return {
        values: values.map((value) => scope.read(value, scope)),
        body: scoped(arm, all(statements, innerScope(scope))),
      };
    });
  if (subject) return scoped(node, [before, switchOn(node, scope.read(subject, scope), cases)]);
  const arms = cases
    .toSorted((a, b) => Number(a.values.length === 0) - Number(b.values.length === 0))
    .map(({ values, body }) => ({ test: values.length > 1 ? other(body, values) : values[0], body }));
  return scoped(node, [before, branches(spanOf(node), arms)]);
}

function typeSwitch(node: Syntax, outer: Scope): Fact {
  const [alias] = partsOf(field(node, "alias"));
  return shared(factAt(node, "value", outer), (value) =>
    partsOf(node)
      .filter((arm) => arm.type.endsWith("_case"))
      .map((arm) => {
        const scope = innerScope(outer);
        const of = fields(arm, "type")
          .filter((type) => type.named)
          .map((type) => typeOf(type, scope));
        const narrowed = alias
          ? [bind(alias, of.length > 0 ? cast(value(), { kind: "union", of }) : value(), scope, true)]
          : [];
        return optional(spanOf(arm), [...narrowed, ...all(partOfType(arm, "statement_list"), scope)], true);
      }),
  );
}

const rules: Rules<Scope> = {
  ...definitionRules,
  ...forEach("int_literal float_literal rune_literal true false iota", scalar),
  ...forEach("parenthesized_expression expression_statement slice_expression", inner),
  ...forEach("interpreted_string_literal raw_string_literal", (node) =>
    textFact(spanOf(node), partsOf(node).map(literal)),
  ),
  ...forEach("short_var_declaration assignment_statement var_spec const_spec", assignments),
  ...forEach("break_statement continue_statement goto_statement", (node) => ({
    kind: "exit",
    ...spanOf(node),
  })),
  nil: nothing,
  call_expression: (node, scope) => decodedBy(node, scope) ?? callOf(node, scope),
  for_statement: loop,
  expression_switch_statement: valueSwitch,
  type_switch_statement: typeSwitch,
  identifier: (node) => named(spanOf(node), node.text),
  block: (node, scope) => scoped(node, all(node, innerScope(scope))),
  statement_list: (node, scope) => block(spanOf(node), all(node, scope)),
  communication_case: (node, scope) => optional(spanOf(node), all(node, innerScope(scope)), true),
  variadic_argument: (node, scope) => spread(inner(node, scope)),
  composite_literal: (node, scope) => compositeOf(field(node, "body"), field(node, "type"), scope),
  type_assertion_expression: (node, scope) =>
    cast(factAt(node, "operand", scope), typeOf(field(node, "type"), scope)),
  type_conversion_expression: (node, scope) => decodedBy(node, scope) ?? factAt(node, "operand", scope),
  index_expression: (node, scope) =>
    keyed(factAt(node, "operand", scope), factAt(node, "index", scope), "subscript", textOf(node, "index")),
  binary_expression: (node, scope) =>
    binary(spanOf(node), textOf(node, "operator"), factAt(node, "left", scope), factAt(node, "right", scope)),

  selector_expression(node, scope) {
    const [operand, name] = [field(node, "operand"), field(node, "field")];
    const module = operand?.type === "identifier" ? scope.packages.get(operand.text) : undefined;
    const of: Fact =
      module === undefined
        ? scope.read(operand, scope)
        : { kind: "import", module, ...spanOf(operand ?? node) };
    return name ? member(of, name.text, spanOf(name)) : of;
  },
  unary_expression(node, scope) {
    const [operator, operand] = [textOf(node, "operator"), factAt(node, "operand", scope)];
    return operator === "!" ? not(operand) : operator === "<-" ? element(operand) : operand;
  },
  return_statement(node, scope) {
    const written = all(partsOf(node)[0], scope);
    const values = written.length > 0 ? written : scope.results.map((name) => named(spanOf(node), name));
    return returning(spanOf(node), values);
  },
  if_statement(node, outer) {
    const scope = innerScope(outer);
    return scoped(node, [factAt(node, "initializer", scope), ifThenElse(node, scope)]);
  },
};

export const facts: FactReader = {
  exports: "folder",
  assignment: "outer",
  read: (root) =>
    all<Scope>(root, {
      read: (node, scope) => readNode(rules, node, scope),
      packages: new Map(),
      iterators: new Set(),
      results: [],
    }),
};
