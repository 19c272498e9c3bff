import fc from "fast-check";
import { expect, test } from "vitest";
import { grammars, withTree } from "./parser.ts";
import { nodesOf } from "./tree-memory.ts";

const script = `import a, { b as c } from "./d"; // é😀\r\nexport default class E extends F { #g = \`\${h}\`; async *i(j = 1) { return k?.l(/m/); } }\n`;
const samples = {
  javascript: `${script}const n = <O p="q">r {s}</O>;\n`,
  typescript: `\uFEFF${script}interface T<U> { v?: W.X[] }\nexport type * from "y";\n`,
  tsx: `${script}const n = <O<P> q={r as S} />;\n`,
  python: `from . import a as b\n@c\nclass D(E):\n    """Doc."""\n    def f(self, *g):  # h\n        return [i for i in f"{g!r}" if i not in j]\n`,
  ruby: `module A\n  class B < C::D\n    def e(f:) = g&.h(:i) { |j| "#{j}" }\n    K = <<~L\n      m\n    L\n  end\nend\n`,
  php: `<p><?php\nnamespace A\\B;\nuse C\\{D, E as F};\n/** Doc. */\nfinal class G { public function h(?I $j): void { $this->k?->l("$j"); } }\n?></p>`,
  go: `package a\nimport b "c/d"\n// Doc.\nfunc (e *F[G]) H(i ...b.J) (k error) { for _, l := range i { go l.M() }; return }\n`,
  java: `package a.b;\nimport static c.D.*;\n@E record F<G>(int h) { /* i */ void j() { k.l(m -> new N<>(), O::p); } }\n`,
};

function byCursor(root, tokens) {
  const rows = [];
  const cursor = root.walk();
  const visit = (parent) => {
    do {
      const { nodeType, currentFieldName, startIndex, endIndex, startPosition, endPosition, nodeIsNamed } =
        cursor;
      if (nodeIsNamed || tokens)
        rows.push([
          nodeType,
          nodeIsNamed,
          currentFieldName ?? "",
          startIndex,
          endIndex,
          startPosition.row + 1,
          endPosition.row + 1,
          parent,
        ]);
      if (cursor.gotoFirstChild()) visit(nodeIsNamed || tokens ? rows.length - 1 : parent);
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
  };
  visit(-1);
  cursor.delete();
  return rows;
}

function byMemory(root, tokens) {
  const nodes = nodesOf(root, "", { tokens });
  return nodes.map((node) => [
    node.type,
    node.named,
    node.field,
    node.start,
    node.end,
    node.line,
    node.endLine,
    nodes.indexOf(node.parent),
  ]);
}

test.each(grammars)(
  "%s: the nodes in memory are the cursor's, in whole and in broken text",
  async (grammar) => {
    const sample = samples[grammar];
    const place = fc.nat(sample.length);
    const inserted = fc.constantFrom("", "(", "}", '"', "\n".repeat(20), " ".repeat(300), "x".repeat(200));
    await fc.assert(
      fc.asyncProperty(place, fc.nat(12), inserted, (at, cut, text) =>
        withTree(grammar, sample.slice(0, at) + text + sample.slice(at + cut), (root) => {
          for (const tokens of [false, true]) expect(byMemory(root, tokens)).toEqual(byCursor(root, tokens));
        }),
      ),
      { seed: 1, numRuns: 60, examples: [[0, 0, ""]] },
    );
  },
);

test("a tree deeper than the call stack is read", async () => {
  const nodes = await withTree("javascript", `a${" + a".repeat(50_000)}`, (root) => nodesOf(root, ""));
  expect(nodes.filter(({ type }) => type === "identifier")).toHaveLength(50_001);
});
