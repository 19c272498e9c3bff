import { expect, test } from "vitest";
import { merged } from "./sites.ts";

const finding = (id, rest) => {
  return {
    change: { id },
    file: "a.php",
    at: { start: 5, end: 9 },
    kind: "expand",
    provenances: [],
    ...rest,
  };
};

test("a traced expand path silences the guesses about its name", () => {
  const guess = finding("credit note", { doubt: "It reads like a path." });
  expect(merged([guess, finding("invoice")]).map(({ change }) => change.id)).toEqual(["invoice"]);
  expect(merged([guess])).toEqual([guess]);
});
