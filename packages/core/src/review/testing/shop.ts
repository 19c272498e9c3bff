import type { Patch } from "./reviews.ts";

export function nodeTest(imports: string, body: string): string {
  return `import assert from "node:assert";\nimport { test } from "node:test";\n${imports}\n\n${body}\n`;
}

/** A red repository with no dependencies: two reads of moved fields, and a failure that has nothing to do with them. */
export const shop: Record<string, string> = {
  "package.json": JSON.stringify({ type: "module", scripts: { test: "node --test" } }),
  "src/period.js": `/** @param {{ items: { end: number, start: number }[] }} subscription */
export function renewal(subscription) {
  return subscription.end * 1000;
}

/** @param {{ items: { end: number, start: number }[] }} subscription */
export function started(subscription) {
  return subscription.start * 1000;
}
`,
  "src/money.js": `/** @param {{ amount: number, fee: number }} charge */
export function net(charge) {
  return charge.amount - charge.fee;
}
`,
  "test/period.test.js": nodeTest(
    'import { renewal, started } from "../src/period.js";',
    `const subscription = { items: [{ start: 1, end: 2 }] };

test("renews at the end", () => {
  assert.equal(renewal(subscription), 2000);
});

test("starts at the start", () => {
  assert.equal(started(subscription), 1000);
});`,
  ),
  "test/money.test.js": nodeTest(
    'import { net } from "../src/money.js";',
    `test("takes the fee off", () => {
  assert.equal(net({ amount: 10, fee: 3 }), 7);
});

test("rounds to cents", () => {
  assert.equal(net({ amount: 0.3, fee: 0.1 }), 0.2);
});`,
  ),
};

export const rightEnd: Patch = { "src/period.js": ["subscription.end", "subscription.items[0].end"] };
export const rightStart: Patch = { "src/period.js": ["subscription.start", "subscription.items[0].start"] };
export const wrongNet: Patch = {
  "src/money.js": ["charge.amount - charge.fee", "charge.amount + charge.fee"],
};

export const checkedJs = JSON.stringify({
  compilerOptions: { checkJs: true, strict: true, module: "nodenext", types: [], lib: ["es5"] },
  include: ["src"],
});
