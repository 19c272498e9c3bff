import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { commands } from "../packages/cli/src/registry.ts";
import * as library from "../packages/core/src/index.ts";
import { actionFiles, filesIn, ROOT, read } from "./act/testing/manual.ts";

// `test/released/` is what users already depend on. A release may add to it, and never edits or removes a line.

const keysOf = (prefix, map) => Object.keys(map ?? {}).map((name) => `${prefix} ${name}`);

async function publicNames() {
  const faces = [
    ...actionFiles().map((file) => [file, parse(read(file))]),
    ...filesIn(".github/workflows", /\.yml$/).map((file) => [file, parse(read(file)).on?.workflow_call]),
  ];
  const flags = await Promise.all(
    Object.entries(commands).map(async ([name, load]) =>
      (await load()).command.options.map(({ long }) => `driftpatch ${name} ${long}`),
    ),
  );
  return [
    ...faces.flatMap(([file, face]) =>
      ["inputs", "outputs", "secrets"].flatMap((kind) => keysOf(`${file} ${kind}`, face?.[kind])),
    ),
    ...flags.flat(),
    ...[...read("docs/config.md").matchAll(/^\| `(.+?)` \|/gm)].map(([, key]) => `config ${key}`),
    ...keysOf("export", library),
  ];
}

test("every released input, output, flag, config key and export is still there", async () => {
  const released = read("test/released/names.txt").trim().split("\n");
  expect(await publicNames()).toEqual(expect.arrayContaining(released));
});

test("a run record of format 1 opens whole", async () => {
  const run = await library.readRun(join(ROOT, "test/released/record-1"));
  expect(run).toMatchObject(JSON.parse(read("test/released/record-1/run.json")));
  expect(library.reportOf(run).results.map(({ outcome }) => outcome)).toContain("fixed");
});
