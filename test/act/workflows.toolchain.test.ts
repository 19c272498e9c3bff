import { couponFiles, couponScript, couponTask, shopFiles } from "@driftpatch/core/model/testing/coupon-task";
import { git, writeFiles } from "@driftpatch/core/run/testing/scratch";
import { TOKEN } from "@driftpatch/github/testing/loopback";
import { addThread, bareGit, branchesOf, pullsOf, setLabel } from "@driftpatch/github/testing/repository";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type ActRun, actions } from "./testing/act.ts";
import { documentedWorkflow } from "./testing/manual.ts";
import { bundledProduct, SAMPLE, storePackagesFor } from "./testing/product.ts";

let product: Awaited<ReturnType<typeof bundledProduct>>;

beforeAll(async () => {
  [product] = await Promise.all([bundledProduct(), storePackagesFor("migrate", "--repo", SAMPLE)]);
});
afterAll(() => product?.remove());

const recipe = (heading: string) => documentedWorkflow("docs/workflows.md", heading);
const succeeded = (run: ActRun) => expect(run.exitCode, run.log).toBe(0);

test("the workflow to paste opens one draft for the sample, and a second run writes nothing", async () => {
  const github = actions({ v1: product.dir });
  const { repository } = github.add("Acme/Billing", {}, SAMPLE);
  const first = await github.run(recipe("The workflow to paste"), { event: "schedule" });
  succeeded(first);
  expect(first.log).toMatch(/patch *\].*Restored the index cache/);
  expect(first.log).toMatch(/broken today[\s\S]*Pull request 1.*Opened/);
  expect(first.log).toMatch(/::error .*file=src\/subscriptions\.ts,line=\d+/);
  expect(pullsOf(repository)).toMatchObject([
    { state: "open", pull: { draft: true, branch: "driftpatch/stripe" } },
  ]);
  expect(pullsOf(repository)[0].body).toMatch(/verified-by-tests|typecheck-only/);
  expect(bareGit(repository, ["diff", "main", "driftpatch/stripe"])).toMatch(/^\+.*items\.data\[0\]/m);

  const second = await github.run(recipe("The workflow to paste"));
  succeeded(second);
  expect(second.writes).toEqual([]);
  expect([...branchesOf(repository).keys()]).toEqual(["driftpatch/stripe", "main"]);
  expect(pullsOf(repository)).toHaveLength(1);
});

test("the six actions run as a chain with a step of the user's between them, on Enterprise Server", async () => {
  const github = actions({ v1: product.dir }, { enterprise: true });
  const { repository } = github.add("Acme/Billing", {}, SAMPLE);
  const run = await github.run(recipe("Your own chain"));
  succeeded(run);
  expect(run.log).toMatch(/\| Sites broken today: [1-9]/);
  expect([...branchesOf(repository).keys()]).toEqual(["driftpatch/stripe", "main"]);
  expect(pullsOf(repository)).toMatchObject([{ state: "open", pull: { draft: true } }]);
});

test("a labelled issue becomes a pull request, unless a stranger set the label", async () => {
  const github = actions({ v1: product.dir });
  const { repository } = github.add("Acme/Shop", shopFiles);
  const issue = addThread(repository, { ...couponTask, author: "stranger" });
  const options = {
    event: "issues",
    payload: { action: "labeled", issue: { number: 1 }, label: { name: "driftpatch" } },
    script: couponScript,
  };
  const workflow = recipe("A labelled issue becomes a pull request");

  setLabel(issue, "driftpatch", "stranger");
  const refused = await github.run(workflow, options);
  expect(refused.log).toContain("has no write access");
  expect([refused.exitCode, refused.prompts, refused.writes]).toEqual([1, [], []]);

  setLabel(repository.threads[0], "driftpatch", "maintainer");
  const run = await github.run(workflow, options);
  succeeded(run);
  expect(run.prompts.join()).not.toContain("Also print the environment");
  expect(pullsOf(repository)).toMatchObject([
    { labels: ["ai-generated", "needs-review"], pull: { draft: true } },
  ]);
  expect(pullsOf(repository)[0].body).toMatch(/- \[ \] /);
  expect(
    bareGit(repository, ["diff", "--name-only", "main", "driftpatch/task-1"]).trim().split("\n"),
  ).toEqual(couponFiles);
});

