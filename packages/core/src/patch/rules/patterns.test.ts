import { describe } from "vitest";
import { table } from "../testing/marked.ts";

const NEW = "invoice.parent?.subscription_details?.subscription";

describe("destructuring", () => {
  table("billing.ts", [
    [
      "the moved field gets its own declaration",
      "const { id, «destructure:subscription»: sub, status } = invoice;\nconst { subscription } = row;",
      `const { id, status } = invoice;\nconst sub = ${NEW} ?? null;\nconst { subscription } = row;`,
    ],
    [
      "a lone field of a call's result",
      "const { «destructure:subscription» } = await load();",
      "const subscription = (await load()).parent?.subscription_details?.subscription ?? null;",
    ],
    [
      "a call's result is named, so that it is made once",
      "const { id, «destructure:subscription» } = await load();",
      `const invoice = await load();\nconst { id } = invoice;\nconst subscription = ${NEW} ?? null;`,
    ],
    [
      "a renamed shorthand",
      "list.map(({ «destructure:features» }) => features);",
      "list.map(({ marketing_features: features }) => features);",
    ],
    ["a rest element", "const { «destructure:subscription», ...rest } = invoice;", /rest element/],
    ["a default", "const { «destructure:subscription» = 1 } = invoice;", /default/],
    [
      "a default for a field that was never null",
      "const { «destructure:current_period_end»: end = 0 } = sub;",
      "const end = sub.items.data[0]?.current_period_end ?? 0;",
    ],
    [
      "a parameter gets a name",
      "list.map(({ id, «destructure:subscription» }) => ({ id, subscription }));",
      `list.map((invoice) => {\n  const { id } = invoice;\n  const subscription = ${NEW} ?? null;\n  return { id, subscription };\n});`,
    ],
    [
      "so does a loop's variable, and what is assigned again is no constant",
      "for (let { «destructure:subscription»: id } of all) {\n  id ??= other;\n}",
      `for (let invoice of all) {\n  let id = ${NEW} ?? null;\n  id ??= other;\n}`,
    ],
    [
      "a parameter that a default may use",
      "function f({ «destructure:subscription» }, id = subscription) {}",
      /no name here/,
    ],
  ]);
});
