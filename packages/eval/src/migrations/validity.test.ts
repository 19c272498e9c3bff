import { expect, test } from "vitest";
import { whyInvalid } from "./validity.ts";

const OLD = "const a = 1;\nconst end = new Date(sub.current_period_end * 1000);\n";
const NEW = "const a = 1;\nconst end = new Date(sub.items.data[0].current_period_end * 1000);\n";

function verdict(before, after, line = 2) {
  const replacement = "subscription.items.data[0].current_period_end, falling back to the old field";
  const sites = [
    { file: "a.ts", line, old: "subscription.current_period_end", replacement, status: "migrated" },
  ];
  return whyInvalid({ parent: "p", commit: "c", sites }, (commit) => (commit === "p" ? before : after));
}

test("a real migration is valid, also when it keeps the old read as a fallback", () => {
  expect(verdict(OLD, NEW)).toBeUndefined();
  expect(verdict(OLD, OLD.replace("sub.", "item?.current_period_end ?? sub."))).toBeUndefined();
});

test("a commit that only reformats the sites is refused", () => {
  const reformatted =
    "const a = 1\r\nconst end = new Date(\r\n\tsub.current_period_end * 1000,\r\n)\r\nother()\r\n";
  expect(verdict(OLD, reformatted)).toBe("the commit only reformats the labelled sites");
});

test("sites that already read the replacement are refused, however the read is spelt", () => {
  const refusal = "the replacement is already read at the labelled sites";
  expect(verdict(NEW, OLD)).toBe(refusal);
  expect(verdict("end = sub['items']\n  .data[0]\n  ?.current_period_end\n", OLD, 3)).toBe(refusal);
});

test("a read of the replacement on an earlier line does not count", () => {
  expect(verdict(`${NEW}use(sub.current_period_end);\n`, NEW, 3)).toBeUndefined();
});
