import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pullsOf } from "@driftpatch/github/testing/repository";
import { afterAll, beforeAll, expect, test } from "vitest";
import { commitAll, git, scratch } from "../packages/core/src/run/testing/scratch.ts";
import { actions } from "./act/testing/act.ts";
import { documentedWorkflow, SAMPLE, storePackagesFor } from "./act/testing/product.ts";
import { cache, driftpatch, root, sampleRepo } from "./testing/command-line.ts";

// npm hands its own flags to scripts as variables, which would steer the npm that a test starts.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache))/.test(name)),
);
const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: "pipe" });
const version = JSON.parse(readFileSync(join(root, "package.json"), "utf8")).version;

/** This work tree as a fresh repository of its own. */
const project = mkdtempSync(join(tmpdir(), "driftpatch-project-"));
beforeAll(() => {
  const files = git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files.filter((each) => each && existsSync(join(root, each))))
    cpSync(join(root, file), join(project, file));
  commitAll(project);
});
afterAll(() => rmSync(project, { recursive: true, force: true }));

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

test("a release is a tagged commit with the bundles, from which the README's workflow opens a pull request", async () => {
  const head = git(project, "rev-parse", "HEAD");
  run(project, "npm", "run", "release");
  expect([git(project, "rev-parse", "HEAD"), git(project, "status", "--porcelain")]).toEqual([head, ""]);
  expect(git(project, "rev-parse", "v1", "v1^").split("\n")).toEqual([
    git(project, "rev-parse", `v${version}`),
    head,
  ]);
  const changed = git(project, "diff", "--name-status", "HEAD", "v1").split("\n");
  expect(changed).toContain("A\tdist/actions/open-pr.js");
  expect(changed.filter((line) => !/^(A\tdist\/actions|M\t\.github\/workflows)\//.test(line))).toEqual([]);
  const references = git(project, "show", "v1:.github/workflows/driftpatch.yml").match(
    /(?<=uses: driftpatch\S+@)\S+/g,
  );
  expect(new Set(references)).toEqual(new Set([`v${version}`]));

  const again = spawnSync(process.execPath, ["scripts/release.js"], { cwd: project, encoding: "utf8" });
  expect([again.status, again.stderr]).toEqual([2, expect.stringMatching(/already released/)]);

  const released = scratch();
  git(released, "clone", "--quiet", "--branch=v1", project, ".");
  await storePackagesFor("migrate", "--repo", SAMPLE);
  const github = actions({ v1: released, [`v${version}`]: released });
  const { repository } = github.add("Acme/Billing", {}, SAMPLE);
  const { exitCode, log } = await github.run(documentedWorkflow("README.md", "Start"));
  expect(exitCode, log).toBe(0);
  expect(pullsOf(repository)).toMatchObject([{ state: "open", pull: { draft: true } }]);
});
