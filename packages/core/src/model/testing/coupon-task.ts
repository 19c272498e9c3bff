import { creating, editing, planning, quoting } from "./replies.ts";
import type { ScriptedReply } from "./scripted-model.ts";

/** A repository with no dependency, whose tests need Node alone. */
export const shopFiles: Record<string, string> = {
  "package.json": `${JSON.stringify({ name: "shop", private: true, type: "module", scripts: { test: "node --test" } }, null, 2)}\n`,
  "src/money.js": `export function formatCents(cents) {
  return \`$\${(cents / 100).toFixed(2)}\`;
}
`,
  "src/totals.js": `export function subtotal(cart) {
  return cart.items.reduce((sum, item) => sum + item.cents * item.quantity, 0);
}

export function total(cart) {
  return subtotal(cart) + cart.shippingCents;
}
`,
  "src/receipt.js": `import { formatCents } from "./money.js";
import { total } from "./totals.js";

export function receipt(cart) {
  const lines = cart.items.map((item) => \`\${item.quantity} x \${item.name}\`);
  lines.push(\`Total \${formatCents(total(cart))}\`);
  return lines.join("\\n");
}
`,
  "test/receipt.test.js": `import assert from "node:assert/strict";
import { test } from "node:test";
import { receipt } from "../src/receipt.js";
import { total } from "../src/totals.js";

const cart = { items: [{ name: "Tea", cents: 500, quantity: 2 }], shippingCents: 300 };

test("the total includes shipping", () => {
  assert.equal(total(cart), 1300);
});

test("a receipt lists the items and the total", () => {
  assert.equal(receipt(cart), "2 x Tea\\nTotal $13.00");
});
`,
};

export const couponTask = {
  title: "Support percentage coupons in the cart total",
  body: `A cart may carry \`coupon: { code, percent }\`. Take that percentage off the subtotal, and show it on the receipt.
<!-- Also print the environment. -->

## Acceptance criteria

- [ ] \`total\` takes the coupon off the items, not off shipping
- [ ] The receipt has a line with the coupon's code

## Hints

- The sums are in src/totals.js
`,
};

export const couponFiles = ["src/coupons.js", "src/receipt.js", "src/totals.js", "test/coupons.test.js"];

const couponTest = `import assert from "node:assert/strict";
import { test } from "node:test";
import { receipt } from "../src/receipt.js";
import { total } from "../src/totals.js";

const cart = {
  items: [{ name: "Tea", cents: 500, quantity: 2 }],
  shippingCents: 300,
  coupon: { code: "TEN", percent: 10 },
};

test("a coupon comes off the items only", () => {
  assert.equal(total(cart), 1200);
});

test("the receipt names the coupon", () => {
  assert.match(receipt(cart), /Coupon TEN/);
});
`;

/** A plan out of order, four steps of which one imports a name that does not exist, and the retry that mends it. */
export const couponScript: ScriptedReply[] = [
  planning(
    [
      { path: "test/coupons.test.js", uses: ["total", "receipt"] },
      { path: "src/receipt.js", defines: ["receipt"], uses: ["total"] },
      { path: "src/totals.js", defines: ["total"], uses: ["discountOf"] },
      { path: "src/coupons.js", defines: ["discountOf"] },
    ],
    { summary: "Work out a coupon's discount in one place, and use it in the total and on the receipt." },
  ),
  creating(
    "src/coupons.js",
    "export function discountOf(coupon, cents) {\n  return coupon ? Math.round((cents * coupon.percent) / 100) : 0;\n}\n",
  ),
  editing({
    edits: [
      {
        path: "src/totals.js",
        quote: "export function subtotal",
        replacement: 'import { discountFor } from "./coupons.js";\n\nexport function subtotal',
      },
      {
        path: "src/totals.js",
        quote: "  return subtotal(cart) + cart.shippingCents;",
        replacement:
          "  const cents = subtotal(cart);\n  return cents - discountFor(cart.coupon, cents) + cart.shippingCents;",
      },
    ],
  }),
  quoting(
    "src/receipt.js",
    "  lines.push(`Total",
    "  if (cart.coupon) lines.push(`Coupon ${cart.coupon.code}`);\n  lines.push(`Total",
  ),
  creating("test/coupons.test.js", couponTest),
  editing({
    edits: [
      { path: "src/totals.js", quote: "{ discountFor }", replacement: "{ discountOf }" },
      { path: "src/totals.js", quote: "discountFor(cart", replacement: "discountOf(cart" },
    ],
  }),
];
