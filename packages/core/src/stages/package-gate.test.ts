import { expect, test } from "vitest";
import { tarOf, zipOf } from "../ecosystems/testing/package-index.ts";
import { comparePackages } from "../providers/package-comparison.ts";
import { bumpComment, bumpPullRequestText } from "../report/bump.ts";
import { commitAll, git, scratch, writeFiles } from "../run/testing/scratch.ts";
import { packageRun } from "./testing/package-run.ts";
import { go, npm, pypi } from "./testing/releases.ts";

const manifest = (dependencies) => `${JSON.stringify({ dependencies }, null, 2)}\n`;
const upgrade = (provider) => ({ provider, upgrade: true });
const CLIENT = 'import { Acme } from "acme";\nconst acme = new Acme("key");\n';
const outcomeOfUpgrade = ({ results }) => results.find(({ id }) => id.endsWith("-upgrade")).outcome.outcome;

test("an npm upgrade renames, moves, regroups arguments and drops an envelope, and leaves look-alikes", async () => {
  const own = "const own = { del(id) {} };\nown.del(1);\nacme.ping();\n";
  const { after, run } = await packageRun(
    { npm },
    {
      "package.json": manifest({ acme: "1.0.0" }),
      "app.js": `${CLIENT}acme.del("a");
export const file = (a, b) => acme.files.get(a, b);
export const made = async () => (await acme.createThing({ name: "a" })).data.name;
${own}`,
    },
    upgrade("npm:acme"),
  );
  expect(after["app.js"]).toBe(`${CLIENT}acme.remove("a");
export const file = (a, b) => acme.files.get(b, { folder_id: a });
export const made = async () => (await acme.things.create({ name: "a" })).name;
${own}`);
  expect(after["package.json"]).toContain('"acme": "2.0.0"');
  expect(outcomeOfUpgrade(run)).toBe("fixed");
  expect(run.notes).toContain("`acme` 2.0.0 needs Node 22.0.0 or later.");
});

test("a namesake with another route is refused, and an untraced call of a lost method is a doubt", async () => {
  const { after, run, sites } = await packageRun(
    { npm },
    {
      "package.json": manifest({ acme: "1.0.0" }),
      "app.js": `${CLIENT}acme.tables.query("a");\n`,
      "job.js": "export const job = (client) => client.purgeAllThings();\n",
    },
    upgrade("npm:acme"),
  );
  expect(sites).toEqual(["app.js:3 left", "job.js:1 uncertain"]);
  expect(Object.keys(after)).toEqual(["package.json"]);
  expect(run.results.map(({ change }) => change?.suggestion)).toContain("sources.query");
  expect(outcomeOfUpgrade(run)).toBe("needs-human");
});

test("a Python upgrade moves an import, and reads a former dict by name, in tests for a key too", async () => {
  const { after, sites } = await packageRun(
    { pypi },
    {
      "requirements.txt": "acme==1.0.0\n",
      "app.py": `import acme
from acme.errors import Refused

thing = acme.fetch(1)
if "name" in thing:
    print(thing["name"], {"name": 1}["name"])
if "name" in thing and thing.name is not None:
    acme.count("a")
acme.fetch(1, colour="red")
`,
      "handler.py": 'import acme\n\nacme.watch(lambda event, context: context["name"])\n',
      "mixed.py": 'import acme, other\n\nthing = other.cached() or acme.fetch(1)\nprint(thing["name"])\n',
    },
    upgrade("pypi:acme"),
  );
  expect(after["app.py"]).toBe(`import acme
from acme import Refused

thing = acme.fetch(1)
if thing.name is not None:
    print(thing.name, {"name": 1}["name"])
if thing.name is not None:
    acme.count("a")
acme.fetch(1, colour="red")
`);
  expect(sites.filter((site) => !site.endsWith("patched"))).toEqual([
    "app.py:8 left",
    "app.py:9 left",
    "mixed.py:4 uncertain",
  ]);
});

const GO_APP = `package main

import "example.com/acme"

func main() {
	acme.Dial("a")
	rights := acme.Rights()
	println(rights["pull"])
	acme.Close(true)
}

func host(config *acme.Config) string { return config.Host }
`;
const GO_PATCHED = GO_APP.replace('acme"', 'acme/v2"')
  .replace("Dial", "Open")
  .replace("Config", "Options")
  .replace('["pull"]', ".GetPull()");
