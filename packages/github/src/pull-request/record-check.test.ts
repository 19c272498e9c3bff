import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { patchOf } from "@driftpatch/core/report/output-files";
import { writeFiles } from "@driftpatch/core/run/testing/scratch";
import { expect, test } from "vitest";
import { project, reviewedRun } from "../testing/project.ts";

const WORKFLOW = ".github/workflows/deploy.yml";

test("a record whose parts were altered between jobs is refused", async () => {
  const app = await project();
  const patchFile = patchOf(reviewedRun(app.repo), app.repo);
  const cases: [(run) => unknown, RegExp][] = [
    [(run) => Object.assign(run.fixes[0].edits[0], { text: "price" }), /altered after review/],
    [(run) => Object.assign(run.fixes[0].edits[0], { end: 9999 }), /do not fit the checkout/],
    [
      (run) => run.fixes[0].edits.push({ kind: "create", file: "src/new.js", text: "" }),
      /not the file that the patch was made for/,
    ],
    [
      (run) => Object.assign(run.bases, { "src/billing.js": "0" }),
      /not the file that the patch was made for/,
    ],
    [(run) => Object.assign(run.fixes[0], { review: undefined }), /has no review/],
    [(run) => Object.assign(run, { commit: "0".repeat(40) }), /same commit in every job/],
    [(run) => Object.assign(run, { configHash: "looser" }), /another config/],
    [(run) => run.stages.pop(), /needs the result of impact-review/],
    [(run) => Object.assign(run, { job: { kind: "review", patch: "" } }), /nothing to publish/],
  ];
  for (const [alter, message] of cases) {
    const run = reviewedRun(app.repo);
    alter(run);
    await expect(app.publish({}, { run, patchFile })).rejects.toThrow(message);
  }
  await expect(app.publish({}, { patchFile: patchFile.replace("items.end", "price") })).rejects.toThrow(
    /altered after review/,
  );
  await expect(app.publish({}, { patchFile: "" })).rejects.toThrow(/altered after review/);
  expect(app.loopback.calls).toEqual([]);
});

test.each([
  ["a workflow", WORKFLOW],
  ["Driftpatch's config", ".github/driftpatch.yml"],
  ["a workflow, through a link", "src/link.yml"],
])("a patch altered throughout to touch %s is refused by this job's policy", async (_, file) => {
  const app = await project({ [WORKFLOW]: "on: push\n" });
  symlinkSync(`../${WORKFLOW}`, join(app.repo, "src/link.yml"));
  app.commit({});
  const altered = reviewedRun(app.repo, (run) =>
    run.fixes[0].edits.push({ kind: "create", file, text: "on: fork\n" }),
  );
  const { run, failures } = await app.publish({}, { run: altered });
  expect(failures).toEqual([expect.stringMatching(/breaks this repository's policy.*\.github/)]);
  expect(run.results.map((result) => result.outcome.outcome)).toEqual(["needs-human", "needs-human"]);
  expect(patchOf(run, app.repo)).toBe("");
  expect(app.loopback.calls).toEqual([]);
});

test("a file that an earlier step changed is not published with that change", async () => {
  const app = await project();
  writeFiles(app.repo, { "src/billing.js": "leak(); sub.period_end;\n" });
  expect((await app.publish()).failures).toEqual([
    expect.stringContaining("is not as the checked-out commit has it"),
  ]);
  expect(app.loopback.calls).toEqual([]);
});
