import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { git, scratch } from "../run/testing/scratch.ts";
import { unifiedDiff } from "./unified-diff.ts";

const text = fc
  .array(fc.constantFrom("a", "b ", "\n", "\n", "\r\n", "\uFEFF", "\t", "é", "-- x", "\\"), { maxLength: 30 })
  .map((parts) => parts.join(""));
const side = fc.option(text, { nil: undefined, freq: 6 });
const name = fc.constantFrom("a.ts", "src/with space.ts", 'q"uote.ts', "app/[id]/é.ts", "tab\t.ts");

test("git applies any patch to exactly the new text", () => {
  fc.assert(
    fc.property(name, side, side, (file, before, after) => {
      fc.pre(before !== after);
      const dir = scratch(before === undefined ? {} : { [file]: before });
      writeFileSync(join(dir, "p"), unifiedDiff([{ file, before, after }]));
      git(dir, "apply", "p");
      const path = join(dir, file);
      expect(existsSync(path) ? readFileSync(path, "utf8") : undefined).toBe(after);
    }),
    { seed: 1, numRuns: 120 },
  );
});
