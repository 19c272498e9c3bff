import { patchOf } from "@driftpatch/core/report/output-files";
import { expect, test } from "vitest";
import { BRANCH, project } from "../testing/project.ts";

test.each([
  [
    "Actions may not open pull requests",
    { actionsMayOpenPulls: false },
    /Allow GitHub Actions to create and approve pull requests/,
  ],
  ["no write access to contents", { denied: ["contents: write"] }, /Give the token `contents: write`/],
  [
    "no write access to pull requests",
    { denied: ["pull-requests: write"] },
    /Give the token `pull-requests: write`/,
  ],
  ["a protected branch", { lockedPrefix: "drift" }, /rule violations.*`pullRequest.branchPrefix`/],
  [
    "signed commits, with a personal token",
    { requiresSignatures: true, actor: "maintainer" },
    /GitHub signs the commits of/,
  ],
])("%s: names the cure, records the outcome and keeps the patch", async (_, settings, cure) => {
  const app = await project();
  Object.assign(app.repository, settings);
  const { run, failures } = await app.publish();
  expect(failures).toEqual([expect.stringMatching(cure)]);
  expect(run.results.map((result) => result.outcome)).toEqual(
    Array(2).fill({ outcome: "errored", reason: failures[0] }),
  );
  expect(run.pullRequests[0].note).toContain("`changes.patch`");
  expect(patchOf(run, app.repo)).toContain("+export const end = (sub) => sub.items.end;");
});

test("a branch that became protected later is refused with the same cure", async () => {
  const app = await project();
  await app.publish();
  app.repository.lockedPrefix = "drift";
  app.commit({ "README.md": "One\n" });
  expect((await app.publish()).failures).toEqual([
    expect.stringMatching(/refused to push.*`pullRequest.branchPrefix`/),
  ]);
});

test("without drafts, the title says that it is one", async () => {
  const app = await project();
  app.repository.drafts = false;
  const { run, failures } = await app.publish();
  expect(failures).toEqual([]);
  expect(app.pulls()).toMatchObject([
    { title: expect.stringMatching(/^\[Draft\] Fix/), pull: { draft: false } },
  ]);
  expect(run.pullRequests[0].note).toContain("Drafts are not available");
  await app.publish({ autonomy: 3 });
  expect(app.pulls()[0].title).toMatch(/^Fix/);
});

test("says when the token will not start CI", async () => {
  const app = await project();
  expect((await app.publish()).run.pullRequests[0].note).toContain("CI does not start on it by itself");
});

test("a wrong token, a wrong repository and silence each say so", async () => {
  const app = await project();
  const failureWith = async (connection) =>
    (await app.publish({}, { github: app.github(connection) })).failures[0];
  expect(await failureWith({ token: "expired" })).toContain("missing, wrong or expired");
  expect(await failureWith({ repository: "acme/other" })).toContain("Check that it exists");
  expect(() => app.github({ repository: "billing" })).toThrow("`owner/name`");
  app.loopback.intercept = () => "hang";
  expect(await failureWith({ deadline: () => AbortSignal.timeout(20) })).toMatch(
    /failed to read.*timeout.*Run again/,
  );
});

test("the hourly rate limit is not waited for, and says when it ends", async () => {
  const app = await project();
  const reset = new Date(Date.now() + 3_000_000);
  const headers = {
    "x-ratelimit-remaining": "0",
    "x-ratelimit-reset": String(Math.floor(reset.getTime() / 1000)),
  };
  app.loopback.intercept = () => ({
    status: 403,
    headers,
    body: { message: "API rate limit exceeded for installation" },
  });
  const { failures } = await app.publish({}, { github: app.github({ paced: true, retries: 3 }) });
  expect(failures).toEqual([
    expect.stringContaining(`run again after ${reset.toISOString().slice(11, 16)} UTC`),
  ]);
  expect(app.loopback.calls).toHaveLength(1);
});

test("a short rate limit is waited out", async () => {
  const app = await project();
  const limit = {
    status: 403,
    headers: { "retry-after": "1" },
    body: { message: "You have exceeded a secondary rate limit." },
  };
  app.loopback.intercept = () => app.loopback.calls.length === 1 && limit;
  const { octokit, repository } = app.github({ paced: true, retries: 3 });
  expect((await octokit.rest.repos.get(repository)).data.full_name).toBe("Acme/Billing");
});

test("a reply lost after opening is made up for in the same run, with no second pull request", async () => {
  const app = await project();
  app.loopback.intercept = ({ id }) => id === "pulls/create" && "lose-reply";
  const { failures } = await app.publish(
    { pullRequest: { labels: ["api"] } },
    { github: app.github({ retries: 3 }) },
  );
  expect(failures).toEqual([]);
  expect(app.pulls()).toMatchObject([{ labels: ["api"], pull: { branch: BRANCH } }]);
  expect(app.writes().filter((id) => id === "pulls/create")).toHaveLength(1);
});