const goMod = (line) => `module app\n\ngo 1.22\n\nrequire example.com/${line}\n`;

test("a Go upgrade names the new major, follows a note and reads a former map through its getter", async () => {
  const files = { "go.mod": goMod("acme v1.0.0"), "main.go": GO_APP };
  const { after, sites } = await packageRun({ go }, files, upgrade("go:example.com/acme"));
  expect(after).toEqual({ "go.mod": goMod("acme/v2 v2.0.0"), "main.go": GO_PATCHED });
  expect(sites.filter((site) => !site.endsWith("patched"))).toEqual(["main.go:9 left"]);
});

test("without an upgrade, what the next major touches is held, and what the locked release lacks is broken today", async () => {
  const app = "import acme\nfrom acme.errors import Refused\n";
  const on = (release) =>
    packageRun(
      { pypi },
      { "requirements.txt": `acme==${release}\n`, "app.py": app },
      {},
      { providers: { "pypi:acme": {} } },
    );
  const ahead = await on("1.0.0");
  expect([ahead.sites, ahead.after]).toEqual([["app.py:2 held"], {}]);
  const today = await on("2.0.0");
  expect(today.run.results[0].sites).toMatchObject([{ brokenToday: true, verdict: "patched" }]);
});

test("a doubted use of what the locked release lacks is not broken today", async () => {
  const { run } = await packageRun(
    { npm },
    {
      "package.json": manifest({ acme: "2.0.0" }),
      "app.js": `${CLIENT}import other from "other";\nacme.del("a");\n(other.cached() || acme).del("a");\n`,
    },
    { provider: "npm:acme" },
  );
  expect(run.results.flatMap(({ sites }) => sites)).toMatchObject([
    { certainty: "confirmed", brokenToday: true },
    { certainty: "uncertain", brokenToday: false },
  ]);
});

test("arguments that are named after an earlier release's order are broken today, and are not patched", async () => {
  const { run } = await packageRun(
    { npm },
    {
      "package.json": manifest({ acme: "2.0.0" }),
      "app.js": `${CLIENT}export const file = (folderId, fileId) => acme.files.get(folderId, fileId);\n`,
    },
    { provider: "npm:acme" },
  );
  expect(run.results.flatMap(({ sites }) => sites)).toMatchObject([
    { certainty: "uncertain", brokenToday: true, verdict: "left" },
  ]);
});

test("a watched package needs no config, and one that no manifest names costs no request", async () => {
  const { sites, requests } = await packageRun(
    { npm: { "resend@1.0.0": npm["acme@1.0.0"], "resend@2.0.0": npm["acme@2.0.0"] } },
    {
      "package.json": manifest({ resend: "1.0.0" }),
      "app.js": `${CLIENT.replace('"acme"', '"resend"')}acme.del("a");\n`,
    },
    {},
    { watchPackages: true },
  );
  expect(sites).toEqual(["app.js:3 held"]);
  expect(requests.filter((path) => !path.includes("resend"))).toEqual([]);
});

test("diff gives each cause once", async () => {
  const { context } = await packageRun(
    { pypi },
    { "requirements.txt": "acme==1.0.0\n" },
    { provider: "pypi:acme" },
  );
  const { changes } = await comparePackages("pypi:acme@1.0.0", "pypi:acme@2.0.0", context);
  expect(changes.map(({ description }) => description).sort()).toEqual([
    "`Thing` is no longer a dict.",
    "`acme.count` is now a stub that raises.",
    "`acme.errors` can no longer be imported.",
    "`acme.fetch()` no longer takes `colour`.",
  ]);
});

