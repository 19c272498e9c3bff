import type { Fact, FactEntry, FactReader, TypeFact } from "../../../code/flow/facts/facts.ts";
import { field, fields, type Syntax } from "../../../code/syntax.ts";
import {
  binary,
  block,
  call,
  cast,
  element,
  entry,
  fallingCases,
  forEach,
  keyed,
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
  removed,
  scalar,
  scoped,
  self,
  spanOf,
  spread,
  switchOn,
  textFact,
} from "../../fact-forms.ts";
import { definitionRules, functionOf } from "./definitions.ts";
import {
  exportedByAssignment,
  exportOf,
  importOf,
  namespaceOf,
  required,
  withOwnExports,
} from "./modules.ts";
import { bind, patternKeyOf, stringOf } from "./patterns.ts";
import { withPrototypes } from "./prototypes.ts";
import { documentedTypes, nameOf, typeOf, withShortCasts } from "./types.ts";

export function read(node: Syntax | undefined): Fact {
  return readNode(rules, node, undefined);
}

export function factAt(node: Syntax, name: string): Fact {
  return read(field(node, name));
}

const inner = (node: Syntax): Fact => read(partsOf(node)[0]);

const expressions: Rules<undefined> = {
  ...forEach("identifier shorthand_property_identifier", (node) => named(spanOf(node), node.text)),
  ...forEach("number true false regex jsx_text jsx_closing_element empty_statement", scalar),
  ...forEach("null undefined", nothing),
  ...forEach("expression_statement await_expression non_null_expression jsx_expression else_clause", inner),
  instantiation_expression: inner,
  parenthesized_expression(node) {
    const type = documentedType(node);
    return type ? cast(inner(node), type) : inner(node);
  },
  sequence_expression: (node) => block(spanOf(node), partsOf(node).map(read)),
  this: (node) => self(spanOf(node)),
  super: (node) => ({ kind: "self", base: true, ...spanOf(node) }),
  string: stringOf,
  template_string(node) {
    const parts = partsOf(node).map((part) =>
      part.type === "template_substitution" ? inner(part) : literal(part),
    );
    return textFact(spanOf(node), parts);
  },
  array: (node) => list(spanOf(node), partsOf(node).map(read)),
  spread_element: (node) => spread(inner(node)),
  object: (node) => object(spanOf(node), partsOf(node).map(entryOf)),
  member_expression(node) {
    const property = field(node, "property");
    const receiver = factAt(node, "object");
    if (!property) return receiver;
    if (receiver.kind === "name" && node.text === "module.exports") return named(spanOf(node), "exports");
    return environment(receiver, property.text, node) ?? member(receiver, property.text, spanOf(property));
  },
  subscript_expression(node) {
    const [receiver, index] = [factAt(node, "object"), field(node, "index")];
    const key = read(index);
    const variable = key.kind === "string" ? environment(receiver, key.value, node) : undefined;
    return (
      variable ?? {
        ...keyed(receiver, key, "subscript", key.kind === "scalar" ? index?.text : ""),
        ...spanOf(node),
      }
    );
  },
  call_expression: callOf,
  new_expression: callOf,
  ...forEach("as_expression satisfies_expression", (node) => {
    const [value, type] = partsOf(node);
    return type ? cast(read(value), typeOf(type)) : read(value);
  }),
  type_assertion(node) {
    const [types, value] = partsOf(node);
    return cast(read(value), typeOf(partsOf(types)[0]));
  },
  unary_expression(node) {
    const operand = factAt(node, "argument");
    if (node.first?.type === "delete") return block(spanOf(node), [removed(operand), scalar(node)]);
    return node.first?.type === "!" ? not(operand) : block(spanOf(node), [operand, scalar(node)]);
  },
  binary_expression(node) {
    const [left, right] = [factAt(node, "left"), factAt(node, "right")];
    const operator = field(node, "operator")?.type ?? "";
    if (operator === "in" && left.kind === "string") return member(right, left.value, left, "accessor");
    if (operator !== "instanceof") return binary(spanOf(node), operator, left, right);
    return { kind: "instance", value: left, type: { kind: "named", name: right }, ...spanOf(node) };
  },
  ternary_expression: branchOf,
  assignment_expression(node) {
    const [left, value] = [field(node, "left"), factAt(node, "right")];
    return exportedByAssignment(left, value, node) ?? bind(left, value);
  },
  augmented_assignment_expression(node) {
    const [left, right] = [field(node, "left"), factAt(node, "right")];
    if (/^(\|\||\?\?)=$/.test(field(node, "operator")?.type ?? "")) {
      return block(spanOf(node), [optional(spanOf(node), [bind(left, right)]), read(left)]);
    }
    return block(spanOf(node), [removed(read(left)), right, scalar(node)]);
  },
  update_expression: (node) => block(spanOf(node), [removed(factAt(node, "argument")), scalar(node)]),
  yield_expression: (node) => ({ kind: "return", value: list(spanOf(node), [inner(node)]), ...spanOf(node) }),
  ...forEach("jsx_opening_element jsx_self_closing_element", (node) => {
    const name = field(node, "name");
    const props = object(spanOf(node), fields(node, "attribute").map(propOf));
    if (name && /^[A-Z]/.test(name.text)) return call(spanOf(node), read(name), [props]);
    return other(
      spanOf(node),
      props.entries.map(({ value }) => value),
    );
  }),
};

