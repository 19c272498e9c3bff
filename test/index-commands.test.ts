import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratch } from "../packages/core/src/run/testing/scratch.ts";
import { driftpatch, sampleRepo } from "./testing/command-line.ts";

const shop = {
  "src/money.ts": "export function total() {}\nexport function label() {}",
  "src/cart.ts": `import { total } from "./money";\nexport const sum = () => total();`,
  "src/title.ts": `import { label } from "./money";\nexport const title = () => label();`,
  "src/cart.test.ts": `import { sum } from "./cart";\nsum();`,
  "task.md": "The label of a price is wrong",
  "empty.md": "\n",
};
const run = (repo, ...args) => driftpatch([...args, "--repo", repo]);
const json = (repo, ...args) => JSON.parse(run(repo, ...args, "--json").stdout);

test("impact, risk, map and locate answer in the documented shapes", () => {
  const repo = scratch(shop);
  expect(json(repo, "impact", ".\\SRC\\money.ts", "total")).toMatchObject({
    file: "src/money.ts",
    blastRadius: 3,
    files: [
      { file: "src/cart.ts", distance: 1, via: "src/money.ts" },
      { file: "src/cart.test.ts", distance: 2, via: "src/cart.ts" },
    ],
    tests: ["src/cart.test.ts"],
    mermaid: expect.stringContaining("n1 --> n2"),
  });
  expect(json(repo, "risk", "--limit", "1")).toEqual({
    modules: [{ file: "src/money.ts", blastRadius: 3, direct: 2, tests: 1 }],
  });
  expect(run(repo, "map").stdout).toContain("src/cart.ts\n  2: sum = () => -> total\n");
  expect(json(repo, "locate", "--task", join(repo, "task.md")).files[0]).toMatchObject({
    path: "src/money.ts",
    symbols: [{ name: "label", line: 2 }],
  });
});

test("a wrong path, symbol or task is an error that names the cure", () => {
  const repo = scratch(shop);
  for (const [args, message] of [
    [["impact", "money.ts"], "Did you mean src/money.ts?"],
    [["impact", "src"], "src is a folder."],
    [["impact", "src/money.ts", "totl"], "Did you mean total?"],
    [["map", "--tokens", "0"], "Give a whole number above zero."],
    [["locate", "--task", join(repo, "empty.md")], "Describe the task in it."],
  ]) {
    expect(run(repo, ...args)).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringContaining(message),
    });
  }
});

test("enough source for several threads is indexed whole, and once", () => {
  const text = (at) => `export function f${at}() {\n${"  g(1);\n".repeat(2000)}}\n`;
  const repo = scratch(Object.fromEntries(Array.from({ length: 150 }, (_, at) => [`${at}.ts`, text(at)])));
  const cache = ["--cache", scratch()];
  expect(json(repo, "index", ...cache)).toMatchObject({ files: 150, parsed: 150, symbols: 150 });
  expect(json(repo, "index", ...cache)).toMatchObject({ files: 150, parsed: 0, symbols: 150 });
});

test("import cycles, recursive flows, link loops and a 50 MB source end, and hide no site", () => {
  const repo = sampleRepo({
    "src/ping.ts": `import Stripe from "stripe";
import { pong } from "./pong";
export * from "./pong";
export const ping = (n) => (n ? pong(n - 1) : new Stripe("").subscriptions.retrieve("a"));`,
    "src/pong.ts": `import { ping } from "./ping";
export * from "./ping";
export const pong = (n) => ping(n);
export const end = async () => (await pong(3)).current_period_end;`,
    "src/huge.ts": `${"a();\n".repeat(10_000_000)}b.current_period_end;\n`,
  });
  symlinkSync("..", join(repo, "src/up"));
  symlinkSync("self.ts", join(repo, "src/self.ts"));
  expect(json(repo, "index").unsearchable).toEqual([{ file: "src/huge.ts", reason: "too-large" }]);
  expect(json(repo, "impact", "src/ping.ts", "ping").files).toMatchObject([{ file: "src/pong.ts" }]);
  const { status, stdout } = run(repo, "migrate", "--no-install", "--json");
  expect(status).toBe(0);
  expect(JSON.parse(stdout).results.flatMap(({ sites }) => sites)).toContainEqual(
    expect.objectContaining({ file: "src/pong.ts", line: 4, certainty: "confirmed" }),
  );
  expect(stdout).toContain("src/huge.ts");
}, 600_000);