test("a bot's grouped update gets a row for each package, and its fixes in one group", async () => {
  const files = (was) => ({
    "package.json": manifest({
      acme: was ? "1.0.0" : "2.0.0",
      bare: was ? "1.0.0" : "1.1.0",
      still: "1.0.0",
    }),
    "py/requirements.txt": `acme==${was ? 1 : 2}.0.0\n`,
    "go/go.mod": goMod(was ? "acme v1.0.0" : "acme/v2 v2.0.0"),
  });
  const repo = commitAll(
    scratch({
      ...files(true),
      "app.js": `import "bare";\n${CLIENT}acme.del("a");\n`,
      "py/app.py": "import acme\n\nacme.fetch(1)\n",
      "go/main.go": GO_APP,
    }),
  );
  git(repo, "switch", "--quiet", "--create", "bot");
  writeFiles(repo, files(false));
  git(repo, "commit", "--quiet", "--all", "--message=Bump");
  // What the base has gained since is not the bot's.
  git(repo, "switch", "--quiet", "main");
  writeFiles(repo, {
    "package.json": files(true)["package.json"].replace('"still": "1.0.0"', '"still": "3.0.0"'),
  });
  git(repo, "commit", "--quiet", "--all", "--message=Other");
  git(repo, "switch", "--quiet", "bot");

  const published = { npm: { ...npm, "bare@1.0.0": {}, "bare@1.1.0": {} }, pypi, go };
  const { run, after } = await packageRun(published, repo, { since: "main" });
  expect(bumpComment(run).match(/^\| `.* \| \d.* \| \d.*/gm)).toEqual([
    "| `acme` | 1.0.0 | 2.0.0 | 1 site, fixed |",
    "| `acme` | 1.0.0 | 2.0.0 | Touches nothing that you use |",
    "| `bare` | 1.0.0 | 1.1.0 | **Not examined** |",
    "| `example.com/acme` | 1.0.0 | 2.0.0 | 4 sites, fixed; **1 site left** |",
  ]);
  expect(bumpComment(run)).toContain("cannot show a change of behaviour");
  expect(Object.keys(after).sort()).toEqual(["app.js", "go/main.go"]);
  expect(after["go/main.go"]).toBe(GO_PATCHED);
  expect(run.fixes.map(({ group }) => group)).toEqual(["dependencies", "dependencies"]);
  expect(bumpPullRequestText(run).title).toBe("Fix the code for acme 2.0.0 and example.com/acme 2.0.0");
  await expect(packageRun(published, repo, { since: "nowhere" })).rejects.toThrow("fetch-depth: 0");
});

const whole = { "index.d.ts": "export {};\n".repeat(500) };
const statingSize = (zip) => {
  const bytes = Buffer.from(zip);
  bytes.writeUInt32LE(2 ** 29 + 1, bytes.lastIndexOf("PK\x01\x02") + 24);
  return bytes;
};

test.each([
  ["npm", "huge", tarOf(whole, 2 ** 30), /larger than \d+ MiB/],
  ["npm", "truncated", tarOf(whole).subarray(0, 60), /cannot be unpacked/],
  ["npm", "leaving its folder", tarOf({ "../../index.d.ts": "" }), /leaves its folder/],
  [
    "pypi",
    "huge",
    statingSize(
      zipOf({ "acme.py": "x", data: Array.from({ length: 200_000 }, (_, at) => at * 7919).join() }),
    ),
    /larger than \d+ MiB/,
  ],
  ["pypi", "truncated", zipOf({ "acme.py": "" }).subarray(0, 60), /cannot be unpacked/],
  ["pypi", "leaving its folder", zipOf({ "../acme.py": "" }), /leaves its folder/],
])("an archive of %s that is %s is not examined, and says why", async (ecosystem, _, bytes, cause) => {
  const files = {
    "package.json": manifest({ acme: "1.0.0" }),
    "app.js": CLIENT,
    "requirements.txt": "acme==1.0.0\n",
    "app.py": "import acme\n",
  };
  const { run } = await packageRun({ [ecosystem]: { "acme@1.0.0": bytes } }, files, {
    provider: `${ecosystem}:acme`,
  });
  expect(run.results).toMatchObject([
    { outcome: { outcome: "needs-human", reason: expect.stringMatching(cause) } },
  ]);
});

test("when only the next major cannot be read, what is broken today is still reported", async () => {
  const { run, sites } = await packageRun(
    { npm: { ...npm, "acme@3.0.0": tarOf(whole).subarray(0, 60) } },
    { "package.json": manifest({ acme: "2.0.0" }), "app.js": `${CLIENT}acme.del("a");\n` },
    { provider: "npm:acme" },
  );
  expect(sites).toEqual(["app.js:3 patched"]);
  expect(run.providers[0].gaps).toMatchObject([
    { file: "package.json", reason: expect.stringContaining("`acme` was not examined past 2.0.0.") },
  ]);
});
