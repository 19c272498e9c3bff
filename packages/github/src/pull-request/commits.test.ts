import { chmodSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { git } from "@driftpatch/core/run/testing/scratch";
import { expect, test } from "vitest";
import { BILLING, BRANCH, project, reviewedRun } from "../testing/project.ts";

const FIXED = BILLING.replace("period_end", "items.end").replace("invoice.plan", "invoice.parent.plan");
const crlf = (text) => text.replaceAll("\n", "\r\n");

test("keeps a BOM, CRLF and the executable bit, and creates and deletes files", async () => {
  const app = await project({ "src/billing.js": `\uFEFF${crlf(BILLING)}`, "old.js": "" });
  chmodSync(join(app.repo, "src/billing.js"), 0o755);
  app.commit({});
  const edits = [
    { kind: "create", file: "src/néw dir/[id].js", text: "é\n" },
    { kind: "delete", file: "old.js" },
  ];
  await app.publish({}, { run: reviewedRun(app.repo, (run) => run.fixes[1].edits.push(...edits)) });
  expect(app.show("show", `${BRANCH}:src/billing.js`)).toBe(`\uFEFF${crlf(FIXED)}`);
  const listing = app.show("ls-tree", "-r", "-z", BRANCH).replace(/ blob \w+\t/g, " ");
  expect(listing).toBe("100755 src/billing.js\x00100644 src/néw dir/[id].js\0");
});

test("stores LF where git checks a file out with CRLF", async () => {
  const app = await project({ ".gitattributes": "*.js text eol=crlf\n" });
  rmSync(join(app.repo, "src/billing.js"));
  git(app.repo, "checkout", "--", ".");
  const objects = git(app.repo, "count-objects");
  await app.publish();
  expect(app.show("show", `${BRANCH}:src/billing.js`)).toBe(FIXED);
  expect(git(app.repo, "count-objects")).toBe(objects);
});

test("a repository in a folder of the work tree gets its own branch, with whole paths", async () => {
  const app = await project({ "apps/web/src/billing.js": BILLING });
  await app.publish({}, { repo: join(app.repo, "apps/web") });
  expect(app.show("diff", "--name-only", "main", app.pulls()[0].pull.branch)).toBe(
    "apps/web/src/billing.js\n",
  );
  expect(app.pulls()[0].pull.branch).toMatch(/^driftpatch\/stripe--apps-web/);
});

test("a symbolic link is never replaced by a file", async () => {
  const app = await project();
  symlinkSync("src", join(app.repo, "lib"));
  app.commit({});
  const run = reviewedRun(app.repo, (made) =>
    made.fixes[0].edits.push({ kind: "create", file: "lib/new.js", text: "1\n" }),
  );
  expect((await app.publish({}, { run })).failures).toEqual([
    expect.stringContaining("through a symbolic link"),
  ]);
});

test("the conventional style and the branch prefix apply, and a message asks nothing of GitHub", async () => {
  const app = await project();
  const title = "Tell @team\nthat it fixes #1 [skip ci]";
  const run = reviewedRun(app.repo, (made) => Object.assign(made.fixes[1], { title }));
  await app.publish({ pullRequest: { commitStyle: "conventional", branchPrefix: "bots/api-" } }, { run });
  const subject = app.show("log", "-1", "--format=%s", "bots/api-stripe");
  expect(subject.replaceAll("\u200B", "·")).toBe("fix(stripe): tell @·team that it fixes #·1 [·skip ci]\n");
  expect(app.pulls()[0].title).toBe("fix(stripe): fix the code for 2 Stripe API changes");
});