const statements: Rules<undefined> = {
  import_statement: importOf,
  export_statement: exportOf,
  internal_module: namespaceOf,
  import_alias(node) {
    const [name, target] = partsOf(node);
    return bind(name, target && nameOf(target), { declares: "block" });
  },
  statement_block: (node) => scoped(node, partsOf(node).map(read)),
  ...forEach("lexical_declaration variable_declaration", (node) => {
    const declares = node.type === "lexical_declaration" ? "block" : "function";
    const facts = partsOf(node).map((declarator) => {
      if (declarator.type !== "variable_declarator") return read(declarator);
      const [value, type] = [field(declarator, "value"), field(declarator, "type")];
      const options = { declares, type: type ? typeOf(type) : documentedType(node) } as const;
      return bind(field(declarator, "name"), value ? read(value) : undefined, options);
    });
    return facts.length === 1 && facts[0] ? facts[0] : block(spanOf(node), facts);
  }),
  if_statement: branchOf,
  switch_statement(node) {
    const cases = partsOf(field(node, "body")).map((each) => ({
      values: each.type === "switch_case" ? [factAt(each, "value")] : [],
      body:
        each.type === "ERROR"
          ? [read(each)]
          : fields(each, "body")
              .map(read)
              .filter((fact) => fact.kind !== "other" || fact.parts.length > 0),
    }));
    return scoped(node, [switchOn(node, factAt(node, "value"), fallingCases(spanOf(node), cases))]);
  },
  for_in_statement(node) {
    const items = factAt(node, "right");
    const isOf = field(node, "operator")?.type === "of";
    const item = isOf ? element(items) : other(items, [items]);
    const declares = field(node, "kind") ? "block" : undefined;
    return optional(
      spanOf(node),
      [bind(field(node, "left"), item, { declares }), factAt(node, "body")],
      true,
    );
  },
  ...forEach("for_statement while_statement do_statement", (node) =>
    optional(spanOf(node), partsOf(node).map(read), true),
  ),
  try_statement: (node) =>
    block(
      spanOf(node),
      partsOf(node).map((part) => optional(spanOf(part), [read(part)])),
    ),
  catch_clause(node) {
    const parameter = field(node, "parameter");
    const caught = parameter ? [bind(parameter, other(spanOf(parameter), []), { declares: "block" })] : [];
    return optional(spanOf(node), [...caught, factAt(node, "body")], true);
  },
  return_statement(node) {
    const [value] = partsOf(node);
    return { kind: "return", value: value && read(value), ...spanOf(node) };
  },
  throw_statement: (node) => ({ kind: "exit", value: inner(node), ...spanOf(node) }),
  ...forEach("break_statement continue_statement", (node) => ({ kind: "exit", ...spanOf(node) })),
};

const rules: Rules<undefined> = { ...expressions, ...statements, ...definitionRules() };

/** The type in a JSDoc comment just before a declaration or a bracket. */
function documentedType(node: Syntax): TypeFact | undefined {
  const before = node.previous;
  return before?.type === "comment" ? documentedTypes(before).get("") : undefined;
}

function branchOf(node: Syntax): Fact {
  const alternative = field(node, "alternative");
  const [test, yes] = [factAt(node, "condition"), factAt(node, "consequence")];
  return { kind: "branch", test, yes, no: alternative ? read(alternative) : undefined, ...spanOf(node) };
}

function callOf(node: Syntax): Fact {
  const target = field(node, "function") ?? field(node, "constructor");
  const written = field(node, "arguments");
  const args = written?.type === "arguments" ? partsOf(written).map(read) : written ? [read(written)] : [];
  const module = required(target, args, node);
  if (module) return module;
  // The grammar takes `await (a).b` for a call of a function named `await`.
  if (target?.type === "identifier" && target.text === "await" && args[0])
    return args.length > 1 ? block(spanOf(node), args) : args[0];
  const callee = read(target);
  const [name] = args;
  if (callee.kind === "member" && callee.name === "get" && name?.kind === "string") {
    const variable = environment(callee.object, name.value, node);
    if (variable) return variable;
  }
  const types = field(node, "type_arguments");
  return { ...call(spanOf(node), callee, args), typeArgs: types ? partsOf(types).map(typeOf) : undefined };
}

/** `process.env.X`, `import.meta.env.X`, `Deno.env.get("X")`, and a worker's `context.env.X`. */
function environment(holder: Fact, name: string, node: Syntax): Fact | undefined {
  const isVariable = holder.kind === "member" && holder.name === "env" && /^[A-Z][A-Z\d_]+$/.test(name);
  return isVariable ? { kind: "environment", name, ...spanOf(node) } : undefined;
}

function entryOf(node: Syntax): FactEntry {
  if (node.type === "pair") return entry(patternKeyOf(field(node, "key")), factAt(node, "value"));
  if (node.type === "method_definition") return entry(patternKeyOf(field(node, "name")), functionOf(node));
  if (node.type === "shorthand_property_identifier") return entry(patternKeyOf(node), read(node));
  return { value: node.type === "spread_element" ? inner(node) : read(node) };
}

function propOf(node: Syntax): FactEntry {
  const [name, value] = partsOf(node);
  if (node.type === "jsx_attribute") return entry(patternKeyOf(name), value ? read(value) : scalar(node));
  return { value: name?.type === "spread_element" ? inner(name) : read(name) };
}

export const facts: FactReader = {
  prepare: withShortCasts,
  read: (root) => withOwnExports(root, withPrototypes(partsOf(root).map(read))),
  exports: "explicit",
  assignment: "outer",
};
