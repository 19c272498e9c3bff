import type { ClassForm, Fact, FactOf, Parameter } from "../../../code/flow/facts/facts.ts";
import { field, type Syntax } from "../../../code/syntax.ts";
import {
  all,
  assign,
  block,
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
  spanOf,
  textOf,
} from "../../fact-forms.ts";
import { addAliases, documentedTypes, dottedName, globalOf, ownName, type Scope, typeOf } from "./names.ts";

/** A comment's type is the finer one: `array` in code, `Invoice[]` above it. */
const finer = (documented: string | undefined, declared: string): string =>
  [documented, declared].filter(Boolean).join("|");

function functionOf(node: Syntax, around: Scope): FactOf<"function"> {
  const captured = partsOf(partOfType(node, "anonymous_function_use_clause")).map((one) =>
    one.text.replace("&", ""),
  );
  const scope = { ...around, outer: new Set(captured) };
  const documented = documentedTypes(node);
  const promoted: Fact[] = [];
  const parameters = partsOf(field(node, "parameters")).map((one): Parameter => {
    const [name, span] = [textOf(one, "name").replace("&", ""), spanOf(one)];
    if (one.type === "property_promotion_parameter")
      promoted.push(assign(member(self(span), name.slice(1), span), named(span, name)));
    if (one.type === "variadic_parameter") return { name, rest: "list" };
    return {
      name,
      type: typeOf(finer(documented.get(name), textOf(one, "type")), one, scope),
      initial: factIfAt(one, "default_value", scope),
    };
  });
  const [name, body] = [textOf(node, "name"), factAt(node, "body", scope)];
  return {
    kind: "function",
    name: name || undefined,
    parameters,
    returns: typeOf(finer(documented.get("return"), textOf(node, "return_type")), node, scope),
    body: [...promoted, node.type === "arrow_function" ? returned(body) : body],
    role: name === "__construct" ? "constructor" : undefined,
    decorators: all(field(node, "attributes"), scope),
    ...spanOf(node),
  };
}

function membersOf(node: Syntax, scope: Scope): ClassForm["members"] {
  if (node.type === "method_declaration")
    return [{ name: textOf(node, "name"), value: functionOf(node, scope) }];
  if (node.type === "enum_case") return [{ name: textOf(node, "name"), value: factAt(node, "value", scope) }];
  const written = finer([...documentedTypes(node).values()][0], textOf(node, "type"));
  return partsOf(node)
    .filter((part) => part.type.endsWith("_element"))
    .map((part) => {
      const [name, value] = partsOf(part);
      return {
        name: name?.text.replace("$", "") ?? "",
        value: value && scope.read(value, scope),
        type: typeOf(written, node, scope),
      };
    });
}

function classOf(node: Syntax, scope: Scope): Fact {
  const name = textOf(node, "name") || undefined;
  const body = partsOf(field(node, "body"));
  const bases = [...partsOf(node), ...body]
    .filter((part) => /^(base_clause|class_interface_clause|use_declaration)$/.test(part.type))
    .flatMap((clause) => partsOf(clause).filter((base) => base.type.endsWith("name")))
    .map((base) => globalOf(base.text, spanOf(base), scope));
  const members = body.flatMap((part) => membersOf(part, scope));
  const broken = body.filter((part) => part.type === "ERROR").map((part) => scope.read(part, scope));
  return {
    kind: "class",
    name,
    qualified: name && ownName(name, scope),
    bases,
    members,
    body: broken,
    ...spanOf(node),
  };
}

function define(name: Syntax | undefined, value: Fact, scope: Scope): Fact {
  return name
    ? assign({ kind: "global", candidates: [ownName(name.text, scope)], ...spanOf(name) }, value)
    : value;
}

export const definitionRules: Rules<Scope> = {
  ...forEach(
    "class_declaration interface_declaration trait_declaration enum_declaration anonymous_class",
    classOf,
  ),
  ...forEach("anonymous_function arrow_function", functionOf),
  function_definition: (node, scope) => define(field(node, "name"), functionOf(node, scope), scope),
  const_element: (node, scope) => define(partsOf(node)[0], scope.read(partsOf(node)[1], scope), scope),
  attribute: (node, scope) =>
    call(spanOf(node), scope.read(partsOf(node)[0], scope), all(field(node, "parameters"), scope)),
  namespace_definition(node, scope) {
    scope.names.namespace = dottedName(textOf(node, "name"));
    scope.names.aliases.clear();
    return block(spanOf(node), [factAt(node, "body", scope)]);
  },
  namespace_use_declaration(node, scope) {
    addAliases(node, scope);
    return other(spanOf(node), []);
  },
  global_declaration(node, scope) {
    for (const variable of partsOf(node)) scope.outer.add(variable.text);
    return other(spanOf(node), []);
  },
};
