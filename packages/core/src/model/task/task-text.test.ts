import { expect, test } from "vitest";
import { couponTask } from "../testing/coupon-task.ts";
import { parseTask } from "./task-text.ts";

test("an issue becomes a title, a description, criteria and hints", () => {
  expect(parseTask(couponTask.body, { title: couponTask.title, issue: 7 })).toEqual({
    title: couponTask.title,
    description:
      "A cart may carry `coupon: { code, percent }`. Take that percentage off the subtotal, and show it on the receipt.",
    criteria: [
      "`total` takes the coupon off the items, not off shipping",
      "The receipt has a line with the coupon's code",
    ],
    hints: ["The sums are in src/totals.js"],
    issue: 7,
  });
});

test.each([
  ["a heading", "# Round totals\n\nUse cents.\n\n## Done when\n1. It rounds\n"],
  [
    "CRLF and a byte order mark",
    "\uFEFF# Round totals\r\n\r\nUse cents.\r\n\r\n## DONE WHEN\r\n* It rounds\r\n",
  ],
  ["plain text", "Round totals\nUse cents.\n\nAcceptance criteria:\n- It rounds"],
  ["an underlined title", "Round totals\n====\n\nUse cents.\n\n**Acceptance Criteria**\n\nIt rounds"],
  ["bare checkboxes", "Title: Round totals\n\nUse cents.\n\n- [ ] It rounds"],
  [
    "an issue form",
    "### Title\n\nRound totals\n\n### Description\n\nUse cents.\n\n### Criteria\n\n- It rounds\n\n### Hints\n\n_No response_",
  ],
])("a file with %s reads the same", (_, text) => {
  expect(parseTask(text)).toEqual({
    title: "Round totals",
    description: "Use cents.",
    criteria: ["It rounds"],
    hints: [],
  });
});

const tagged = [..."SECRET"].map((char) => String.fromCodePoint(0xe0000 + char.charCodeAt(0))).join("");

test.each([
  ["a comment", "<!-- SECRET -->"],
  ["a comment left open", "<!-- SECRET\n\nSECRET"],
  ["a comment that outlives its block", "<div><!-- a\n\nSECRET\n\n--></div>"],
  ["a comment split by another", "<!<!-- a -->-- SECRET -->"],
  ["a comment split by a zero-width space", "<!\u200B-- SECRET -->"],
  ["a link definition", "[//]: # (SECRET)"],
  ["an unused footnote", "[^a]: SECRET and more"],
  ["an image's text", "![SECRET](a.png)"],
  ["a link's title and address", '[docs](https://example.com/SECRET "SECRET")'],
  ["an attribute", '<img alt="a > SECRET" src="a.png">'],
  ["a hidden element", "<p hidden>SECRET</p>"],
  ["a style block", "<style>SECRET</style>"],
  ["a fence's info", "```js SECRET\nrun()\n```"],
  ["a cell past the table's edge", "| a |\n| - |\n| b | SECRET |"],
  ["tag characters", tagged],
  ["tag characters as entities", "&#xE0053;&#917573;"],
])("%s is removed", (_, hidden) => {
  const { description } = parseTask(`Shown.\n\n${hidden}`, { title: "A title" });
  expect(description).toMatch(/^Shown\./);
  expect(description).not.toMatch(/SECRET|&#|[\u{E0000}-\u{E007F}]/u);
});

test("code keeps its markup, and folded logs keep their text", () => {
  const code = "Use `<!-- a -->` here.\n\n```html\n<p hidden>b</p>\n```\n\n    <i>c</i>";
  expect(parseTask(code, { title: "A title" }).description).toBe(code);
  expect(parseTask("<details>\n\nTypeError: x\n\n</details>", { title: "A title" }).description).toBe(
    "TypeError: x",
  );
});

test.each([
  ["<!-- only this -->", /no visible text/],
  ["a".repeat(70_000), /limit is 65536/],
  [`${">".repeat(5000)} a`, /nested too deeply/],
])("bad input %# is refused with the cause", (text, message) => {
  expect(() => parseTask(text)).toThrow(message);
});

test("a template's ticked boxes are no criteria", () => {
  expect(parseTask("Round totals\n\n- [x] I searched the issues").criteria).toEqual([]);
});
