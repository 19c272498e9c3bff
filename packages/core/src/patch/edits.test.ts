import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch, testRun } from "../run/testing/scratch.ts";
import { applyEdits, EditConflict } from "./edits.ts";
import { keptChanges, recordBases } from "./run-patch.ts";
import { writeChanges } from "./write-changes.ts";

const replace = (start, end, text, order?) => ({ kind: "replace", file: "a", start, end, text, order });

test("edits of several fixes compose, and a shared one counts once", () => {
  const edits = [replace(4, 5, "E"), replace(0, 0, "g(", 2), replace(0, 0, "f(", 1), replace(0, 0, "g(", 2)];
  expect(applyEdits(scratch({ a: "abcde" }), edits)).toEqual([
    { file: "a", before: "abcde", after: "f(g(abcdE" },
  ]);
});

test.each([
  ["overlapping edits", "abcde", [replace(0, 3, "x"), replace(2, 4, "y")]],
  ["an edit past the end", "abc", [replace(2, 9, "x")]],
  ["a file that is not UTF-8", Buffer.from([0x61, 0xe9]), [replace(0, 1, "x")]],
  ["a deletion and a change", "abc", [{ kind: "delete", file: "a" }, replace(0, 1, "x")]],
])("%s is a conflict", (_, text, edits) => {
  expect(() => applyEdits(scratch({ a: text }), edits)).toThrow(EditConflict);
});

test.each(["../a", "/etc/a", ".git/config", "sub/.GIT/x", "a\\b"])("%s is outside the work tree", (file) => {
  expect(() => applyEdits(scratch(), [{ kind: "create", file, text: "" }])).toThrow(/outside the work tree/);
});

test("edits are refused once their file has changed", () => {
  const fix = {
    id: "f",
    group: "g",
    title: "t",
    author: "rule",
    results: [],
    edits: [replace(0, 1, "x")],
    state: "kept",
  };
  const run = recordBases(testRun({ fixes: [fix] }), scratch({ a: "abc" }));
  expect(keptChanges(run, scratch({ a: "abc" }))[0].after).toBe("xbc");
  expect(() => keptChanges(run, scratch({ a: "_abc" }))).toThrow(/not the file that the patch was made for/);
});

test("a write that fails midway leaves the folder as it was", () => {
  const dir = scratch({ a: "old", b: "a file" });
  const changes = [
    { file: "a", before: "old", after: "new" },
    { file: "made/c", after: "new" },
    { file: "b/c", after: "new" },
  ];
  expect(() => writeChanges(dir, changes)).toThrow(/b\/c cannot be written/);
  expect(readFileSync(join(dir, "a"), "utf8")).toBe("old");
  expect(() => readFileSync(join(dir, "made"))).toThrow(/ENOENT/);
});

test.each(["out/a", "dangling"])("a write to %s does not follow a link out of the folder", (file) => {
  const [dir, outside] = [scratch(), scratch()];
  symlinkSync(outside, join(dir, "out"));
  symlinkSync(join(outside, "a"), join(dir, "dangling"));
  expect(() => writeChanges(dir, [{ file, after: "x" }])).toThrow(/cannot be written/);
  expect(() => readFileSync(join(outside, "a"))).toThrow(/ENOENT/);
});
