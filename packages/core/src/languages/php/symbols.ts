import type { DefinitionKind, Recorder, SymbolReader } from "../../code/index/symbols.ts";
import { childOfType, children, descendants, field, type Syntax } from "../../code/syntax.ts";

const isPublic = (node: Syntax | undefined, out: Recorder): boolean =>
  out.text(childOfType(node, "visibility_modifier")).toLowerCase() !== "private";

function declaration(kind: DefinitionKind): SymbolReader["rules"][string] {
  return (node, out) => out.define(node, field(node, "name"), kind, { exported: isPublic(node, out) });
}

/** `require __DIR__ . '/a.php'` and `require 'a.php'` both end in the path. */
function include(node: Syntax, out: Recorder): void {
  const path = out.text(descendants(node, "string_content").at(-1));
  if (/\.\w+$/.test(path)) out.addImport(node, `./${path.replace(/^\//, "")}`, []);
}

export const symbols: SymbolReader = {
  names: ["name"],
  members: {
    member_call_expression: ["object", "name"],
    nullsafe_member_call_expression: ["object", "name"],
    member_access_expression: ["object", "name"],
    nullsafe_member_access_expression: ["object", "name"],
    scoped_call_expression: ["scope", "name"],
    class_constant_access_expression: ["", ""],
  },
  calls: {
    function_call_expression: "function",
    member_call_expression: "name",
    nullsafe_member_call_expression: "name",
    scoped_call_expression: "name",
    object_creation_expression: "",
  },
  functions: ["function_definition", "method_declaration", "anonymous_function", "arrow_function"],
  self: ["$this", "self", "static", "parent"],
  rules: {
    program: (node, out) =>
      out.setNamespace(out.text(field(childOfType(node, "namespace_definition"), "name"))),
    namespace_name: (node, out) => children(node).forEach(out.skip),
    variable_name: (node, out) => out.skip(node.first),
    class_declaration: declaration("class"),
    trait_declaration: declaration("class"),
    interface_declaration: declaration("interface"),
    enum_declaration: declaration("enum"),
    enum_case: declaration("field"),
    function_definition: declaration("function"),
    method_declaration: declaration("method"),
    property_element(node, out) {
      const details = { outer: node.parent, exported: isPublic(node.parent, out) };
      out.define(node, node.first?.first, "field", details);
    },
    const_element(node, out) {
      const details = { outer: node.parent, exported: isPublic(node.parent, out), body: node.last };
      out.define(node, node.first, out.enclosingKind() ? "field" : "variable", details);
    },
    namespace_use_declaration(node, out) {
      const prefix = out.text(childOfType(node, "namespace_name"));
      out.onlyLinks(node);
      for (const clause of descendants(node, "namespace_use_clause")) {
        const path = [prefix, out.text(clause.first)].filter(Boolean).join("\\").replace(/^\\/, "");
        const imported = path.slice(path.lastIndexOf("\\") + 1);
        out.addImport(clause, path, [{ imported, local: out.text(field(clause, "alias")) || imported }]);
      }
    },
    // A class written in full needs no `use`.
    qualified_name(node, out) {
      if (node.parent?.type === "namespace_use_clause") return;
      const imported = out.text(node.last);
      const path = out.text(node).replace(/^\\/, "");
      if (path !== imported) out.addImport(node, path, [{ imported, local: imported }]);
    },
    include_expression: include,
    include_once_expression: include,
    require_expression: include,
    require_once_expression: include,
  },
};
