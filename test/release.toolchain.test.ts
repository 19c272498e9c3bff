import { spawnSync } from "node:child_process";
import { pullsOf } from "@driftpatch/github/testing/repository";
import { expect, test } from "vitest";
import { git, scratch } from "../packages/core/src/run/testing/scratch.ts";
import { actions } from "./act/testing/act.ts";
import { documentedWorkflow } from "./act/testing/manual.ts";
import { SAMPLE, storePackagesFor } from "./act/testing/product.ts";
import { projectCopy, run, version } from "./testing/project-copy.ts";

const project = projectCopy();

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
