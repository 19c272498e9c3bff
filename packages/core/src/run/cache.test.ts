import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { cached, readCached, writeCached } from "./cache.ts";
import { scratch } from "./testing/scratch.ts";

test("a value is built once", async () => {
  const [dir, build] = [scratch(), vi.fn(async () => ({ n: 1 }))];
  await cached(dir, "a/b", build);
  expect(await cached(dir, "a/b", build)).toEqual({ n: 1 });
  expect(build).toHaveBeenCalledTimes(1);
});

test("an altered or misplaced entry counts as missing", async () => {
  const dir = scratch();
  await writeCached(dir, "a", [1, 2]);
  copyFileSync(join(dir, "a"), join(dir, "b"));
  writeFileSync(join(dir, "a"), readFileSync(join(dir, "a"), "utf8").replace("[1,2]", "[1]"));
  expect([await readCached(dir, "a"), await readCached(dir, "b")]).toEqual([undefined, undefined]);
});

test("a cache that cannot be written only costs the build", async () => {
  expect(await cached(join(scratch({ file: "" }), "file"), "a", async () => 7)).toBe(7);
});
