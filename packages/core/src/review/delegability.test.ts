import { expect, test } from "vitest";
import { configSchema } from "../run/config/schema.ts";
import { delegabilityScore } from "./delegability.ts";

const scoreOf = ([complexity, familiarity, testability, risk]: number[], delegability = {}) =>
  delegabilityScore(
    { complexity, familiarity, testability, risk },
    configSchema.parse({ delegability }).delegability,
  );

test("weighs the four inputs, by the config's weights", () => {
  expect(scoreOf([0.1, 0.9, 0.8, 0.05])).toBe(0.37);
  expect(scoreOf([0.8, 0.5, 0.6, 0.9])).toBe(-0.32);
  expect(scoreOf([0.8, 0.5, 0.6, 0.9], { risk: 0 })).toBe(0.04);
});
