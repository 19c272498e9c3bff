import { describe, expect, test } from "vitest";
import { BILLING, project, REVIEW, reviewedRun } from "../testing/project.ts";

const CHECKED = { requiredApprovingReviewCount: 0, requiredStatusCheckContexts: ["test"] };
const blocked = (run) => run.fixes[0].blockers.push("A site could not be rewritten.");
const unproven = (run) => Object.assign(run.fixes[0], { review: { ...REVIEW, evidence: "typecheck-only" } });

async function protectedProject() {
  const app = await project();
  app.repository.protection = CHECKED;
  return app;
}

test("0, 1 and a dry run never call GitHub", async () => {
  const app = await project();
  const runs = [
    await app.publish({ autonomy: 0 }),
    await app.publish({ autonomy: 1 }),
    await app.publish({}, { dryRun: true }),
  ];
  expect(app.loopback.calls).toEqual([]);
  expect(runs.map(({ run }) => run.pullRequests[0].note.split(",")[0])).toEqual([
    "`autonomy` is 0",
    "`autonomy` is 1",
    "This is a dry run",
  ]);
});

test.each([
  [2, { draft: true }],
  [3, { draft: false }],
  [4, { draft: false, autoMerge: "SQUASH" }],
])("%i opens %o", async (autonomy, expected) => {
  const app = await protectedProject();
  await app.publish({ autonomy });
  const { draft, autoMerge } = app.pulls()[0].pull;
  expect({ draft, autoMerge }).toEqual(expected);
  app.writes();
  await app.publish({ autonomy });
  expect(app.writes()).toEqual([]);
});

test("a person's choice of draft or ready stands, until the patch must not be merged", async () => {
  const app = await project();
  await app.publish();
  const [{ pull }] = app.pulls();
  pull.draft = false;
  app.commit({ "README.md": "One\n" });
  await app.publish();
  expect(pull.draft).toBe(false);
  await app.publish({ autonomy: 3 }, { run: reviewedRun(app.repo, blocked) });
  expect(pull.draft).toBe(true);
  await app.publish({ autonomy: 3 });
  expect(pull.draft).toBe(false);
  pull.draft = true;
  await app.publish({ autonomy: 3 });
  expect(pull.draft).toBe(true);
});

describe("auto-merge", () => {
  test.each([
    ["weaker evidence", unproven, /not `verified-by-tests`/],
    ["a blocker", blocked, /needs a person first/],
    [
      "low delegability",
      (run) => Object.assign(run.fixes[1].review.delegability, { score: -0.32 }),
      /delegability -0.32/,
    ],
  ])("stays off with %s", async (_, alter, reason) => {
    const app = await protectedProject();
    const { run } = await app.publish({ autonomy: 4 }, { run: reviewedRun(app.repo, alter) });
    expect(app.pulls()[0].pull.autoMerge).toBeUndefined();
    expect(run.pullRequests[0].note).toMatch(reason);
  });

  test("waits for the branch rules that policy demands, which a ruleset may hold", async () => {
    const app = await project();
    const config = { autonomy: 4, policy: { requireReview: true } };
    expect((await app.publish(config)).run.pullRequests[0].note).toMatch(/approving review.*status checks/);
    const review = {
      required_approving_review_count: 1,
      dismiss_stale_reviews_on_push: true,
      require_code_owner_review: false,
      require_last_push_approval: false,
      required_review_thread_resolution: false,
    };
    const checks = {
      required_status_checks: [{ context: "test" }],
      strict_required_status_checks_policy: false,
    };
    app.repository.rules = [
      { type: "pull_request", parameters: review },
      { type: "required_status_checks", parameters: checks },
    ];
    await app.publish(config);
    expect(app.pulls()[0].pull.autoMerge).toBe("SQUASH");
  });

  test("never becomes a direct merge, and a refusal names its cure", async () => {
    const app = await project();
    const config = { autonomy: 4, policy: { requireGreenCi: false } };
    expect((await app.publish(config)).run.pullRequests[0].note).toContain("merge it yourself");
    app.repository.allowsAutoMerge = false;
    expect((await app.publish(config)).run.pullRequests[0].note).toContain('Turn on "Allow auto-merge"');
    expect(app.pulls()[0].state).toBe("open");
  });

  test("is turned off before commits that have not earned it are pushed", async () => {
    const app = await protectedProject();
    await app.publish({ autonomy: 4 });
    app.commit({ "README.md": "One\n" });
    app.writes();
    await app.publish({ autonomy: 4 }, { run: reviewedRun(app.repo, unproven) });
    expect(app.writes()[0]).toBe("graphql/disablePullRequestAutoMerge");
    expect(app.pulls()[0].pull.autoMerge).toBeUndefined();
  });

  test("stays off once a person turns it off", async () => {
    const app = await protectedProject();
    await app.publish({ autonomy: 4 });
    app.pulls()[0].pull.autoMerge = undefined;
    app.commit({ "README.md": "One\n" });
    await app.publish({ autonomy: 4 });
    expect(app.pulls()[0].pull.autoMerge).toBeUndefined();
  });

  test("that a person turned on lasts through a rebase, and not through other changes", async () => {
    const app = await protectedProject();
    await app.publish({ autonomy: 3 });
    app.pulls()[0].pull.autoMerge = "MERGE";
    app.commit({ "README.md": "One\n" });
    await app.publish({ autonomy: 3 });
    expect(app.pulls()[0].pull.autoMerge).toBe("MERGE");
    app.commit({ "src/billing.js": BILLING.replace("invoice.plan", "0") });
    await app.publish({ autonomy: 3 });
    expect(app.pulls()[0].pull.autoMerge).toBeUndefined();
  });
});
