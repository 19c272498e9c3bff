import { expect, test } from "vitest";
import { dedent, rewriteMarked } from "../testing/marked.ts";

const code =
  "if (s.«current_period_end» && s.«current_period_start» && i.«subscription») use(l.«price»?.id);";

test.each([
  [
    "joins the items that are there, and leaves the assertion",
    `
    const sub = {
      «fixture:current_period_end»: now + 30,
      items: {
        data: [{ price: { id: "a" } }],
      },
    };
    expect(row).toEqual({ «fixture:current_period_start»: 1 });
    `,
    `
    const sub = {
      items: {
        data: [{ price: { id: "a" }, current_period_end: now + 30 }],
      },
    };
    expect(row).toEqual({ current_period_start: 1 });
    `,
  ],
  [
    "makes the items once for two fields",
    "const sub = { «fixture:current_period_start»: 1, «fixture:current_period_end»: 2, id };",
    "const sub = { items: { data: [{ current_period_start: 1, current_period_end: 2 }] }, id };",
  ],
  [
    "makes a null parent",
    "const invoice = { «fixture:subscription»: null };",
    "const invoice = { parent: null };",
  ],
  [
    "maps an object's children",
    'const line = { «fixture:price»: { id: "a", product: "b" } };',
    'const line = { pricing: { price_details: { price: "a", product: "b" } } };',
  ],
  [
    "keeps the old key where the test reads it",
    "const sub = { «fixture:current_period_end»: 2 };\nexpect(end).toBe(sub.current_period_end);",
    "const sub = { current_period_end: 2, items: { data: [{ current_period_end: 2 }] } };\nexpect(end).toBe(sub.current_period_end);",
  ],
  [
    "does not replace items that a spread brings",
    "const sub = { ...base, «fixture:current_period_end»: 2 };",
    "const sub = { ...base, current_period_end: 2 };",
  ],
])("a fixture %s", async (_, before, expected) => {
  const { after } = await rewriteMarked({ "a.ts": code, "a.test.ts": before });
  expect(after["a.test.ts"]).toBe(dedent(expected));
});

test("a fixture stays while any code reads the old shape", async () => {
  const { after, sites } = await rewriteMarked({
    "a.ts": "if (a.«current_period_end») b.«current_period_end» = 1;",
    "a.test.ts": "const sub = { «fixture:current_period_end»: 2 };",
  });
  expect(after["a.test.ts"]).toBe("const sub = { current_period_end: 2 };");
  expect(sites.at(-1)?.reason).toMatch(/still reads the old shape/);
});
