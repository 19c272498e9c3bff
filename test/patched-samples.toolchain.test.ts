import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { exec } from "../packages/core/src/run/exec.ts";
import { commitAll, git, scratch } from "../packages/core/src/run/testing/scratch.ts";
import { driftpatch, root } from "./testing/command-line.ts";
import { deliveries, loopbackStripe } from "./testing/loopback-stripe.ts";

const BASIL = "2025-08-27.basil";
const CLOVER = "2025-12-15.clover";
// From this version's release on, stripe-python's objects are not dictionaries.
const DAHLIA = "2026-03-25.dahlia";

async function sh(cwd, line, env = {}) {
  const { exitCode, stdout, stderr } = await exec("sh", ["-c", line], {
    cwd,
    env: { ...process.env, ...env },
  });
  expect(exitCode, `${line}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

function sample(language) {
  const repo = scratch({ ".gitignore": "node_modules\npackage-lock.json\nout\n.sdk\n__pycache__\n" });
  cpSync(join(root, "test/samples/upgrades", language), repo, { recursive: true });
  return commitAll(repo);
}

/** The sample after an upgrade that rewrote every site, and that a second run has nothing to add to. */
function upgraded(language, to) {
  const repo = sample(language);
  const migrate = (out) => {
    const flags = ["--upgrade", "--to", to, "--no-install", "--json", "--out", out];
    const { status, stdout, stderr } = driftpatch(["migrate", "--repo", repo, ...flags]);
    expect(status, stderr).toBe(0);
    return JSON.parse(stdout).results.flatMap((result) => result.sites);
  };
  const [first, second] = [scratch(), scratch()];
  const sites = migrate(first);
  expect(sites.length).toBeGreaterThan(10);
  expect(sites.filter((site) => site.verdict !== "patched")).toEqual([]);
  git(repo, "apply", join(first, "changes.patch"));
  commitAll(repo);
  migrate(second);
  const again = join(second, "changes.patch");
  expect(existsSync(again) ? readFileSync(again, "utf8") : "").toBe("");
  return repo;
}

const END = "2023-12-14T22:13:20.000Z";
const VALUES = {
  period: ["active", 1_700_000_000, END],
  renewals: ["sub_1 1702592000"],
  invoices: [
    {
      raw: "sub_1",
      oneOff: false,
      id: "sub_1",
      team: "blue",
      lines: [
        ["price_pro", false],
        ["none", true],
      ],
    },
    { raw: null, oneOff: true, id: "none", team: "none", lines: [["none", false]] },
  ],
  expanded: [1_702_592_000, null],
  subscribed: [
    ["SPRING", "pi_1_secret"],
    [null, "pi_1_secret"],
  ],
  preview: "price_team at 1700000500",
  webhooks: [["sub_1", ["price_pro", "none"]], ["one-off", ["none"]], END],
};

describe.each([
  {
    language: "typescript",
    install: `npm install --ignore-scripts --no-audit && "${root}node_modules/.bin/tsc" -p .`,
    start: "node out/main.js",
  },
  {
    language: "python",
    install: "python3 -m pip install --quiet --target .sdk -r requirements.txt",
    start: "PYTHONPATH=.sdk python3 main.py",
  },
])("$language, with the real SDK against a loopback Stripe", ({ language, install, start }) => {
  async function valuesOf(repo, ...payloads) {
    await sh(repo, install);
    const STRIPE_PORT = String(await loopbackStripe());
    const run = async (shape) => {
      const env = { STRIPE_PORT, DELIVERIES: JSON.stringify(deliveries(shape)), no_proxy: "127.0.0.1" };
      return JSON.parse(await sh(repo, start, env));
    };
    return Promise.all(payloads.map(run));
  }

  test("the old code gives these values on the old payloads", async () => {
    expect(await valuesOf(sample(language), "old")).toEqual([VALUES]);
  });

  test.each([BASIL, DAHLIA])("upgraded to %s, it gives them on old and new payloads", async (to) => {
    expect(await valuesOf(upgraded(language, to), "old", "new")).toEqual([VALUES, VALUES]);
  });
});

test.each([BASIL, DAHLIA])("Go upgraded to %s compiles, and gofmt has nothing to change", async (to) => {
  const repo = upgraded("go", to);
  await sh(repo, "go mod tidy && go build ./...");
  expect(await sh(repo, "gofmt -d .")).toBe("");
});

test.each([CLOVER, DAHLIA])("Java upgraded to %s compiles", async (to) => {
  const repo = upgraded("java", to);
  await sh(repo, "mvn --batch-mode --quiet compile");
  expect(existsSync(join(repo, "target/classes/billing/Billing.class"))).toBe(true);
});

test("upgraded Ruby passes its syntax check", async () => {
  expect(await sh(upgraded("ruby", BASIL), "ruby -wc billing.rb")).toContain("Syntax OK");
});

test("upgraded PHP passes its syntax check", async () => {
  expect(await sh(upgraded("php", BASIL), "php -l Billing.php")).toContain("No syntax errors");
});
