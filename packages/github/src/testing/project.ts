import { join } from "node:path";
import { readSource } from "@driftpatch/core/code/source";
import { recordBases } from "@driftpatch/core/patch/run-patch";
import { patchOf } from "@driftpatch/core/report/output-files";
import type { Run } from "@driftpatch/core/run/record/run";
import { hashWithInputs } from "@driftpatch/core/run/start";
import {
  commitAll,
  git,
  scratch,
  testContext,
  testRun,
  writeFiles,
} from "@driftpatch/core/run/testing/scratch";
import { expect, onTestFinished } from "vitest";
import { type Connection, connect } from "../api/client.ts";
import { type PublishOptions, publish } from "../pull-request/publish.ts";
import { startLoopback, TOKEN } from "./loopback.ts";
import { bareGit, branchesOf, newRepository, pullsOf } from "./repository.ts";

export const BRANCH = "driftpatch/stripe";
export const BILLING =
  "export const end = (sub) => sub.period_end;\n\n\n\n\nexport const plan = (invoice) => invoice.plan;\n";
const MOVES = { period_end: "items.end", plan: "parent.plan" };

/** A checkout, a loopback GitHub that holds its bare clone, and reviewed runs made from the checkout as it is. */
export async function project(files: Record<string, string> = {}, { enterprise = false } = {}) {
  const repo = commitAll(scratch({ "src/billing.js": BILLING, ...files }));
  const repository = newRepository(repo, join(scratch(), "origin.git"));
  const loopback = await startLoopback([repository], { enterprise });
  onTestFinished(async () => {
    await loopback.close();
    expect(loopback.violations).toEqual([]);
  });
  const cacheDir = scratch();
  const github = (connection: Partial<Connection> = {}) =>
    connect({
      repository: "acme/billing",
      token: TOKEN,
      apiUrl: loopback.url,
      fetch,
      paced: false,
      retries: 0,
      ...connection,
    });
  return {
    repo,
    repository,
    loopback,
    github,
    branches: () => [...branchesOf(repository).keys()],
    tip: (branch = BRANCH) => branchesOf(repository).get(branch),
    show: (...args: string[]) => bareGit(repository, args),
    pulls: () => pullsOf(repository),
    /** The writes since the last time that this was asked. */
    writes: () => loopback.calls.splice(0).flatMap((call) => (call.writes ? [call.id] : [])),
    /** A person commits to the checked-out branch, and pushes. */
    commit(changed: Record<string, string>) {
      writeFiles(repo, changed);
      git(repo, "add", "--all");
      git(repo, "commit", "--quiet", "--allow-empty", "--message=Work");
      git(repo, "push", "--quiet", "--force", repository.gitDir, "HEAD");
    },
    /** A person works on Driftpatch's branch in a clone of their own, and pushes. */
    workOnBranch(...commitArgs: string[]) {
      const clone = scratch();
      git(clone, "clone", "--quiet", `--branch=${BRANCH}`, repository.gitDir, ".");
      writeFiles(clone, { "notes.txt": "Mine.\n" });
      git(clone, "add", "--all");
      git(clone, "commit", "--quiet", ...commitArgs);
      git(clone, "push", "--quiet", "--force");
      return git(clone, "rev-parse", "HEAD");
    },
    publish(config: object = {}, options: Partial<PublishOptions> & { run?: Run; repo?: string } = {}) {
      const { repo: folder = repo, run = reviewedRun(folder) } = options;
      const patchFile = options.patchFile ?? patchOf(run, folder);
      return publish(run, testContext(folder, config, { cacheDir }), {
        github: github(),
        ...options,
        patchFile,
      });
    },
  };
}

export type Project = Awaited<ReturnType<typeof project>>;

export const REVIEW = {
  evidence: "verified-by-tests",
  evidenceReason: "A test depends on it.",
  findings: [],
  score: 1,
  affectedFiles: [],
  affectedTests: [],
  delegability: { complexity: 0.1, familiarity: 0.9, testability: 0.8, risk: 0.05, score: 0.37 },
};

/** What the earlier stages would hand over: one kept fix for each old field that `src/billing.js` still reads. */
export function reviewedRun(repo: string, alter: (run: Run) => unknown = () => undefined): Run {
  const file = "src/billing.js";
  const source = readSource(repo, file) ?? "";
  const parts = Object.entries(MOVES).map(([field, text]) => {
    const found = new RegExp(`(?<=(sub|invoice)\\.)${field}\\b`).exec(source);
    const place = found && { file, start: found.index, end: found.index + field.length };
    const line = source.slice(0, found?.index).split("\n").length;
    const site = {
      ...place,
      line,
      column: 1,
      kind: "read",
      origin: "response",
      certainty: "confirmed",
      gate: "allowed",
      brokenToday: true,
      verdict: "patched",
    };
    const change = {
      id: field,
      kind: "field-removed",
      breaking: true,
      subject: `billing.${field}`,
      description: `\`${field}\` moved.`,
      target: { on: "api" },
    };
    const outcome = found ? { outcome: "fixed", evidence: "verified-by-tests" } : { outcome: "no-usages" };
    const fix = {
      id: field,
      group: "stripe",
      title: `Read ${field} from ${text}`,
      author: "rule",
      results: [field],
      state: "kept",
      review: REVIEW,
    };
    return {
      result: { id: field, group: "stripe", title: field, change, sites: found ? [site] : [], outcome },
      fixes: found ? [{ ...fix, edits: [{ kind: "replace", ...place, text }] }] : [],
    };
  });
  const client = { id: "client", file, line: 1, version: "v2", versionFrom: "pin", pins: [] };
  const run = testRun({
    commit: git(repo, "rev-parse", "HEAD"),
    stages: ["spec-diff", "version-gate", "generate-patch", "impact-review"],
    providers: [
      { name: "stripe", title: "Stripe", versions: ["v1", "v2", "v3"], target: "v3", clients: [client] },
    ],
    results: parts.map((part) => part.result),
    fixes: parts.flatMap((part) => part.fixes),
  });
  alter(run);
  return recordBases(testRun({ ...run, configHash: hashWithInputs("test", run.job) }), repo);
}
