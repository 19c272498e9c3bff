import fc from "fast-check";
import { expect, test } from "vitest";
import { holdsWord } from "./program.ts";
import { mayHold, wordFilterOf } from "./word-filter.ts";

const piece = fc.string({ unit: fc.constantFrom(..."abAZ_09$-. \né💳"), maxLength: 6 });

test("it never rules out a text that holds the word", () => {
  fc.assert(
    fc.property(piece, piece, piece, (before, word, after) => {
      const text = before + word + after;
      fc.pre(holdsWord(text, word));
      expect(mayHold(word)(wordFilterOf(text))).toBe(true);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("it rules out most words that a text lacks", () => {
  const filter = wordFilterOf("const renewal = subscription.period_end;\n".repeat(50));
  const absent = Array.from({ length: 100 }, (_, at) => `word${at}`);
  expect(absent.filter((word) => mayHold(word)(filter)).length).toBeLessThan(10);
});
