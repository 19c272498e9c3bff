import { execFileSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { table } from "@driftpatch/core/report/markdown";
import { listFiles } from "@driftpatch/core/repository/files";
import { InputError } from "@driftpatch/core/run/errors";
import { withScratch } from "@driftpatch/core/run/scratch-folder";
import { Command } from "commander";
import {
  cellsOf,
  driftpatch,
  MEASURE_HEADER,
  type Measure,
  type MeasuredCommand,
  measure,
  measureInTurns,
} from "../measure.ts";

type Options = { repo?: string; base?: string; ctags: string; rounds: number };

/** A run, and the name of the run that it is compared with. */
type Row = MeasuredCommand & { against?: string };

const SAMPLE = fileURLToPath(new URL("../../../../test/samples/billing-app", import.meta.url));
/** What an edit costs depends on the file, so several are tried, chosen without regard to what they hold. */
const SIZE_PERCENTILES = [10, 20, 30, 40, 50, 60, 70, 80, 90];
const STRIPE = ["--provider", "stripe"];

export const command: Command = new Command("runs")
  .description("time `migrate` with an empty cache, after a change, with many sites and with checks")
  .option("--repo <dir>", "a large checkout that uses Stripe, to compare with universal-ctags; it is copied")
  .option("--base <file>", "the command of another release, to compare the sample's checks with")
  .option("--ctags <program>", "universal-ctags", "ctags")
  .option("--rounds <count>", "how often each is run; the median counts", Number, 3)
  .action((options: Options) =>
    withScratch(async (work) => {
      const { repo, base, ctags, rounds } = options;
      report(sampleRows(work), rounds);
      report(siteRows(work), rounds);
      if (repo) report(await largeRows(resolve(repo), work, ctags), rounds);
      if (base) compareChecks(resolve(base), work, rounds);
    }),
  );

function report(rows: Record<string, Row>, rounds: number): void {
  const taken = measureInTurns(rows, rounds);
  const ratios = (name: string, own: Measure): string[] => {
    const against = rows[name]?.against ?? "";
    const other = taken[against];
    if (!other) return ["", ""];
    return [
      `${(own.seconds / other.seconds).toFixed(2)} of "${against}"`,
      (own.cpuSeconds / other.cpuSeconds).toFixed(2),
    ];
  };
  const cells = Object.entries(taken).map(([name, own]) => [name, ...cellsOf(own), ...ratios(name, own)]);
  console.log(`${table(["Run", ...MEASURE_HEADER, "Ratio", "Of CPU"], cells)}\n`);
}

const emptying = (folder: string) => (): void => rmSync(folder, { recursive: true, force: true });

/** Its cache lies beside the checkout. */
function migrate(repo: string, ...args: string[]): string[] {
  return driftpatch("migrate", "--no-install", "--repo", repo, "--cache", `${repo}-cache`, ...args);
}

function sampleIn(work: string, name: string): string {
  const repo = join(work, name);
  cpSync(SAMPLE, repo, { recursive: true, filter: (path) => !path.includes("node_modules", SAMPLE.length) });
  const git = [
    "-C",
    repo,
    "-c",
    "user.name=Bench",
    "-c",
    "user.email=bench@example.com",
    "-c",
    "commit.gpgsign=false",
  ];
  for (const args of [
    ["init", "-q"],
    ["add", "."],
    ["commit", "-qm", "Start"],
  ])
    execFileSync("git", [...git, ...args]);
  return repo;
}

function sampleRows(work: string): Record<string, Row> {
  const [repo, older] = [sampleIn(work, "sample"), sampleIn(work, "older")];
  // Only the last release of a major has its export table shipped.
  rmSync(join(older, "package-lock.json"));
  writeFileSync(join(older, "package.json"), JSON.stringify({ dependencies: { stripe: "18.2.0" } }));
  const cold = (dir: string, ...args: string[]): Row => ({
    argv: migrate(dir, ...args),
    prepare: emptying(`${dir}-cache`),
    against: "The sample, warm",
  });
  return {
    "The sample, empty cache, every provider": cold(repo),
    "The sample, empty cache": cold(repo, ...STRIPE),
    "The sample, warm": { argv: migrate(repo, ...STRIPE) },
    "The sample on stripe 18.2.0, empty cache": cold(older, ...STRIPE),
  };
}

/** Code with this many sites, by where they stand. */
const SITE_SHAPES: Record<string, (places: number[]) => string[]> = {
  file: (places) =>
    places.map(
      (at) =>
        `export async function end${at}(id: string) {\n  const subscription = await stripe.subscriptions.retrieve(id);\n  return subscription.current_period_end;\n}\n`,
    ),
  function: (places) => [
    "export async function rank(id: string, step: number) {",
    "  const invoice = await stripe.invoices.retrieve(id);",
    ...places.map((at) => `  if (step === ${at} && invoice.subscription) return ${at};`),
    "}\n",
  ],
  class: (places) => [
    "export class Plans {",
    ...places.map(
      (at) =>
        `  async end${at}(id: string) {\n    this.plan = await stripe.subscriptions.retrieve(id);\n    return this.plan.current_period_end;\n  }`,
    ),
    "}\n",
  ],
};

function siteRows(work: string): Record<string, Row> {
  const rows = Object.entries(SITE_SHAPES).flatMap(([place, linesOf]) => {
    const row = (count: number): Row => {
      const repo = sampleIn(work, `sites-${place}-${count}`);
      const lines = linesOf(Array.from({ length: count }, (_, at) => at));
      writeFileSync(
        join(repo, "src/many.ts"),
        ['import { stripe } from "./stripe.js";\n', ...lines].join("\n"),
      );
      return { argv: migrate(repo, ...STRIPE), prepare: emptying(`${repo}-cache/gate`) };
    };
    const few = `100 sites in one ${place}`;
    return [
      [few, row(100)],
      [`1,000 sites in one ${place}`, { ...row(1000), against: few }],
    ];
  });
  return Object.fromEntries(rows);
}

async function largeRows(original: string, work: string, ctags: string): Promise<Record<string, Row>> {
  const { files, sources } = await listFiles({ repo: original, env: process.env });
  const repo = join(work, "large");
  for (const file of files) cpSync(join(original, file), join(repo, file));
  writeFileSync(join(work, "sources"), sources.map(({ path }) => `${path}\n`).join(""));
  const bySize = sources.toSorted((a, b) => a.size - b.size).map(({ path }) => join(repo, path));
  const client = bySize.find((file) => /new Stripe\(/.test(readFileSync(file, "utf8")));
  if (!client) throw new InputError(`${original} makes no Stripe client.`, "Name a checkout that does.");
  const against = "universal-ctags";
  const cold = (...args: string[]): Row => ({
    argv: migrate(repo, ...args),
    prepare: emptying(`${repo}-cache`),
    against,
  });
  const changed = (file: string): Row => ({
    argv: migrate(repo),
    prepare: () => writeFileSync(file, `// Changed.\n${readFileSync(file, "utf8")}`),
    against,
  });
  return {
    // It has no parser of its own for TSX, and would skip those files unless told.
    [against]: { argv: [ctags, "--map-TypeScript=+.tsx", "-L", "../sources", "-f", "../tags"], cwd: repo },
    "Empty cache": cold(...STRIPE),
    "Empty cache, every provider": cold(),
    ...Object.fromEntries(
      SIZE_PERCENTILES.map((percent) => [
        `The file at the ${percent}th percentile of size changed, every provider`,
        changed(bySize[Math.floor((bySize.length * percent) / 100)] ?? client),
      ]),
    ),
    "The client's file changed, every provider": changed(client),
  };
}

function compareChecks(base: string, work: string, rounds: number): void {
  const repo = sampleIn(work, "checked");
  const args = (name: string): string[] => [
    "migrate",
    "--repo",
    repo,
    "--cache",
    join(work, name),
    "--out",
    join(work, `${name}-out`),
  ];
  const [own, other] = [driftpatch(...args("own")), [process.execPath, base, ...args("base")]];
  // The package manager's own cache serves both.
  measure({ argv: own });
  report(
    {
      "The other release, with checks, empty cache": { argv: other, prepare: emptying(join(work, "base")) },
      "With checks, empty cache": {
        argv: own,
        prepare: emptying(join(work, "own")),
        against: "The other release, with checks, empty cache",
      },
      "The other release, with checks, warm": { argv: other },
      "With checks, warm": { argv: own, against: "The other release, with checks, warm" },
    },
    rounds,
  );
  for (const [name, title] of [
    ["base", "The other release's labels"],
    ["own", "This one's"],
  ]) {
    const labels = readFileSync(join(work, `${name}-out/report.json`), "utf8").matchAll(
      /"evidence": ?"([^"]+)"/g,
    );
    console.log(`${title}: ${Array.from(labels, ([, label]) => label).join(", ")}`);
  }
}
