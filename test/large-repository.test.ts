import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { packageIndex } from "../packages/core/src/ecosystems/testing/package-index.ts";
import { exec } from "../packages/core/src/run/exec.ts";
import { scratch } from "../packages/core/src/run/testing/scratch.ts";
import { npm } from "../packages/core/src/stages/testing/releases.ts";
import { root } from "./testing/command-line.ts";

const FILES = {
  "package.json": JSON.stringify({ dependencies: { acme: "1.0.0" } }),
  "client.ts": 'import { Acme } from "acme";\nexport const acme = new Acme("k");',
  "jobs.ts":
    'import { acme } from "./client";\nimport { clear } from "./clear";\nacme.del("a");\nclear(acme);',
  "clear.ts": "export const clear = (client) => client.purgeAllThings();",
};
/** Enough files that values are followed in a part of them, and enough text that tables are read on another thread. */
const BALLAST = Object.fromEntries(
  Array.from({ length: 520 }, (_, at) => [
    `more/${at}.ts`,
    `export const del${at} = 1;\n// ${"x ".repeat(1000)}`,
  ]),
);

/** The built command, since only built code can start a thread, against a registry on the loopback. */
async function migrate(files, { isBroken = (_path) => false, cache = scratch() } = {}) {
  const index = packageIndex({ npm });
  const server = createServer(async ({ url, headers }, response) => {
    const reply = await index.fetch(`http://127.0.0.1${url}`);
    const body = url.endsWith(".tgz")
      ? Buffer.from(await reply.arrayBuffer())
      : (await reply.text()).replaceAll("127.0.0.1", headers.host);
    response.writeHead(isBroken(url) ? 503 : reply.status).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const out = scratch();
  const args = ["migrate", "--no-install", "--provider", "npm:acme", "--cache", cache, "--out", out];
  await exec(process.execPath, [join(root, "packages/cli/bin/driftpatch.js"), ...args], {
    cwd: scratch(files),
    env: { PATH: process.env.PATH, npm_config_registry: `http://127.0.0.1:${server.address().port}/npm/` },
  });
  const { results } = JSON.parse(readFileSync(join(out, "run.json"), "utf8"));
  return { results, downloads: index.requests.filter((path) => path.endsWith(".tgz")) };
}

test("a large repository has the sites of a small one, and each release is downloaded once, even with no cache", async () => {
  const cache = join(scratch({ file: "" }), "file/cache");
  const [small, large] = [await migrate(FILES), await migrate({ ...FILES, ...BALLAST }, { cache })];
  const places = large.results.flatMap(({ sites }) => sites.map(({ file, line }) => `${file}:${line}`));
  expect(places.sort()).toEqual(["clear.ts:1", "jobs.ts:3"]);
  expect(large.results).toEqual(small.results);
  expect(large.downloads).toEqual(["/npm/acme/-/1.0.0.tgz", "/npm/acme/-/2.0.0.tgz"]);
});

test("a release that the registry fails to serve is reported, and is asked for no more often than in a small one", async () => {
  const isBroken = (path) => path.endsWith("2.0.0.tgz");
  const [small, large] = [
    await migrate(FILES, { isBroken }),
    await migrate({ ...FILES, ...BALLAST }, { isBroken }),
  ];
  expect(large.results.map(({ outcome }) => outcome.reason).join()).toMatch(/was not examined.*answered 503/);
  expect(large.downloads).toEqual(small.downloads);
});
