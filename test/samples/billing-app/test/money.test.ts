import { expect, test } from "vitest";
import { toCents } from "../src/money.js";

test("whole amounts become cents", () => {
  expect(toCents(20)).toBe(2000);
});

test("a price keeps its last cent", () => {
  expect(toCents(19.99)).toBe(1999);
});
