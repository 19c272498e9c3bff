import type { ClassForm, Fact, FactOf, Parameter, TypeFact } from "../../../code/flow/facts/facts.ts";
import { field, fields, type Syntax } from "../../../code/syntax.ts";
import {
  all,
  assign,
  block,
  factAt,
  forEach,
  named,
  other,
  partOfType,
  partsOf,
  type Rules,
  spanOf,
  textOf,
} from "../../fact-forms.ts";

export type Scope = {
  read(node: Syntax | undefined, scope: Scope): Fact;
  /** Import paths by the name they go under here. A variable of that name hides one until its block ends. */
  packages: Map<string, string>;
  /** Variables that a loop steps with `Next()`. */
  iterators: Set<string>;
  /** The names of the function's results, which a bare `return` hands back. */
  results: string[];
};

export const innerScope = (scope: Scope): Scope => ({ ...scope, packages: new Map(scope.packages) });

const SCALAR = /^(string|bool|byte|rune|error|u?int\d*|float\d+)$/;

export function typeOf(node: Syntax | undefined, scope: Scope): TypeFact {
  if (!node) return { kind: "any" };
  switch (node.type) {
    case "pointer_type":
    case "parenthesized_type":
    case "generic_type":
    case "type_elem":
      return typeOf(partsOf(node)[0], scope);
    case "slice_type":
    case "array_type":
    case "map_type":
    case "channel_type": {
      const of = typeOf(partsOf(node).at(-1), scope);
      return of.kind === "any" || partsOf(node).at(-1)?.text === "byte"
        ? { kind: "any" }
        : { kind: "list", of };
    }
    case "qualified_type": {
      const module = scope.packages.get(textOf(node, "package")) ?? textOf(node, "package");
      if (module === "encoding/json") return { kind: "any" };
      return { kind: "named", name: { kind: "import", module, name: textOf(node, "name"), ...spanOf(node) } };
    }
    case "type_identifier":
      if (node.text === "any") return { kind: "any" };
      return SCALAR.test(node.text)
        ? { kind: "scalar" }
        : { kind: "named", name: named(spanOf(node), node.text) };
    case "function_type":
      return { kind: "function", returns: typeOf(field(node, "result"), scope) };
    case "parameter_list": {
      const of = parametersOf(node, scope).map((result): TypeFact => result.type ?? { kind: "any" });
      return of.length === 1 && of[0] ? of[0] : { kind: "tuple", of };
    }
    default:
      return { kind: "any" };
  }
}

function parametersOf(list: Syntax | undefined, scope: Scope): Parameter[] {
  return partsOf(list).flatMap((node) => {
    const names = fields(node, "name")
      .filter((name) => name.named)
      .map((name) => name.text);
    return (names.length > 0 ? names : ["_"]).map((name): Parameter => {
      const type = typeOf(field(node, "type"), scope);
      return node.type.startsWith("variadic")
        ? { name, rest: "list", type: { kind: "list", of: type } }
        : { name, type };
    });
  });
}

function functionOf(node: Syntax, outer: Scope): FactOf<"function"> {
  const result = field(node, "result");
  const parameters = parametersOf(field(node, "parameters"), outer);
  const results =
    result?.type === "parameter_list" ? parametersOf(result, outer).filter(({ name }) => name !== "_") : [];
  const receiver = partsOf(field(node, "receiver"))[0];
  const scope = {
    ...innerScope(outer),
    iterators: new Set(outer.iterators),
    results: results.map(({ name }) => name),
  };
  for (const name of [...parameters.map((one) => one.name), ...scope.results, textOf(receiver, "name")])
    scope.packages.delete(name);
  const declared = results.map(({ name, type }) =>
    assign(named(spanOf(node), name), undefined, { type, declares: "function" }),
  );
  return {
    kind: "function",
    name: textOf(node, "name") || undefined,
    parameters,
    returns: result ? typeOf(result, outer) : undefined,
    body: [...declared, factAt(node, "body", scope)],
    receiver: textOf(receiver, "name") || undefined,
    owner: /\w+/.exec(textOf(receiver, "type"))?.[0],
    ...spanOf(node),
  };
}

function declaredType(spec: Syntax, scope: Scope): Fact {
  const [name, type, span] = [textOf(spec, "name"), field(spec, "type"), spanOf(spec)];
  const form: ClassForm = { name, bases: [], members: [] };
  for (const part of partsOf(type?.type === "struct_type" ? partsOf(type)[0] : type)) {
    const [names, written] = [fields(part, "name").filter((one) => one.named), field(part, "type") ?? part];
    const embedded = names.length === 0 ? typeOf(written, scope) : undefined;
    if (embedded?.kind === "named") {
      form.bases.push(embedded.name);
      form.members.push({ name: written.text.split(/[.*]/).at(-1) ?? "", type: typeOf(written, scope) });
    }
    for (const { text } of names) {
      form.members.push(
        part.type === "method_elem"
          ? { name: text, value: functionOf(part, scope) }
          : { name: text, type: typeOf(written, scope) },
      );
    }
  }
  const isClass = type?.type === "struct_type" || type?.type === "interface_type";
  const value: Fact = isClass
    ? { kind: "class", ...form, ...span }
    : { kind: "type", type: typeOf(type, scope), ...span };
  return assign(named(span, name), value, { declares: "function" });
}

/** By convention a package is named for its path's last part, less a major version and `go-` or `-go`. */
function packageName(path: string): string {
  const last =
    path
      .replace(/[/.]v\d+$/, "")
      .split("/")
      .at(-1) ?? path;
  return last.replace(/^go-|[-.]go$/g, "").replaceAll("-", "");
}

export const definitionRules: Rules<Scope> = {
  ...forEach("method_declaration func_literal", functionOf),
  ...forEach("type_spec type_alias", declaredType),
  ...forEach<Scope>(
    "type_declaration import_declaration import_spec_list var_declaration var_spec_list const_declaration",
    (node, scope) => block(spanOf(node), all(node, scope)),
  ),
  function_declaration: (node, scope) =>
    assign(named(spanOf(node), textOf(node, "name")), functionOf(node, scope), { declares: "function" }),
  package_clause: (node) => other(spanOf(node), []),
  import_spec(node, scope) {
    const module = textOf(node, "path").slice(1, -1);
    if (partOfType(node, "dot")) return { kind: "import-all", module, ...spanOf(node) };
    scope.packages.set(textOf(node, "name") || packageName(module), module);
    return { kind: "import", module, ...spanOf(node) };
  },
};
