import type { ClassForm, Fact, FactOf, Parameter, TypeFact } from "../../../code/flow/facts/facts.ts";
import { field, fields, type Syntax } from "../../../code/syntax.ts";
import {
  assign,
  block,
  entry,
  forEach,
  member,
  named,
  object,
  partOfType,
  partsOf,
  type Rules,
  returned,
  scalar,
  self,
  spanOf,
  textOf,
} from "../../fact-forms.ts";
import { bind, patternKeyOf, usesName } from "./patterns.ts";
import { withPrototypes } from "./prototypes.ts";
import { factAt, read } from "./reader.ts";
import { documentedTypes, typeOf } from "./types.ts";

function declared(node: Syntax, value: Fact): Fact {
  const name = field(node, "name");
  return name ? assign(named(spanOf(name), name.text), value, { declares: "block" }) : value;
}

function typeFact(node: Syntax, type: TypeFact): Fact {
  return declared(node, { kind: "type", type, ...spanOf(node) });
}

export function definitionRules(): Rules<undefined> {
  return {
    ...forEach("function_declaration generator_function_declaration", (node) =>
      declared(node, functionOf(node)),
    ),
    ...forEach("function_expression generator_function arrow_function", (node) => functionOf(node)),
    ...forEach("class_declaration abstract_class_declaration", (node) => declared(node, classOf(node))),
    function_signature: scalar,
    ambient_declaration(node) {
      const variables = partOfType(node, "lexical_declaration", "variable_declaration");
      return variables ? read(variables) : scalar(node);
    },
    class: classOf,
    decorator: (node) => read(partsOf(node)[0]),
    type_alias_declaration: (node) => typeFact(node, typeOf(field(node, "value"))),
    interface_declaration(node) {
      const bases = partsOf(partOfType(node, "extends_type_clause")).map(typeOf);
      return typeFact(node, { kind: "union", of: [typeOf(field(node, "body")), ...bases] });
    },
    enum_declaration(node) {
      const assigned = partsOf(field(node, "body")).filter((each) => each.type === "enum_assignment");
      const entries = assigned.map((each) => entry(patternKeyOf(field(each, "name")), factAt(each, "value")));
      return declared(node, object(spanOf(node), entries));
    },
  };
}

export function functionOf(node: Syntax, decorators: Fact[] = []): FactOf<"function"> {
  const lone = field(node, "parameter");
  const written = lone ? [lone] : partsOf(field(node, "parameters"));
  // Only TypeScript's grammar has nodes for parameters, and there a comment gives no type.
  const documented = written.every(({ type }) => type.endsWith("_parameter"))
    ? undefined
    : documentationOf(node);
  const body: Fact[] = [];
  const parameters = written
    .filter((each) => textOf(each, "pattern") !== "this")
    .map((each, index) => parameterOf(each, index, body, documented));
  const code = field(node, "body");
  if (code)
    body.push(
      ...(code.type === "statement_block" ? withPrototypes(partsOf(code).map(read)) : [returned(read(code))]),
    );
  if (written.length === 0 && node.type !== "arrow_function" && usesName(node, body, "arguments"))
    parameters.push({ name: "arguments", rest: "list" });
  const name = field(node, "name")?.text;
  const returns = field(node, "return_type");
  const isMethod = node.type === "method_definition";
  const role = !isMethod
    ? undefined
    : name === "constructor"
      ? name
      : node.children.some(({ type }) => type === "get")
        ? "getter"
        : undefined;
  return {
    kind: "function",
    name,
    parameters,
    returns: returns ? typeOf(returns) : undefined,
    guards:
      returns?.type === "type_predicate_annotation" ? typeOf(field(partsOf(returns)[0], "type")) : undefined,
    body,
    role,
    decorators,
    ...spanOf(node),
  };
}

/** The JSDoc comment above a function, or above the statement that it is the value of. */
function documentationOf(node: Syntax): Map<string, TypeFact> | undefined {
  let at: Syntax | undefined = node;
  while (at && !at.previous?.type.endsWith("comment")) {
    at = at.parent;
    if (
      !at ||
      !/^(variable_declarator|lexical_declaration|export_statement|assignment_expression|expression_statement|pair)$/.test(
        at.type,
      )
    )
      return undefined;
  }
  return at?.previous ? documentedTypes(at.previous) : undefined;
}

/** A pattern, or a constructor's `private` parameter, adds its assignments to `body`. */
function parameterOf(
  node: Syntax,
  index: number,
  body: Fact[],
  documented: Map<string, TypeFact> | undefined,
): Parameter {
  const isDefaulted = node.type === "assignment_pattern";
  const pattern = field(node, isDefaulted ? "left" : "pattern") ?? node;
  const initial = field(node, isDefaulted ? "right" : "value");
  const annotation = field(node, "type");
  const isRest = pattern.type === "rest_pattern";
  const target = (isRest && partsOf(pattern)[0]) || pattern;
  const name = target.type === "identifier" ? target.text : `#${index}`;
  const span = spanOf(target);
  if (name.startsWith("#")) body.push(bind(target, named(span, name), { declares: "function" }));
  if (
    node !== pattern &&
    node.children.some(({ type }) => type === "accessibility_modifier" || type === "readonly")
  ) {
    body.push(assign(member(self(span), name, span), named(span, name)));
  }
  return {
    name,
    type: annotation ? typeOf(annotation) : documented?.get(name),
    initial: initial ? read(initial) : undefined,
    rest: isRest ? "list" : undefined,
  };
}

function classOf(node: Syntax): Fact {
  const bases = partsOf(partOfType(node, "class_heritage")).flatMap((clause) => {
    if (clause.type === "extends_clause") return [factAt(clause, "value")];
    if (clause.type !== "implements_clause") return [read(clause)];
    return partsOf(clause)
      .map(typeOf)
      .flatMap((type) => (type.kind === "named" ? type.name : []));
  });
  const members: ClassForm["members"] = [];
  const rest: Fact[] = [];
  let decorators: Fact[] = [];
  for (const part of partsOf(field(node, "body"))) {
    const name = textOf(part, "name") || textOf(part, "property");
    if (part.type === "decorator") decorators.push(read(part));
    else if (/^(method_definition|abstract_method_signature)$/.test(part.type)) {
      members.push({
        name,
        value: functionOf(part, [...decorators, ...fields(part, "decorator").map(read)]),
      });
      decorators = [];
    } else if (part.type.endsWith("field_definition")) {
      const [value, type] = [field(part, "value"), field(part, "type")];
      members.push({ name, value: value ? read(value) : undefined, type: type ? typeOf(type) : undefined });
    } else if (part.type !== "method_signature") rest.push(read(part));
  }
  const span = spanOf(node);
  return {
    kind: "class",
    name: field(node, "name")?.text,
    bases,
    members,
    body: [block(span, rest)],
    ...span,
  };
}
