import type { DefinitionKind, Recorder, SymbolReader } from "../../code/index/symbols.ts";
import { childOfType, children, descendants, field, type Syntax } from "../../code/syntax.ts";

const LOADER = /^(?:importlib\.)?import_module$|^__import__$/;
const isPublic = (name: string): boolean => !name.startsWith("_") || name.endsWith("__");

function stringOf(node: Syntax | undefined, out: Recorder): string | undefined {
  return node?.type === "string" && !childOfType(node, "interpolation")
    ? out.text(childOfType(node, "string_content"))
    : undefined;
}

function declare(node: Syntax, kind: DefinitionKind, out: Recorder): void {
  const name = field(node, "name");
  const body = field(node, "body");
  const outer = node.parent?.type === "decorated_definition" ? node.parent : node;
  out.define(node, name, kind, {
    outer,
    exported: !out.isLocal() && isPublic(out.text(name)),
    body: childOfType(node, "comment") ?? body,
    doc: stringOf(body?.first?.first, out),
  });
}

function importedNames(node: Syntax, out: Recorder): { name: string; alias: string }[] {
  return children(node)
    .filter((each) => each.field === "name")
    .map((each) => ({ name: out.text(field(each, "name") ?? each), alias: out.text(field(each, "alias")) }));
}

export const symbols: SymbolReader = {
  names: ["identifier"],
  members: { attribute: ["object", "attribute"] },
  calls: { call: "function", decorator: "" },
  functions: ["function_definition", "lambda"],
  self: ["self", "cls", "super()"],
  submodules: true,
  rules: {
    // Read from the outside, so that a decorator is inside the definition that it changes.
    decorated_definition: (node, out) => node.last && definition(node.last, out),
    function_definition: undecorated,
    class_definition: undecorated,
    assignment(node, out) {
      const left = field(node, "left");
      if (out.isLocal() || !left || left.type === "attribute" || left.type === "subscript") return;
      const kind = out.enclosingKind() === "class" ? "field" : "variable";
      for (const name of descendants(left, "identifier")) {
        out.define(node, name, kind, {
          outer: node.parent,
          exported: isPublic(out.text(name)),
          body: field(node, "right"),
        });
      }
    },
    keyword_argument: (node, out) => out.skip(node.first),
    import_statement(node, out) {
      out.onlyLinks(node);
      for (const { name, alias } of importedNames(node, out)) {
        out.addImport(node, name, [{ imported: "*", local: alias || name }]);
      }
    },
    import_from_statement(node, out) {
      const module = field(node, "module_name");
      const names = importedNames(node, out).map(({ name, alias }) => ({
        imported: name,
        local: alias || name,
      }));
      out.onlyLinks(node);
      out.skip(module);
      out.addImport(
        node,
        out.text(module).replace(/\s/g, ""),
        names.length > 0 ? names : [{ imported: "*", local: "*" }],
      );
    },
    call(node, out) {
      const argument = node.last?.first;
      if (argument?.type === "string" && LOADER.test(out.text(node.first))) {
        out.addImport(node, stringOf(argument, out) ?? "", []);
      }
    },
  },
};

function undecorated(node: Syntax, out: Recorder): void {
  if (node.parent?.type !== "decorated_definition") definition(node, out);
}

function definition(node: Syntax, out: Recorder): void {
  if (node.type === "class_definition") declare(node, "class", out);
  else declare(node, out.enclosingKind() === "class" ? "method" : "function", out);
}
