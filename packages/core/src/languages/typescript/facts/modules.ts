import type { Fact, Span } from "../../../code/flow/facts/facts.ts";
import { walk } from "../../../code/flow/facts/tree.ts";
import { field, type Syntax } from "../../../code/syntax.ts";
import {
  assign,
  block,
  either,
  member,
  named,
  other,
  partOfType,
  partsOf,
  scoped,
  spanOf,
  textOf,
} from "../../fact-forms.ts";
import { stringOf, usesName } from "./patterns.ts";
import { read } from "./reader.ts";

function imported(span: Span, module: string, name?: string): Fact {
  return { kind: "import", module, name, ...span };
}

function exported(name: string | undefined, value: Fact): Fact {
  return { kind: "export", name, value, start: value.start, end: value.end };
}

export function importOf(node: Syntax): Fact {
  const legacy = partOfType(node, "import_require_clause");
  const source = field(legacy ?? node, "source");
  const module = source ? stringOf(source).value : "";
  const binding = (local: Syntax | undefined, name?: string): Fact[] =>
    local
      ? [
          assign(named(spanOf(local), local.text), imported(spanOf(local), module, name), {
            declares: "block",
          }),
        ]
      : [];
  const bindings = partsOf(partOfType(node, "import_clause")).flatMap((clause) => {
    if (clause.type === "identifier") return binding(clause, "default");
    if (clause.type === "namespace_import") return binding(partsOf(clause)[0]);
    return partsOf(clause).flatMap((each) =>
      binding(field(each, "alias") ?? field(each, "name"), textOf(each, "name")),
    );
  });
  return block(spanOf(node), [...bindings, ...binding(partsOf(legacy)[0])]);
}

export function exportOf(node: Syntax): Fact {
  const span = spanOf(node);
  const source = field(node, "source");
  const module = source ? stringOf(source).value : undefined;
  const isDefault = node.children.some(({ type }) => type === "default");
  const declaration = field(node, "declaration");
  if (declaration) {
    const fact = read(declaration);
    return block(span, [
      fact,
      ...declaredBy(fact).map((name) =>
        exported(isDefault ? "default" : name, named({ ...span, start: span.end }, name)),
      ),
    ]);
  }
  const clause = partOfType(node, "export_clause");
  if (clause) {
    const each = partsOf(clause).map((specifier) => {
      const name = textOf(specifier, "name");
      const value = module === undefined ? named(span, name) : imported(span, module, name);
      return exported(textOf(specifier, "alias") || name, value);
    });
    return block(span, each);
  }
  if (module !== undefined) {
    return exported(partsOf(partOfType(node, "namespace_export"))[0]?.text, imported(span, module));
  }
  return exported(isDefault ? "default" : undefined, read(field(node, "value") ?? partsOf(node).at(-1)));
}

function declaredBy(declaration: Fact): string[] {
  const names: string[] = [];
  walk(declaration, (fact) => {
    if (fact.kind === "assign" && fact.target.kind === "name") names.push(fact.target.name);
    return fact.kind === "block" && !fact.scoped;
  });
  return names.filter((name) => !name.startsWith("#"));
}

/** `require("a")` and `import("a")`. */
export function required(callee: Syntax | undefined, [module]: Fact[], node: Syntax): Fact | undefined {
  if (module?.kind !== "string") return undefined;
  const loads = callee?.type === "import" || (callee?.type === "identifier" && callee.text === "require");
  return loads ? imported(spanOf(node), module.value) : undefined;
}

/** `module.exports = a`, `module.exports.a = a` and `exports.a = a`. */
export function exportedByAssignment(
  target: Syntax | undefined,
  value: Fact,
  node: Syntax,
): Fact | undefined {
  if (target?.type !== "member_expression") return undefined;
  const [matched, name] = /^(?:module\.exports|exports(?=\.))(?:\.([\w$]+))?$/.exec(target.text) ?? [];
  return matched ? { ...exported(name, value), ...spanOf(node) } : undefined;
}

/** CommonJS code that uses `exports` as an object reads its own module through it, and exports what it adds to it. */
export function withOwnExports(root: Syntax, statements: Fact[]): Fact[] {
  if (!usesName(root, statements, "exports")) return statements;
  const span = { start: 0, end: 0 };
  const own = assign(named(span, "exports"), imported(span, ""), { declares: "function" });
  return [own, ...statements, exported(undefined, named({ start: root.end, end: root.end }, "exports"))];
}

/** What a namespace exports is added to its name, which an earlier namespace, a function or a type may have too. */
export function namespaceOf(node: Syntax): Fact {
  const name = field(node, "name");
  const body = partsOf(field(node, "body"));
  if (name?.type !== "identifier") return scoped(node, body.map(read));
  const added = body.flatMap((statement) => {
    const fact = read(statement);
    if (statement.type !== "export_statement" || fact.kind !== "block") return fact;
    // A variable that can change is one with its member, which an assignment does not say.
    const isFixed = !/^(let|var)$/.test(field(statement, "declaration")?.first?.type ?? "");
    return fact.body.map((each) => {
      if (each.kind !== "export" || !each.name) return each;
      const value = isFixed ? each.value : either(each.value, other(each, []));
      return assign(member(named(each, name.text), each.name, each), value);
    });
  });
  return block(spanOf(node), [
    assign(named(spanOf(name), name.text), undefined, { declares: "block" }),
    scoped(node, added),
  ]);
}
