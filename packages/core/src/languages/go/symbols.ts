import type { DefinitionKind, Recorder, SymbolReader } from "../../code/index/symbols.ts";
import { children, descendants, field, type Syntax } from "../../code/syntax.ts";

function declare(node: Syntax, kind: DefinitionKind, out: Recorder, body?: Syntax, qualifier?: string): void {
  // The comment of a lone spec stands above its `type`, `var` or `const`.
  const outer =
    node.parent?.line === node.line && node.parent.type.endsWith("_declaration") ? node.parent : node;
  for (const name of children(node).filter((each) => each.field === "name" && out.text(each) !== "_")) {
    out.define(node, name, kind, { outer, body, qualifier, exported: /^\p{Lu}/u.test(out.text(name)) });
  }
}

function value(node: Syntax, out: Recorder): void {
  if (!out.isLocal()) declare(node, "variable", out, field(node, "value"));
}

/** The usual name of the package at an import path: `shop` for github.com/shop/shop-go/v2. */
function packageName(path: string): string {
  const last = path.replace(/[/.]v\d+$/, "").replace(/^.*\//, "");
  return last.replace(/^go-|[-.]go$/, "").replaceAll("-", "");
}

export const symbols: SymbolReader = {
  names: ["identifier", "type_identifier", "field_identifier", "package_identifier"],
  members: { selector_expression: ["operand", "field"], qualified_type: ["package", "name"] },
  calls: { call_expression: "function" },
  functions: ["function_declaration", "method_declaration", "func_literal"],
  self: [],
  rules: {
    package_clause(node, out) {
      out.setNamespace(".");
      out.skip(node.first);
    },
    function_declaration: (node, out) => declare(node, "function", out),
    method_declaration(node, out) {
      const [type] = descendants(field(node, "receiver"), "type_identifier");
      declare(node, "method", out, undefined, out.text(type));
    },
    method_elem: (node, out) => declare(node, "method", out),
    field_declaration(node, out) {
      if (out.enclosingKind() === "class") declare(node, "field", out, field(node, "tag"));
    },
    type_spec(node, out) {
      const type = field(node, "type");
      if (type?.type === "struct_type") declare(node, "class", out, type.first);
      else if (type?.type === "interface_type") declare(node, "interface", out, type.first);
      else declare(node, "type", out);
    },
    type_alias: (node, out) => declare(node, "type", out),
    var_spec: value,
    const_spec: value,
    import_spec(node, out) {
      const path = out.text(field(node, "path")).slice(1, -1);
      const local = out.text(field(node, "name")) || packageName(path);
      out.onlyLinks(node);
      out.addImport(node, path, local === "_" ? [] : [{ imported: "*", local: local === "." ? "*" : local }]);
    },
  },
};
