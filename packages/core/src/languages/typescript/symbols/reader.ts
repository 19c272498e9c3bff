import type { DefinitionKind, Recorder, SymbolReader } from "../../../code/index/symbols.ts";
import { childOfType, children, descendants, field, type Syntax } from "../../../code/syntax.ts";
import { abridge } from "./abridge.ts";
import { importRules, isLoadedModule } from "./imports.ts";

const FUNCTION_VALUES = ["arrow_function", "function_expression", "generator_function"];
const COMMON_JS = /^(?:module\.)?exports\.([\w$]+)$/;
const PROTOTYPE = /^([\w$]+)\.prototype\.[\w$]+$/;

function statementOf(node: Syntax): Syntax {
  let outer = node;
  while (outer.parent?.type === "export_statement" || outer.parent?.type === "ambient_declaration")
    outer = outer.parent;
  return outer;
}

function declaration(kind: DefinitionKind): SymbolReader["rules"][string] {
  return (node, out) => {
    const outer = statementOf(node);
    const name = field(node, "name");
    if (name?.type !== "string")
      out.define(node, name, kind, { outer, exported: outer.type === "export_statement" });
  };
}

function kindOf(value: Syntax | undefined, plain: DefinitionKind, callable: DefinitionKind): DefinitionKind {
  if (value?.type === "class") return "class";
  return value && FUNCTION_VALUES.includes(value.type) ? callable : plain;
}

/** A signature shows a function's parameters and a call's callee, but no data. */
function bodyOf(value: Syntax | undefined): Syntax | undefined {
  return field(value, "body") ?? childOfType(value, "arguments") ?? value;
}

function member(node: Syntax, out: Recorder): void {
  const name = field(node, "name") ?? field(node, "property");
  if (name?.type === "computed_property_name") return;
  const holder = node.parent?.type;
  if (holder === "object" && (out.isLocal() || !out.enclosingKind())) return;
  if (holder === "object_type" && node.parent?.parent?.type !== "type_alias_declaration") {
    out.skip(name);
    return;
  }
  const value = field(node, "value");
  const kind = node.type.includes("method") ? "method" : kindOf(value, "field", "method");
  const hidden =
    name?.type === "private_property_identifier" ||
    out.text(childOfType(node, "accessibility_modifier")) === "private";
  out.define(node, name, kind, { exported: !hidden, body: bodyOf(value) });
}

function variable(node: Syntax, out: Recorder): void {
  const name = node.first;
  const value = field(node, "value");
  const kind = kindOf(value, "variable", "function");
  if (!name || !node.parent) return;
  if (isLoadedModule(value, out)) {
    out.onlyLinks(name);
    return;
  }
  if (kind === "variable" && out.isLocal()) return;
  const outer = statementOf(node.parent);
  const atTop =
    outer.parent?.type === "program" || outer.parent?.type === "ERROR" || out.enclosingKind() === "module";
  if (kind === "variable" && !atTop) return;
  const details = { outer, exported: outer.type === "export_statement", body: bodyOf(value) };
  for (const each of descendants(name, "identifier", "shorthand_property_identifier_pattern")) {
    if (each.field !== "right") out.define(node, each, kind, details);
  }
}

/** CommonJS exports, and methods set on a prototype. */
function assignment(node: Syntax, out: Recorder): void {
  const value = field(node, "right");
  if (out.isLocal() || node.first?.type !== "member_expression" || !value) return;
  const target = out.text(node.first);
  const property = field(node.first, "property");
  const details = { outer: node.parent, exported: true, body: bodyOf(value) };
  const exported = target === "module.exports" ? "default" : COMMON_JS.exec(target)?.[1];
  const qualifier = PROTOTYPE.exec(target)?.[1];
  if (qualifier) out.define(node, property, kindOf(value, "field", "method"), { ...details, qualifier });
  if (!exported || (exported === "default" && isLoadedModule(value, out))) return;
  if (value.type === "identifier") {
    out.addExport(exported, out.text(value));
    out.onlyLinks(node);
  } else if (exported === "default" && value.type === "object") {
    for (const each of children(value)) {
      const local = each.type === "pair" ? field(each, "value") : each;
      if (local?.type.endsWith("identifier")) out.addExport(out.text(each.first ?? each), out.text(local));
    }
    if (children(value).every((each) => (field(each, "value") ?? each).type.endsWith("identifier")))
      out.onlyLinks(node);
  } else out.define(node, property, kindOf(value, "variable", "function"), { ...details, name: exported });
}

function inCommonJsExports(node: Syntax, out: Recorder): boolean {
  const holder = node.parent?.parent;
  return holder?.type === "assignment_expression" && out.text(holder.first) === "module.exports";
}

export const symbols: SymbolReader = {
  names: [
    "identifier",
    "type_identifier",
    "property_identifier",
    "private_property_identifier",
    "shorthand_property_identifier",
    "shorthand_property_identifier_pattern",
  ],
  members: {
    member_expression: ["object", "property"],
    nested_type_identifier: ["module", "name"],
    nested_identifier: ["object", "property"],
  },
  keys: ["property_identifier"],
  calls: {
    call_expression: "function",
    new_expression: "constructor",
    jsx_opening_element: "name",
    jsx_self_closing_element: "name",
  },
  functions: [
    ...FUNCTION_VALUES,
    "function_declaration",
    "generator_function_declaration",
    "method_definition",
  ],
  self: ["this", "super"],
  abridge,
  rules: {
    ...importRules,
    function_declaration: declaration("function"),
    generator_function_declaration: declaration("function"),
    function_signature: declaration("function"),
    class_declaration: declaration("class"),
    abstract_class_declaration: declaration("class"),
    interface_declaration: declaration("interface"),
    type_alias_declaration: declaration("type"),
    enum_declaration: declaration("enum"),
    internal_module: declaration("module"),
    module: declaration("module"),
    method_definition(node, out) {
      if (inCommonJsExports(node, out)) out.define(node, field(node, "name"), "function", { exported: true });
      else member(node, out);
    },
    method_signature: member,
    abstract_method_signature: member,
    public_field_definition: member,
    field_definition: member,
    property_signature: member,
    variable_declarator: variable,
    assignment_expression: assignment,
    pair(node, out) {
      const { first: key, last: value } = node;
      if (out.isLocal() || key?.type !== "property_identifier" || !value) return;
      const details = { exported: true, body: bodyOf(value) };
      if (inCommonJsExports(node, out)) {
        if (value.type !== "identifier")
          out.define(node, key, kindOf(value, "variable", "function"), details);
      } else if (FUNCTION_VALUES.includes(value.type) && out.enclosingKind())
        out.define(node, key, "method", details);
    },
    jsx_closing_element: (node, out) => out.skip(node.first),
  },
};
