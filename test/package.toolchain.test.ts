import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { git, scratch } from "../packages/core/src/run/testing/scratch.ts";
import { cache, driftpatch, root, sampleRepo } from "./testing/command-line.ts";
import { env, projectCopy, run, version } from "./testing/project-copy.ts";

const project = projectCopy();

function installed(source) {
  const home = scratch({ "package.json": '{ "type": "module" }' });
  run(home, "npm", "install", "--no-audit", "--no-fund", source);
  const repo = sampleRepo();
  const { status, stderr } = driftpatch(
    ["migrate", "--repo", repo, "--no-install", "--write"],
    {},
    join(home, "node_modules/.bin/driftpatch"),
  );
  expect(status, stderr).toBe(0);
  expect(git(repo, "diff", "--name-only")).toBe("src/invoices.ts\nsrc/subscriptions.ts");
  return home;
}

test("an install from a git URL patches the sample", () => {
  expect(run(installed(`git+file://${project}`), "node_modules/.bin/driftpatch", "--help")).toContain(
    "migrate",
  );
});

test("the tarball has the command, its grammars and the typed library", () => {
  const packed = scratch();
  run(project, "npm", "pack", "--pack-destination", packed);
  const home = installed(join(packed, `driftpatch-${version}.tgz`));

  const example = /```ts\n(import \{[^`]*)```/.exec(readFileSync(join(root, "docs/cli.md"), "utf8"))[1];
  const program = scratch({
    "example.mjs": example,
    "example.mts": `${example}\n// @ts-expect-error\nrun.results = 1;\n`,
  });
  cpSync(program, home, { recursive: true });
  const types = ["--types", "node", "--typeRoots", join(root, "node_modules/@types")];
  run(
    home,
    join(root, "node_modules/.bin/tsc"),
    "--noEmit",
    "--strict",
    "--module",
    "nodenext",
    ...types,
    "example.mts",
  );
  const options = { cwd: sampleRepo(), env: { ...env, DRIFTPATCH_CACHE: cache }, encoding: "utf8" };
  expect(execFileSync(process.execPath, [join(home, "example.mjs")], options)).toMatch(
    /^\d+ diff --git a\/src\/invoices\.ts/,
  );
});
