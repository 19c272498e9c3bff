import { expect, test } from "vitest";
import { scratch } from "../../run/testing/scratch.ts";
import { applyEdits } from "../edits.ts";
import { pinEdits } from "./pins.ts";
import { move } from "./testing/move.ts";

const asks = (range) => `{\r\n\t"dependencies": { "stripe": "${range}" }\r\n}`;
const LOCK = JSON.stringify({ packages: { "node_modules/stripe": { version: "17.5.0" } } });
const offline = (files, ecosystem = "npm", file = "a.ts") =>
  move(scratch(files), ecosystem, file, { install: false });

test("with no install the manifest moves, and the stale lockfile blocks the merge with its command", async () => {
  const moved = await offline({ "package.json": asks("~17.5.0"), "package-lock.json": LOCK });
  expect(moved.after).toEqual({ "package.json": asks("~18.2.1") });
  expect(moved.blockers).toEqual([
    expect.stringMatching(/`package-lock.json` is stale.*`npm install --package-lock-only.*18\.2\.1/),
  ]);
});

test("a missing tool is named, with the command", async () => {
  const repo = scratch({ "pyproject.toml": '[project]\ndependencies = ["stripe==11.4.0"]', "uv.lock": "" });
  const moved = await move(repo, "pypi", "a.py", { env: { PATH: scratch() } });
  expect(moved.blockers).toEqual([expect.stringMatching(/uv is not installed.*run `uv lock/)]);
});

test("a range with no lockfile is a caveat, and a fork a blocker", async () => {
  expect((await offline({ "package.json": asks("^17.5.0") })).caveats).toEqual([
    expect.stringMatching(/No lockfile holds/),
  ]);
  const fork = await offline({ "package.json": asks("github:acme/stripe"), "package-lock.json": LOCK });
  expect([fork.after, fork.blockers]).toEqual([{}, [expect.stringMatching(/no range of releases/)]]);
});

test("an unrelated project in the same repository keeps its release", async () => {
  const moved = await offline(
    { "a/package.json": asks("17.5.0"), "b/package.json": asks("17.5.0") },
    "npm",
    "a/x.ts",
  );
  expect(Object.keys(moved.after)).toEqual(["a/package.json"]);
});

test("every Deno import of the same release moves", async () => {
  const imports = (release) => `import Stripe from "https://cdn.example/stripe@${release}?target=deno";`;
  const moved = await offline({
    "a.ts": imports("17.5.0"),
    "types.ts": imports("17.5.0"),
    "other.ts": imports("12.0.0"),
  });
  expect(moved.after).toEqual({ "a.ts": imports("18.2.1"), "types.ts": imports("18.2.1") });
});

test("all of a project's requirements files move, and a Maven property in its place", async () => {
  const pip = {
    "requirements/base.in": "stripe\n",
    "requirements/base.txt": "stripe==11.4.0\n",
    "requirements/dev.txt": "stripe==11.4.0  # x\n",
  };
  expect((await offline(pip, "pypi", "a.py")).after).toEqual({
    "requirements/base.txt": "stripe==12.2.0\n",
    "requirements/dev.txt": "stripe==12.2.0  # x\n",
  });
  const pom =
    "<s>28.2.0</s><dependency><groupId>com.stripe</groupId><artifactId>stripe-java</artifactId><version>${s}</version></dependency>";
  expect((await offline({ "pom.xml": pom }, "maven", "A.java")).after).toEqual({
    "pom.xml": pom.replace("28.2.0", "29.2.0"),
  });
});

test.each([
  ["{\n  // @ts-expect-error old\n  apiVersion: 'OLD',\n}", true, "{\n  apiVersion: 'NEW',\n}"],
  ["{\r\n  // @ts-ignore\r\n  apiVersion: 'OLD'\r\n}", true, "{\r\n  apiVersion: 'NEW'\r\n}"],
  ["{\n  // @ts-ignore\n  apiVersion: 'OLD',\n}", false, "{\n  // @ts-ignore\n  apiVersion: 'NEW',\n}"],
  [
    "{\n  // @ts-ignore\n  apiVersion: 'OLD', bad: 1,\n}",
    true,
    "{\n  // @ts-ignore\n  apiVersion: 'NEW', bad: 1,\n}",
  ],
  [
    "{\n  // @ts-ignore\n  a: '1',\n  apiVersion: 'OLD',\n}",
    true,
    "{\n  // @ts-ignore\n  a: '1',\n  apiVersion: 'NEW',\n}",
  ],
])("pin %# loses its ignore comment only where that is dead", (before, typed, after) => {
  const repo = scratch({ "a.ts": before });
  const start = before.indexOf("OLD");
  expect(
    applyEdits(repo, pinEdits(repo, { file: "a.ts", start, end: start + 3, value: "OLD" }, "NEW", typed))[0]
      .after,
  ).toBe(after);
});
