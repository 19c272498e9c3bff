import { expect, test } from "vitest";
import { testRun } from "../run/testing/scratch.ts";
import { sarifOf } from "./sarif.ts";

const site = (file, fields) => ({
  ...{ file, line: 3, column: 5, start: 20, end: 24, kind: "read", origin: "response" },
  ...{ certainty: "confirmed", gate: "allowed", verdict: "left", ...fields },
});
const change = {
  ...{ id: "paid", kind: "field-removed", breaking: true, subject: "invoice.paid", target: { on: "api" } },
  ...{ description: "Gone from {id}.", replacement: "invoice.status" },
};
const sarifFor = (sites) =>
  sarifOf(testRun({ results: [{ id: "paid", group: "acme", title: "", change, sites }] }), "web/").runs[0];

test("sites come by urgency, at their place in the work tree, and one that keeps working is no alert", () => {
  const { tool, results } = sarifFor([
    site("held.ts", { gate: "held", verdict: "held" }),
    site("fine.ts", { gate: "not-needed" }),
    site("soon.ts"),
    site("app/[id]/page.ts", { brokenToday: true }),
  ]);
  const places = results.map(({ locations }) => locations[0].physicalLocation);
  expect(results.map(({ level }, index) => [level, places[index].artifactLocation.uri])).toEqual([
    ["error", "web/app/%5Bid%5D/page.ts"],
    ["warning", "web/soon.ts"],
    ["note", "web/held.ts"],
  ]);
  expect(places[0].region).toEqual({ startLine: 3, startColumn: 5, endLine: 3, endColumn: 9 });
  expect(results[0]).toMatchObject({
    ruleId: "acme/paid",
    message: { text: "Broken today. Gone from {{id}}." },
  });
  expect(tool.driver.rules).toMatchObject([
    { id: "acme/paid", help: { text: "Its replacement is invoice.status." } },
  ]);
});

test("past code scanning's limit, what is broken today is kept", () => {
  const { results } = sarifFor([...Array(25_000).fill(site("a.ts")), site("b.ts", { brokenToday: true })]);
  expect([results.length, results[0].level]).toEqual([25_000, "error"]);
});
