import type { Import, Recorder, SymbolReader } from "../../../code/index/symbols.ts";
import { childOfType, children, descendants, field, type Syntax } from "../../../code/syntax.ts";

const WRAPPERS = new Set(["await_expression", "parenthesized_expression", "as_expression"]);
const LOADER = /^(?:require|require\.resolve|(?:vi|jest)\.(?:mock|doMock|importActual|requireActual))$/;

function stringOf(node: Syntax | undefined, out: Recorder): string {
  const isPlain =
    node?.type === "string" ||
    (node?.type === "template_string" && !childOfType(node, "template_substitution"));
  return isPlain ? out.text(node).slice(1, -1) : "";
}

function listed(clause: Syntax | undefined, out: Recorder): Import["names"] {
  return descendants(clause, "import_specifier", "export_specifier").map((each) => {
    const imported = out.text(field(each, "name"));
    return { imported, local: out.text(field(each, "alias")) || imported };
  });
}

/** The specifier, where the node is `require("a")` or `import("a")`. */
function loaded(call: Syntax, out: Recorder): string {
  const argument = call.last?.first;
  const callee = call.first;
  if (!argument || !callee || callee.end - callee.start > "jest.requireActual".length) return "";
  const literal = argument.type === "comment" ? argument.next : argument;
  if (literal?.type !== "string" && literal?.type !== "template_string") return "";
  return callee.type === "import" || LOADER.test(out.text(callee)) ? stringOf(literal, out) : "";
}

export function isLoadedModule(value: Syntax | undefined, out: Recorder): boolean {
  let node = value;
  while (node && (WRAPPERS.has(node.type) || node.type === "member_expression")) node = node.first;
  return node?.type === "call_expression" && loaded(node, out) !== "";
}

function namesBoundTo(call: Syntax, out: Recorder): Import["names"] {
  let node = call;
  while (node.parent && WRAPPERS.has(node.parent.type)) node = node.parent;
  let imported = "*";
  if (node.parent?.type === "member_expression") {
    node = node.parent;
    imported = out.text(field(node, "property"));
  }
  const { parent } = node;
  if (
    parent?.type === "assignment_expression" &&
    out.text(parent.first) === "module.exports" &&
    imported === "*"
  ) {
    return [
      { imported, local: "*" },
      { imported: "default", local: "default" },
    ];
  }
  const target = parent?.type === "variable_declarator" ? field(parent, "name") : undefined;
  if (target?.type === "identifier") return [{ imported, local: out.text(target) }];
  if (target?.type !== "object_pattern" || imported !== "*" || childOfType(target, "rest_pattern")) return [];
  return children(target)
    .filter(({ type }) => type !== "comment")
    .map((each) => ({
      imported: out.text(each.first ?? each),
      local: out.text(field(each, "value") ?? each.first ?? each),
    }));
}

export const importRules: SymbolReader["rules"] = {
  import_statement(node, out) {
    const required = childOfType(node, "import_require_clause");
    const clause = childOfType(node, "import_clause");
    const whole = required?.first ?? childOfType(clause, "namespace_import")?.first;
    const main = childOfType(clause, "identifier");
    out.onlyLinks(node);
    out.addImport(node, stringOf(field(required ?? node, "source"), out), [
      ...(main ? [{ imported: "default", local: out.text(main) }] : []),
      ...(whole ? [{ imported: "*", local: out.text(whole) }] : []),
      ...listed(clause, out),
    ]);
  },

  export_statement(node, out) {
    const clause = childOfType(node, "export_clause");
    // The grammar rejects `export type * from`, and leaves the string outside its field.
    const source =
      field(node, "source") ??
      (node.last?.type === "string" && node.last.field === "" ? node.last : undefined);
    const value = field(node, "value") ?? (node.first?.type === "identifier" ? node.first : undefined);
    const declaration = field(node, "declaration");
    if (source) {
      const local = out.text(childOfType(node, "namespace_export")?.first) || "*";
      out.addImport(node, stringOf(source, out), clause ? listed(clause, out) : [{ imported: "*", local }]);
    } else if (clause) {
      for (const { imported, local } of listed(clause, out)) out.addExport(local, imported);
    } else if (value?.type === "identifier") {
      out.addExport("default", out.text(value));
    } else if (value) {
      const kind = value.type === "class" ? "class" : /function/.test(value.type) ? "function" : "variable";
      const body = field(value, "body") ?? childOfType(value, "arguments") ?? value;
      out.define(node, undefined, kind, { exported: true, name: "default", body });
    } else if (declaration && /\bdefault\s+$/.test(node.text.slice(0, declaration.start - node.start))) {
      out.addExport("default", out.text(field(declaration, "name")));
    }
    if (source || clause || value?.type === "identifier") out.onlyLinks(node);
  },

  call_expression(node, out) {
    const specifier = loaded(node, out);
    if (specifier !== "") out.addImport(node, specifier, namesBoundTo(node, out));
  },
};
