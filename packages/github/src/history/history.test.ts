import { scratch, testRun } from "@driftpatch/core/run/testing/scratch";
import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { BILLING, project } from "../testing/project.ts";
import { addThread, close } from "../testing/repository.ts";
import { pastPullRequests, savedRun, workflowRuns } from "./history.ts";
import { historyText } from "./history-text.ts";

const artifact = (stage, record, more = {}) => ({
  name: `driftpatch-${stage}-${"0".repeat(32)}`,
  createdAt: "2026-01-01T00:00:00Z",
  zipBase64: Buffer.from(zipSync({ "run.json": strToU8(JSON.stringify(record)) })).toString("base64"),
  ...more,
});

test("lists past runs from their artifacts, and what became of each pull request", async () => {
  const app = await project();
  await app.publish();
  close(app.repository, app.pulls()[0]);
  app.commit({ "src/billing.js": BILLING.replace("invoice.plan", "0") });
  const { run } = await app.publish();
  app.commit({ "src/billing.js": "export {};\n" });
  const { run: last } = await app.publish();
  const pull = { branch: "main", base: "main", draft: false, merged: false, reviewers: [] };
  for (let others = 0; others < 100; others += 1) addThread(app.repository, { pull });
  app.repository.artifacts = [
    artifact("open-pr", run, { expired: true }),
    artifact("open-pr", "junk"),
    artifact("version-gate", testRun()),
    artifact("impact-review", run),
    artifact("open-pr", run),
    artifact("open-pr", { ...last, startedAt: "2026-01-08T06:17:00.000Z" }),
    artifact("open-pr", { ...run, startedAt: "2027" }, { fromFork: true }),
  ];
  const notes = [];
  const runs = await workflowRuns(app.github(), 20, notes);
  const pullRequests = await pastPullRequests(app.github(), 20, notes);
  expect(runs).toMatchObject([
    { startedAt: "2026-01-08T06:17:00.000Z", brokenToday: 0, outcomes: { "no-usages": 2 } },
    { brokenToday: 1, outcomes: { fixed: 1, "no-usages": 1 } },
  ]);
  expect(pullRequests.map(({ number, state }) => [number, state])).toEqual([
    [2, "retired"],
    [1, "declined"],
  ]);
  expect(historyText({ runs, pullRequests, notes })).toMatch(
    /2 runs[\s\S]*2026-01-08 06:17[\s\S]*1 declined, 1 retired[\s\S]*holds no run record/,
  );
  expect(await workflowRuns(app.github(), 1, [])).toHaveLength(1);
});

test("reads a folder that --out wrote, and refuses another", async () => {
  expect(await savedRun(scratch({ "run.json": JSON.stringify(testRun()) }))).toMatchObject({
    kind: "migrate",
    costUsd: 0,
  });
  await expect(savedRun(scratch({ "run.json": "{}" }))).rejects.toThrow(/not a run record.*--out/);
});
