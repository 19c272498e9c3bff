import { describe, expect, test } from "vitest";
import { BILLING, BRANCH, project, reviewedRun } from "../testing/project.ts";

async function fixedByHand() {
  const app = await project();
  await app.publish();
  app.commit({ "src/billing.js": "export {};\n" });
  app.writes();
  return app;
}

test("a pull request that is no longer needed is closed with the reason, and may come back", async () => {
  const app = await fixedByHand();
  const { run } = await app.publish();
  expect(app.pulls()).toMatchObject([
    { state: "closed", comments: [expect.stringMatching(/no longer needs[\s\S]*period_end`: no-usages/)] },
  ]);
  expect(app.branches()).toEqual(["main"]);
  expect(run.pullRequests[0].note).toBe("Closed. It is no longer needed.");
  app.writes();
  expect((await app.publish()).run.pullRequests).toEqual([]);
  expect(app.writes()).toEqual([]);

  app.commit({ "src/billing.js": BILLING });
  await app.publish();
  expect(app.pulls().map((thread) => thread.state)).toEqual(["closed", "open"]);
});

test("a workflow that always names its provider closes it too", async () => {
  const app = await fixedByHand();
  await app.publish(
    {},
    { run: reviewedRun(app.repo, (run) => Object.assign(run.job, { provider: "stripe" })) },
  );
  expect(app.pulls()[0].state).toBe("closed");
});

test("a usage that remains only in a test keeps nothing open", async () => {
  const [site] = reviewedRun((await project()).repo).results[0].sites;
  const app = await fixedByHand();
  const outcome = { outcome: "needs-human", reason: "Only a test reads it." };
  const run = reviewedRun(app.repo, (later) =>
    Object.assign(later.results[0], { outcome, sites: [{ ...site, origin: "test" }] }),
  );
  await app.publish({}, { run });
  expect(app.pulls()[0].state).toBe("closed");
});

describe("it is never closed by a run that", () => {
  const errored = {
    id: "run-0",
    group: "run",
    title: "The run",
    outcome: { outcome: "errored", reason: "No registry." },
  };
  const cases = {
    "errored anywhere": (run) => run.results.push(errored),
    "errored before it knew the providers": (run) =>
      Object.assign(run, { providers: [], results: [errored] }),
    "looked at another provider": (run) =>
      Object.assign(run, { results: [], providers: [{ ...run.providers[0], name: "openai" }] }),
    "stopped at an earlier version": (run) => {
      Object.assign(run.job, { to: "v2" });
      Object.assign(run.providers[0], { versions: ["v1", "v2"], target: "v2" });
      run.results = [];
    },
    "left a result undecided": (run) => Object.assign(run.results[0], { outcome: undefined }),
  };

  test("knew less than everything", async () => {
    const app = await fixedByHand();
    for (const [name, alter] of Object.entries(cases)) {
      await app.publish({}, { run: reviewedRun(app.repo, alter) });
      expect([name, app.writes()]).toEqual([name, []]);
    }
    await app.publish({}, { dryRun: true });
    await app.publish({ autonomy: 1 });
    expect(app.writes()).toEqual([]);
  });

  test("could not search a file that holds the name", async () => {
    const app = await fixedByHand();
    const gap = { file: "src/billing.js", reason: "It is too large.", names: ["period_end"] };
    await app.publish({}, { run: reviewedRun(app.repo, (run) => run.providers[0].gaps.push(gap)) });
    expect(app.pulls()[0].state).toBe("open");
  });

  test("was made at an older commit", async () => {
    const app = await fixedByHand();
    const tree = app.show("rev-parse", "main~^{tree}").trim();
    app.show(
      "update-ref",
      "refs/heads/main",
      app.show("commit-tree", tree, "-p", "main", "-m", "Revert").trim(),
    );
    expect((await app.publish()).run.pullRequests[0].note).toContain("moved during this run");
    expect(app.writes()).toEqual([]);
  });

  test("found a person's commit on it", async () => {
    const app = await fixedByHand();
    const theirs = app.workOnBranch("--message=Mine");
    await app.publish();
    expect([app.pulls()[0].state, app.tip(BRANCH)]).toEqual(["open", theirs]);
  });

  test("rejected the fix this time, and says so once", async () => {
    const app = await project();
    await app.publish();
    const run = reviewedRun(app.repo, (later) => {
      for (const fix of later.fixes) fix.state = "dropped";
      for (const result of later.results) result.outcome = { outcome: "rejected", reason: "A test fails." };
    });
    await app.publish({}, { run });
    await app.publish({}, { run });
    expect(app.pulls()).toMatchObject([
      { state: "open", comments: [expect.stringMatching(/out of date[\s\S]*A test fails/)] },
    ]);
  });
});
