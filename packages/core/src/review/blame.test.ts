import fc from "fast-check";
import { expect, test } from "vitest";
import { blame } from "./blame.ts";

test("drops exactly the wrong fixes, each with its own failure", async () => {
  const property = fc.asyncProperty(fc.array(fc.boolean(), { maxLength: 12 }), async (isWrong) => {
    const fixes = [...isWrong.keys()];
    const { kept, guilty } = await blame(fixes, async (some) => some.filter((fix) => isWrong[fix]));
    expect(kept).toEqual(fixes.filter((fix) => !isWrong[fix]));
    expect([...guilty]).toEqual(fixes.filter((fix) => isWrong[fix]).map((fix) => [fix, [fix]]));
  });
  await fc.assert(property, { seed: 6 });
});

test("finds one wrong fix among 32 in a dozen different trials", async () => {
  const trials = new Set<string>();
  await blame([...Array(32).keys()], async (some) => {
    trials.add(some.join());
    return some.filter((fix) => fix === 19);
  });
  expect(trials.size).toBeLessThanOrEqual(12);
});

test("keeps two fixes that pass only together, and one of two that clash", async () => {
  const needsBoth = async (some: readonly string[]) =>
    some.includes("wrong") || some.includes("a") !== some.includes("b") ? ["red"] : [];
  expect((await blame(["a", "wrong", "b"], needsBoth)).kept).toEqual(["a", "b"]);
  expect((await blame(["a", "b"], async (some) => (some.length > 1 ? ["red"] : []))).kept).toEqual(["a"]);
});