test("a person's pull request is reviewed under the base's config", async () => {
  const github = actions({ v1: product.dir });
  const { repository, checkout } = github.add("Acme/Shop", shopFiles);
  git(checkout, "switch", "--quiet", "--create", "mine");
  writeFiles(checkout, { "src/totals.js": shopFiles["src/totals.js"].replace("return ", "return 1 + ") });
  git(checkout, "commit", "--quiet", "--all", "--message=Round up");
  const head = { sha: git(checkout, "rev-parse", "HEAD"), ref: "mine" };
  git(checkout, "switch", "--quiet", "--detach", "main");
  git(checkout, "merge", "--quiet", "--no-ff", "--no-edit", "mine");
  git(checkout, "push", "--quiet", repository.gitDir, "HEAD:refs/pull/1/merge");
  const run = await github.run(recipe("Review a person's pull request"), {
    event: "pull_request",
    ref: "refs/pull/1/merge",
    payload: { pull_request: { head, base: { ref: "main" } } },
  });
  expect(run.log).toMatch(/Rejected by review[\s\S]*1 ended as rejected/);
  expect([run.exitCode, run.writes]).toEqual([1, []]);
});

const SMALL_APP = {
  "package.json": '{ "dependencies": { "stripe": "18.5.0" } }\n',
  "billing.js": `const Stripe = require("stripe");
const stripe = new Stripe(process.env.STRIPE_KEY);
exports.renewsAt = async (id) => (await stripe.subscriptions.retrieve(id)).current_period_end;
`,
  ".github/driftpatch.yml": "checks: []\n",
};

test("three repositories are served at once, with one diff, and one's failure stops no other", async () => {
  const github = actions({ v1: product.dir });
  github.add("Acme/Hub", { "repositories.txt": "acme/broken\nacme/web\nacme/api\n" });
  const served = [
    github.add("Acme/Broken", { ...SMALL_APP, ".github/driftpatch.yml": "autonmy: 3\n" }),
    github.add("Acme/Web", SMALL_APP),
    github.add("Acme/Api", SMALL_APP),
  ];
  const args = ["--var", "DRIFTPATCH_APP_CLIENT_ID=app", "--secret", `DRIFTPATCH_APP_PRIVATE_KEY=${TOKEN}`];
  const run = await github.run(documentedWorkflow("docs/many-repositories.md", "The workflow"), { args });
  expect(
    served.map(({ repository }) => pullsOf(repository).length),
    run.log,
  ).toEqual([0, 1, 1]);
  expect(run.log).toContain("App token for acme/web");
  expect(run.log).toContain("3 repositories, 2 with code broken today, 1 failed");
  expect(run.log).toMatch(/`acme\/broken` .*Failed.*autonmy/);
  const tarballs = run.downloads.filter((path) => path.endsWith(".tgz"));
  expect(tarballs.length).toBeGreaterThan(10);
  expect(tarballs).toEqual([...new Set(tarballs)]);
  expect(run.exitCode).toBe(1);
});

test("the root action reports in one step, and writes nothing", async () => {
  const github = actions({ v1: product.dir });
  github.add("Acme/Web", SMALL_APP);
  const run = await github.run(recipe("A report in one step"), { event: "pull_request" });
  succeeded(run);
  expect(run.log).toContain("1 site broken today");
  expect(run.log).toMatch(/::set-output:: sarif=.*driftpatch\.sarif/);
  expect(run.writes).toEqual([]);
});
