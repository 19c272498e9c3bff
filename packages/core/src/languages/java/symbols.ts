import type { DefinitionKind, Recorder, SymbolReader } from "../../code/index/symbols.ts";
import { childOfType, children, field, type Syntax } from "../../code/syntax.ts";

const isVisible = (node: Syntax | undefined, out: Recorder): boolean =>
  !/\bprivate\b/.test(out.text(childOfType(node, "modifiers")));

function declaration(kind: DefinitionKind): SymbolReader["rules"][string] {
  return (node, out) => out.define(node, field(node, "name"), kind, { exported: isVisible(node, out) });
}

function fields(node: Syntax, out: Recorder): void {
  for (const each of children(node).filter(({ type }) => type === "variable_declarator")) {
    out.define(node, each.first, "field", { exported: isVisible(node, out), body: field(each, "value") });
  }
}

const pathIn = (node: Syntax | undefined): Syntax | undefined =>
  childOfType(node, "scoped_identifier") ?? childOfType(node, "identifier");

export const symbols: SymbolReader = {
  names: ["identifier", "type_identifier"],
  members: {
    method_invocation: ["object", "name"],
    field_access: ["object", "field"],
    method_reference: ["", ""],
    scoped_type_identifier: ["", ""],
  },
  calls: { method_invocation: "name", object_creation_expression: "type", method_reference: "" },
  functions: ["method_declaration", "constructor_declaration", "lambda_expression"],
  self: ["this", "super"],
  implicitSelf: true,
  rules: {
    program: (node, out) =>
      out.setNamespace(out.text(pathIn(childOfType(node, "package_declaration"))) || "."),
    package_declaration: (node, out) => out.skip(pathIn(node)),
    class_declaration: declaration("class"),
    record_declaration: declaration("class"),
    interface_declaration: declaration("interface"),
    annotation_type_declaration: declaration("interface"),
    enum_declaration: declaration("enum"),
    enum_constant: declaration("field"),
    method_declaration: declaration("method"),
    // Not under the class's own name, which would hide the class from its methods.
    constructor_declaration: (node, out) =>
      out.define(node, field(node, "name"), "method", {
        exported: isVisible(node, out),
        name: "constructor",
      }),
    field_declaration: fields,
    constant_declaration: fields,
    import_declaration(node, out) {
      const path = pathIn(node);
      const imported = out.text(field(path, "name") ?? path);
      out.onlyLinks(node);
      if (childOfType(node, "asterisk")) {
        out.skip(path);
        out.addImport(node, `${out.text(path)}.*`, [{ imported: "*", local: "*" }]);
      } else {
        out.skip(field(path, "scope"));
        out.addImport(node, out.text(path), [{ imported, local: imported }]);
      }
    },
    // A class written in full needs no import.
    scoped_type_identifier(node, out) {
      const imported = out.text(node.last);
      if (!/^[a-z][\w.]*\.[A-Z]\w*$/.test(out.text(node)) || node.parent?.type === node.type) return;
      out.skip(node.first);
      out.skip(node.last);
      out.addImport(node, out.text(node), [{ imported, local: imported }]);
      out.addReference(node, imported);
    },
  },
};
