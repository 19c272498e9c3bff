import { expect, test } from "vitest";
import { readRun, writeRun } from "./run-directory.ts";
import { scratch, testRun } from "./testing/scratch.ts";

test("a record comes back whole", async () => {
  const [dir, run] = [
    scratch(),
    testRun({ notes: ["One."], results: [{ id: "a", group: "g", title: "A" }] }),
  ];
  await writeRun(dir, run);
  expect(await readRun(dir)).toEqual(run);
});

test.each([
  [{}, /cannot be read.*Run the earlier stages first/],
  [{ "run.json": '{"formatVersion": 1' }, /cannot be read/],
  [{ "run.json": '{"formatVersion": 1}' }, /not a run record \(configHash/],
  [{ "run.json": '{"formatVersion": 99}' }, /has format 99.*same release/],
])("a wrong record is refused with its cure: %j", async (files, message) => {
  await expect(readRun(scratch(files))).rejects.toThrow(message);
});
