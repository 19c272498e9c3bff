import type { ClassForm, Fact, FactOf, Parameter } from "../../../code/flow/facts/facts.ts";
import { field, fields, type Syntax } from "../../../code/syntax.ts";
import {
  all,
  assign,
  call,
  factAt,
  factIfAt,
  forEach,
  member,
  named,
  other,
  partOfType,
  partsOf,
  type Rules,
  returned,
  self,
  shortFunction,
  spanOf,
  textOf,
} from "../../fact-forms.ts";
import { addImport, globalOf, ownName, type Scope, typeOf } from "./names.ts";

type Members = ClassForm["members"];

const annotationsOf = (node: Syntax): string => partOfType(node, "modifiers")?.text ?? "";

function parametersOf(list: Syntax | undefined, scope: Scope): Parameter[] {
  return (list?.type === "identifier" ? [list] : partsOf(list)).map((node): Parameter => {
    if (node.type === "identifier") return { name: node.text };
    if (node.type === "spread_parameter") return { name: textOf(partsOf(node).at(-1), "name"), rest: "list" };
    if (textOf(node, "type").endsWith("Builder")) scope.builders.add(textOf(node, "name"));
    return { name: textOf(node, "name"), type: typeOf(field(node, "type"), scope) };
  });
}

function functionOf(node: Syntax, outer: Scope): FactOf<"function"> {
  const scope = { ...outer, builders: new Set(outer.builders) };
  const parameters = parametersOf(field(node, "parameters"), scope);
  const [body, type] = [factAt(node, "body", scope), field(node, "type")];
  const isExpression = node.type === "lambda_expression" && field(node, "body")?.type !== "block";
  return {
    kind: "function",
    name: textOf(node, "name") || undefined,
    parameters,
    returns: type ? typeOf(type, scope) : undefined,
    body: [isExpression ? returned(body) : body],
    role: node.type === "constructor_declaration" ? "constructor" : undefined,
    decorators: all(partOfType(node, "modifiers"), scope),
    ...spanOf(node),
  };
}

/** The getter and the setter that Lombok or a record writes for a field. */
function accessorsOf(name: string, node: Syntax, getter: string): Members {
  const span = spanOf(node);
  const own = (): Fact => member(self(span), name, span);
  const setter = getter.replace(/^get/, "set");
  return [
    { name: getter, value: shortFunction(span, [], returned(own()), getter) },
    { name: setter, value: shortFunction(span, [{ name }], assign(own(), named(span, name)), setter) },
  ];
}

function fieldsOf(node: Syntax, scope: Scope, marks: string): Members {
  return fields(node, "declarator").flatMap((declarator) => {
    const name = textOf(declarator, "name");
    // Spring fills such a field from the environment or from a properties file.
    const setting = /@(?:Value|ConfigProperty)\([^)"]*"(?:\$\{)?([\w.-]+)/.exec(annotationsOf(node))?.[1];
    const value: Fact | undefined = setting
      ? { kind: "environment", name: setting, ...spanOf(node) }
      : factIfAt(declarator, "value", scope);
    const generated = /@(lombok\.)?(Data|Getter|Value)\b(?!\(")/.test(marks + annotationsOf(node));
    const accessors = generated
      ? accessorsOf(name, node, `get${name.charAt(0).toUpperCase()}${name.slice(1)}`)
      : [];
    return [{ name, value, type: typeOf(field(node, "type"), scope) }, ...accessors];
  });
}

function classOf(node: Syntax, outer: Scope): Fact {
  const name = textOf(node, "name");
  const qualified = ownName(name, outer);
  const scope = { ...outer, nesting: [qualified, ...outer.nesting] };
  const members: Members = parametersOf(field(node, "parameters"), scope).map(({ name, type }) => ({
    name,
    type,
  }));
  const body: Fact[] = [];
  const parts = partsOf(field(node, "body")).flatMap((part) =>
    part.type === "enum_body_declarations" ? partsOf(part) : part,
  );
  for (const part of parts) {
    if (/^(field|constant)_declaration$/.test(part.type))
      members.push(...fieldsOf(part, scope, annotationsOf(node)));
    else if (/^(method|constructor)_declaration$/.test(part.type))
      members.push({ name: textOf(part, "name"), value: functionOf(part, scope) });
    else body.push(scope.read(part, scope));
  }
  const bases = partsOf(node)
    .filter((part) => /^(superclass|super_interfaces|extends_interfaces)$/.test(part.type))
    .flatMap((clause) => partsOf(partOfType(clause, "type_list") ?? clause))
    .map((base) => globalOf(base.text.replace(/<.*/s, ""), spanOf(base), outer));
  return { kind: "class", name, qualified, bases, members, body, ...spanOf(node) };
}

export const definitionRules: Rules<Scope> = {
  ...forEach("class_declaration interface_declaration enum_declaration record_declaration", classOf),
  ...forEach("lambda_expression method_declaration", functionOf),
  annotation: (node, scope) =>
    call(spanOf(node), factAt(node, "name", scope), all(field(node, "arguments"), scope)),
  element_value_pair: (node, scope) => factAt(node, "value", scope),
  package_declaration(node, scope) {
    scope.names.package = partsOf(node).at(-1)?.text ?? "";
    return other(spanOf(node), []);
  },
  import_declaration(node, scope) {
    addImport(node, scope);
    return other(spanOf(node), []);
  },
};
