import { existsSync } from "node:fs";
import { join } from "node:path";
import { commitAll, git, scratch, writeFiles } from "@driftpatch/core/run/testing/scratch";
import { expect, test, vi } from "vitest";
import { workflowStep } from "../testing/workflow-step.ts";
import { personsPatch } from "./persons-patch.ts";

const CONFIG = "app/.github/driftpatch.yml";

/** A step in `folder` of the shallow checkout that a pull request's workflow gets. */
function stepOnPullRequest(folder, { depth = 2 } = {}) {
  const origin = commitAll(scratch({ [CONFIG]: "autonomy: 1\n", "app/a.js": "1\n", "docs/a.md": "" }));
  git(origin, "switch", "--quiet", "--create", "mine");
  writeFiles(origin, { [CONFIG]: "autonomy: 4\n", "app/new.js": "2\n", "other.js": "3\n" });
  git(origin, "add", "--all");
  git(origin, "commit", "--quiet", "--message=Work");
  git(origin, "switch", "--quiet", "main");
  git(origin, "merge", "--quiet", "--no-ff", "--no-edit", "mine");
  const checkout = scratch();
  git(checkout, "clone", "--quiet", `--depth=${depth}`, `file://${origin}`, ".");
  const { step } = workflowStep(join(checkout, folder));
  const event = { pull_request: { head: { sha: git(origin, "rev-parse", "mine") } } };
  vi.stubEnv("GITHUB_EVENT_PATH", join(scratch({ event: JSON.stringify(event) }), "event"));
  return step;
}

test("a pull request is judged on a copy of its base, and cannot loosen the config", async () => {
  const { patch, step } = await personsPatch(stepOnPullRequest("app"));
  expect(patch.match(/(?<=^\+\+\+ b\/).*/gm)).toEqual([".github/driftpatch.yml", "new.js"]);
  expect(step.context.config.autonomy).toBe(1);
  expect(["a.js", "new.js"].map((file) => existsSync(join(step.context.repo, file)))).toEqual([true, false]);
});

test("a folder that it leaves alone has no patch", async () => {
  expect((await personsPatch(stepOnPullRequest("docs"))).patch).toBe("");
});

test("the default checkout, which lacks the base, names its cure", async () => {
  await expect(personsPatch(stepOnPullRequest("app", { depth: 1 }))).rejects.toThrow(/fetch-depth: 2/);
});
