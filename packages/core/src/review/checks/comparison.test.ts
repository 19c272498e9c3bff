import { expect, test } from "vitest";
import { newFailures } from "./comparison.ts";

const check = (tool?: string) => ({ name: "check", tool, run: "", dir: "." });
const ran = (status: string, failures: object[] = [], passed: string[] = []) => ({
  status,
  failures,
  passed: passed.map((id) => ({ id, name: id, file: "a.test.ts" })),
  output: "",
});
const error = (id: string, spot: string, line = 1) => ({ id, spot, line });
const failing = (id: string) => ({ id, test: id, file: "a.test.ts" });
const unloaded = { id: "a.test.ts", file: "a.test.ts" };

test.each([
  ["one that moved down", [error("x", "f()", 1)], [error("x", "f()", 9)], []],
  ["one whose line was edited", [error("x", "f()")], [error("x", "f(1)")], []],
  ["one that a new SDK words differently", [error("x", "f()")], [error("y", "f()")], []],
  [
    "a second of the same, at its own line",
    [error("x", "f()", 5)],
    [error("x", "g()", 2), error("x", "f()", 6)],
    [2],
  ],
  ["another in place of a cured one", [error("x", "f()")], [error("y", "g()", 3)], [3]],
])("type errors: %s", (_name, before, after, lines) => {
  expect(
    newFailures(check("tsc"), ran("failed", before), ran("failed", after)).map(({ line }) => line),
  ).toEqual(lines);
});

test.each([
  ["an old failure", ran("failed", [failing("a")]), ran("failed", [failing("a")]), []],
  ["a new failure", ran("passed", [], ["a"]), ran("failed", [failing("a")]), ["a"]],
  ["a vanished test", ran("passed", [], ["a", "b"]), ran("passed", [], ["a"]), ["b"]],
  ["no test left", ran("passed", [], ["a"]), ran("no-tests"), ["a"]],
  [
    "a file that stops loading, named once",
    ran("passed", [], ["a", "b"]),
    ran("failed", [unloaded]),
    ["a.test.ts"],
  ],
  [
    "a failure in a file that did not load before",
    ran("failed", [unloaded]),
    ran("failed", [failing("a")]),
    [],
  ],
  ["a first test that fails", ran("no-tests"), ran("failed", [failing("a")]), ["a"]],
  ["a new timeout", ran("passed", [], ["a"]), ran("timed-out"), ["check"]],
  ["a crash on both sides", ran("crashed"), ran("crashed"), []],
  ["two runs cut off at different tests", ran("timed-out", [], ["a", "b"]), ran("timed-out", [], ["a"]), []],
  [
    "a failure beside an old crash",
    ran("crashed", [], ["a"]),
    ran("failed", [failing("a"), failing("b")]),
    ["a"],
  ],
])("tests: %s", (_name, before, after, ids) => {
  expect(newFailures(check("vitest"), before, after).map(({ id }) => id)).toEqual(ids);
});

test.each([
  ["a renamed test, in a file that the patch edits", ["a", "c"], ["a.test.ts"], []],
  ["the same, in a file that it does not", ["a", "c"], ["a.ts"], ["b"]],
  ["two tests that became one", ["c"], ["a.test.ts"], ["a", "b"]],
])("tests: %s", (_name, passed, edited, ids) => {
  const failures = newFailures(
    check("vitest"),
    ran("passed", [], ["a", "b"]),
    ran("passed", [], passed),
    edited,
  );
  expect(failures.map(({ id }) => id)).toEqual(ids);
});

test("a plain command counts only when it passed before", () => {
  expect(newFailures(check(), ran("failed"), ran("failed"))).toEqual([]);
  expect(newFailures(check(), ran("passed"), ran("failed"))).toHaveLength(1);
});
