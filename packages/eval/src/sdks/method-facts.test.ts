import { expect, test } from "vitest";
import { methodFacts, referenceOf } from "./method-facts.ts";
import { methodsOf } from "./sdk-methods.ts";

function history(ecosystem, releases: Record<string, Record<string, string>>) {
  const source = {
    releasesAfter: async () => Object.keys(releases),
    files: async (release, wanted) =>
      new Map(Object.entries(releases[release] ?? {}).filter(([path]) => wanted(path))),
  };
  return { releases: Object.keys(releases), methodsAt: (release) => methodsOf(ecosystem, source, release) };
}

const node = (name, verb, path) => `  ${name}: stripeMethod({ method: '${verb}', fullPath: '${path}' }),\n`;
const go = (name, verb, path) =>
  `// GET "/v1/comment"\nfunc (c Client) ${name}() { c.B.Call(http.Method${verb}, "${path}") }\n`;

test("an SDK's own names are matched by endpoint, and a lost method gets the release that dropped it", async () => {
  const kept = node("retrieve", "GET", "/v1/invoices/{invoice}");
  const lost =
    node("retrieveUpcoming", "GET", "/v1/invoices/upcoming") +
    node("del", "DELETE", "/v1/invoices/{invoice}");
  const reference = await referenceOf(
    history("npm", {
      "1.0.0": { "src/resources/Invoices.ts": kept + lost },
      "2.0.0": { "src/resources/Invoices.ts": kept },
    }),
  );
  const stays = go("Get", "Get", "/v1/invoices/%s") + go("Del", "Delete", "/v1/invoices/%s");
  const before = { "invoice/client.go": stays + go("GetNext", "Get", "/v1/invoices/upcoming") };
  const after = { "invoice/client.go": stays };

  expect(
    await methodFacts(
      history("go", { "1.0.0": before, "2.0.0": before, "2.1.0": after, "2.2.0": after }),
      reference,
    ),
  ).toEqual({
    aliases: [["invoice.GetNext", "invoices.retrieveUpcoming"]],
    removals: [
      ["invoice.Del", null],
      ["invoice.GetNext", "2.1.0"],
    ],
  });
});
