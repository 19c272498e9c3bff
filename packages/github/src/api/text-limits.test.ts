import { fenced, folded } from "@driftpatch/core/report/markdown";
import { expect, test } from "vitest";
import { fitBody, fitSummary, fitTitle } from "./text-limits.ts";

test("text within the limit is untouched", () => {
  const body = "x".repeat(65_530);
  expect(fitBody(body, "More.", "<tail>")).toBe(`${body}<tail>`);
});

test("a cut closes the fence and the fold that it falls in, and keeps the tail", () => {
  const patch = "```\n</details>\n@team\n".repeat(10_000);
  const body = fitBody(folded("Patch", fenced(patch, "diff")), "More.", "<tail>");
  expect(body.length).toBeLessThanOrEqual(65_536);
  expect(body.length).toBeGreaterThan(65_400);
  expect(body).toMatch(/\n````\n\n<\/details>\n\n\*\*Cut to fit GitHub's limit\.\*\* More\.<tail>$/);
});

test("a summary is measured in bytes", () => {
  const summary = fitSummary("- 日本語のファイル\n".repeat(50_000), "More.");
  expect(Buffer.byteLength(summary)).toBeLessThanOrEqual(1024 * 1024);
  expect(summary).toMatch(/ファイル\n\n\n\*\*Cut.*More\.\n$/);
});

test("a title is not cut inside a character", () => {
  expect(fitTitle("🙂".repeat(200))).toBe(`${"🙂".repeat(127)}…`);
});
