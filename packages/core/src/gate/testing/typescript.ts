import { expect, test } from "vitest";
import { expectSites, type Files } from "./gated.ts";

export const CLIENT = `import Stripe from "stripe";\nconst stripe = new Stripe(key);\n`;

/** The repository around a table's row: one text is `billing.ts`, below a client, and `lib/stripe.ts` exports another. */
export function repository(row: string | Files): Files {
  return {
    "package.json": `{ "dependencies": { "stripe": "18.0.0" } }`,
    "lib/stripe.ts": `import Stripe from "stripe";\nexport const stripe = new Stripe(key);\n`,
    ...(typeof row === "string" ? { "billing.ts": CLIENT + row } : row),
  };
}

/** One test for each row: its sites are the marked names, and no others. */
export function sitesTable(rows: Record<string, string | Files>): void {
  test.for(Object.entries(rows))("%s", async ([, row]) => {
    expect((await expectSites(repository(row))).gaps).toEqual([]);
  });
}
