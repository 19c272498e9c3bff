import type { DefinitionKind, Recorder, SymbolReader } from "../../code/index/symbols.ts";
import { childOfType, children, field, type Syntax } from "../../code/syntax.ts";

const REQUIRE = /^(?:require|require_relative|require_dependency|load|autoload)$/;
const ACCESSOR = /^attr_(?:reader|writer|accessor)$/;

function container(kind: DefinitionKind): SymbolReader["rules"][string] {
  return (node, out) => {
    const path = field(node, "name");
    const qualifier = out.text(field(path, "scope")).replace(/^::/, "").replaceAll("::", ".");
    const body = childOfType(node, "comment") ?? field(node, "body");
    out.define(node, field(path, "name") ?? path, kind, { exported: true, qualifier, body });
  };
}

function method(node: Syntax, out: Recorder): void {
  const body = childOfType(node, "comment") ?? field(node, "body");
  out.define(node, field(node, "name"), out.enclosingKind() ? "method" : "function", {
    exported: true,
    body,
  });
}

export const symbols: SymbolReader = {
  names: ["identifier", "constant"],
  members: { call: ["receiver", "method"], scope_resolution: ["scope", "name"] },
  calls: { call: "method" },
  functions: ["method", "singleton_method"],
  self: ["self", "self.class"],
  implicitSelf: true,
  rules: {
    program: (_, out) => out.setNamespace(""),
    class: container("class"),
    module: container("module"),
    method,
    singleton_method: method,
    assignment(node, out) {
      if (node.first?.type === "constant")
        out.define(node, node.first, "variable", { exported: true, body: node.last });
    },
    // Callbacks and `send` name methods by symbol.
    simple_symbol: (node, out) => out.addReference(node, out.text(node).slice(1)),
    call(node, out) {
      if (node.first?.field !== "method") return;
      const name = out.text(node.first);
      const given = field(node, "arguments");
      if (ACCESSOR.test(name)) {
        for (const each of children(given).filter(({ type }) => type === "simple_symbol")) {
          out.define(node, each, "field", { exported: true, name: out.text(each).slice(1) });
        }
      } else if (
        REQUIRE.test(name) &&
        given?.last?.type === "string" &&
        !childOfType(given.last, "interpolation")
      ) {
        const path = out.text(given.last.first);
        out.addImport(node, name === "require_relative" && !path.startsWith(".") ? `./${path}` : path, []);
      }
    },
  },
};
