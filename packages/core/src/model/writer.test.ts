import { expect, test } from "vitest";
import { shopFiles } from "./testing/coupon-task.ts";
import { creating, editing, quoting } from "./testing/replies.ts";
import { promptOf } from "./testing/scripted-model.ts";
import { trial } from "./testing/trial.ts";

const good = quoting("src/totals.js", "+ cart.shippingCents", "+ (cart.shippingCents ?? 0)");
const diff = (text) => editing({ diff: text });
const hunk = (header) =>
  `--- a/src/totals.js\n+++ b/src/totals.js\n${header}\n export function total(cart) {\n-  return subtotal(cart) + cart.shippingCents;\n+  return subtotal(cart);\n }\n`;

test.each([
  ["no-edit", "quote", editing({})],
  ["no-edit", "quote", quoting("src/money.js", "100", "100")],
  ["no-edit", "quote", { text: " " }],
  ["no-edit", "diff", diff("")],
  ["unparseable", "quote", { text: "Here is the patch you asked for" }],
  ["unparseable", "quote", { json: { edits: "none" } }],
  ["unparseable", "quote", { ...good, stop: "max_tokens" }],
  ["unparseable", "quote", { ...good, stop: "schema_enforcement_failed" }],
  ["unparseable", "diff", diff("Change the sum.")],
  ["file-not-found", "quote", quoting("lib/totals.js", "a", "b")],
  ["path-not-allowed", "quote", creating("../outside.js", "")],
  ["path-not-allowed", "quote", creating(".github/workflows/ci.yml", "on: push\n")],
  ["path-not-allowed", "quote", quoting("test/receipt.test.js", "1300)", "1000)")],
  ["quote-not-found", "quote", quoting("src/totals.js", "cart.shipping;", "0;")],
  ["quote-not-found", "diff", diff(hunk("@@ -5,3 +5,3 @@").replace("shippingCents", "postage"))],
  ["quote-ambiguous", "quote", quoting("src/totals.js", "(cart)", "(basket)")],
  ["hunk-size-mismatch", "diff", diff(hunk("@@ -5,7 +5,7 @@"))],
  ["hunk-size-mismatch", "diff", diff(hunk("@@ -5,2 +5,2 @@"))],
  [
    "syntax-error",
    "quote",
    quoting("src/totals.js", "total(cart) {\n  return sub", "total(cart {\n  return sub"),
  ],
  ["syntax-error", "quote", quoting("package.json", '"shop",', '"shop"')],
])(
  "%s (%s format, case %#) is recorded, fed back, and ends the last attempt",
  async (malformed, editFormat, reply) => {
    const { result, requests, run } = await trial([reply, reply], {
      config: { model: { editFormat, repairAttempts: 2 } },
    });
    expect(result.outcome).toMatchObject({ outcome: "malformed", malformed });
    expect(result.attempts.map((attempt) => attempt.malformed)).toEqual([malformed, malformed]);
    expect(promptOf(requests[1], "last")).toContain(`could not be used (${malformed})`);
    expect(run.fixes).toEqual([]);
  },
);

test("a reply with one bad edit applies none, and the retry is told the nearest line", async () => {
  const edits = [
    { path: "src/money.js", quote: "toFixed(2)", replacement: "toFixed(3)" },
    { path: "src/totals.js", quote: "return subtotal(cart)+cart.shippingCents;", replacement: "return 0;" },
  ];
  const { patched, result, requests } = await trial([editing({ edits }), good]);
  expect(Object.keys(patched)).toEqual(["src/totals.js"]);
  expect(result.attempts.map((attempt) => attempt.ended)).toEqual(["malformed", "accepted"]);
  expect(promptOf(requests[1], "last")).toContain('line 6, "  return subtotal(cart) + cart.shippingCents;"');
});

test("a diff applies where its text is, whatever line it names", async () => {
  const { patched } = await trial([diff(hunk("@@ -40,3 +40,3 @@"))], {
    config: { model: { editFormat: "diff" } },
  });
  expect(patched["src/totals.js"]).toBe(shopFiles["src/totals.js"].replace(" + cart.shippingCents", ""));
});

test("more code is shown on request, up to twice the budget, and never a secret", async () => {
  const prose = (word, lines) => `${word} is described here at length\n`.repeat(lines);
  const files = {
    ...shopFiles,
    "a.md": prose("alpha", 90),
    "b.md": prose("beta", 130),
    ".env": "PIN=4711\n",
  };
  const needs = ["a.md", "b.md", ".env", "c.md"].map((path) => ({ path, part: "" }));
  const script = [editing({ needs }), editing({ needs: [{ path: "b.md", part: "3-4" }] }), good];
  const { requests, result } = await trial(script, { files, config: { model: { contextTokens: 1000 } } });
  const answer = promptOf(requests[1], "last");
  expect(answer).toContain('<file path="a.md" lines="all"');
  expect(answer).toMatch(/`b.md` does not fit[\s\S]*`.env` may hold secrets[\s\S]*`c.md` does not exist/);
  expect(promptOf(requests[2], "last")).toContain('<file path="b.md" lines="3-4 of 130"');
  expect(promptOf(requests[2])).not.toContain("4711");
  expect(result.attempts).toMatchObject([{ ended: "accepted", turns: 3 }]);
});

test("a question ends the work as needs-human", async () => {
  const { result } = await trial([editing({ question: "Is shipping taxed?" })]);
  expect(result.outcome).toEqual({ outcome: "needs-human", reason: "The model asks: Is shipping taxed?" });
});
