import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { configSchema } from "../run/config/schema.ts";
import { fixSchema } from "../run/record/fix.ts";
import { scratch } from "../run/testing/scratch.ts";
import { checkPolicy, mayAutoMerge } from "./policy.ts";

const creating = (files: string[], author = "model", text = "x\n") => ({
  author,
  edits: files.map((file) => ({ kind: "create", file, text })),
});
const violations = (fixes, policy = {}, repo = scratch()) =>
  checkPolicy(repo, fixes, configSchema.parse({ policy }).policy);
const many = (count: number, prefix = "f") => Array.from({ length: count }, (_, at) => `${prefix}${at}.ts`);

test.each([
  ".env",
  "apps/web/.env.production",
  "certs/server.PEM",
  "config/credentials.yml.enc",
  ".npmrc",
  "prisma/migrations/1/migration.sql",
  "db/migrate/1_add.rb",
  "infra/main.ts",
  "deploy/main.tf",
  "apps/api/Dockerfile",
  ".GitHub/Workflows/ci.yml",
  ".github/driftpatch.yaml",
  "../outside.ts",
  ".git/hooks/pre-commit",
])("%s is blocked by default", (file) => {
  expect(violations([creating([file])])).toEqual([expect.stringContaining(`\`${file}\``)]);
});

test.each([
  "src/env.ts",
  "src/secrets.ts",
  "src/infrastructure/stripe.ts",
  "src/migrate.ts",
  "app/[id]/page.tsx",
])("%s is allowed", (file) => {
  expect(violations([creating([file])])).toEqual([]);
});

test("the config allows, blocks and unblocks", () => {
  const policy = {
    allow: ["src/", "./db/**"],
    block: ["src/legacy"],
    unblock: ["db/migrate/**", "src/legacy/**"],
  };
  expect(
    violations([creating(["src/a.ts", "db/migrate/1.rb", "lib/b.ts", "src/legacy/c.ts"])], policy),
  ).toEqual(["`lib/b.ts` is outside `policy.allow`.", "`src/legacy/c.ts` is blocked by `policy.block`."]);
});

test("a link leads no edit into a blocked path, or out of the repository", () => {
  const repo = scratch({ ".github/workflows/ci.yml": "" });
  symlinkSync(".github/workflows", join(repo, "docs"));
  symlinkSync(scratch(), join(repo, "out"));
  expect(violations([creating(["docs/new.yml", "out/a.ts"])], {}, repo)).toEqual([
    expect.stringContaining("`.github/workflows/new.yml` is a blocked path"),
    "`out/a.ts` leads outside the repository.",
  ]);
});

test("limits count a pull request's fixes together, rules apart from others, and no lockfile", () => {
  expect(
    violations([
      creating(many(10)),
      creating(many(100, "r"), "rule"),
      creating(["yarn.lock"], "model", "x\n".repeat(9999)),
    ]),
  ).toEqual([]);
  expect(violations([creating(many(6)), creating(many(5, "p"), "person")])).toEqual([
    "The patch changes 11 files, and `policy.maxFiles` is 10.",
  ]);
  expect(violations([creating(["a.ts"], "rule", "x\n".repeat(5001))])).toEqual([
    "The patch changes 5001 lines, and `policy.maxRuleLines` is 5000.",
  ]);
});

const delegability = { complexity: 0, familiarity: 1, testability: 1, risk: 0, score: 0.5 };
const review = {
  evidence: "verified-by-tests",
  evidenceReason: "",
  findings: [],
  score: 1,
  affectedFiles: [],
  affectedTests: [],
  delegability,
};

test.each([
  ["nothing", {}, undefined],
  ["autonomy", { config: { autonomy: 3 } }, "auto-merge needs 4"],
  [
    "weaker evidence",
    { fix: { review: { ...review, evidence: "typecheck-only" } } },
    "not `verified-by-tests`",
  ],
  ["delegability", { config: { delegability: { threshold: 0.5 } } }, "not above 0.5"],
  ["a caveat", { fix: { caveats: ["One item only."] } }, "caveat"],
  ["a blocker", { fix: { blockers: ["Not yet."] } }, "needs a person"],
  ["a checklist", { fix: { checklist: [{ text: "Move the endpoint." }] } }, "steps"],
  ["a dropped fix", { fix: { state: "dropped" } }, "has not passed review"],
  ["a blocked path", { fix: creating([".env"]) }, "blocked path"],
  ["a branch with no required checks", { branch: { requiresChecks: false } }, "`policy.requireGreenCi`"],
  [
    "a branch with no required review",
    { config: { policy: { requireReview: true } } },
    "`policy.requireReview`",
  ],
])("auto-merge is stopped by %s", (_name, given, reason) => {
  const fix = fixSchema.parse({
    id: "f",
    group: "g",
    title: "Fix",
    results: [],
    state: "kept",
    review,
    ...creating(["a.ts"]),
    ...given.fix,
  });
  const config = configSchema.parse({ autonomy: 4, ...given.config });
  expect(
    mayAutoMerge(scratch(), [fix], config, { requiresChecks: true, requiresReview: false, ...given.branch }),
  ).toEqual({
    allowed: reason === undefined,
    reasons: reason ? [expect.stringContaining(reason)] : [],
  });
});
