import { expect, test } from "vitest";
import { changesOf, giving, integer, list, object, ref, string, taking } from "../testing/specs.ts";

const Charge = object({ "id!": string, "amount!": integer });
const order = (fields) => giving(object({ "id!": string, ...fields }), { Charge });
const firstLoss = async (old, next) =>
  (await changesOf(old, next)).find(({ kind }) => /removed|deprecated/.test(kind));

test.for([
  ["moved into a child", { city: string }, { address: object({ city: string }) }, "address.city"],
  [
    "moved into a list",
    { period_end: integer, items: list(object({ sku: string })) },
    { items: list(object({ sku: string, period_end: integer })) },
    "items[].period_end",
  ],
  ["respelled", { total_amount: integer }, { totalAmount: integer }, "totalAmount"],
  ["singular to plural", { charge: ref("Charge") }, { charges: list(ref("Charge")) }, "charges[]"],
  [
    "named by a deprecation note",
    { total: integer, sum: integer },
    { total: { ...integer, deprecated: true, description: "Deprecated. Use `sum` instead." }, sum: integer },
    "sum",
  ],
])("a field that is %s has a replacement, with its signal", async ([, old, next, path]) => {
  const change = await firstLoss(order(old), order(next));
  expect(change.replacement.replace(/\[\]$/, "")).toBe(`Order.${path}`.replace(/\[\]$/, ""));
  expect(change.move.signal).toMatch(/\w+ \w+/);
});

test("parameters that are regrouped", async () => {
  const change = await firstLoss(
    taking(object({ shipping_city: string, shipping_zip: string })),
    taking(object({ shipping: object({ city: string, zip: string }) })),
  );
  expect(change.move).toMatchObject({ path: [{ name: "shipping" }, { name: "city" }], yields: "same" });
});

test.for([
  ["only its type in common", { note: string }, { colour: string }],
  [
    "two equal homes",
    { city: string },
    { billing: object({ city: string }), shipping: object({ city: string }) },
  ],
  [
    "a namesake that was always there",
    { city: string, shop: object({ city: string }) },
    { shop: object({ city: string }) },
  ],
  ["a namesake of another type", { city: string }, { address: object({ city: integer }) }],
])("a field with %s drives no rewrite", async ([, old, next]) => {
  expect((await firstLoss(order(old), order(next))).move?.yields).not.toBe("same");
});
