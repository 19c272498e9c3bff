import { execFile, execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import type { ScriptedReply } from "@driftpatch/core/model/testing/scripted-model";
import { commitAll, scratch, writeFiles } from "@driftpatch/core/run/testing/scratch";
import { type Call, TOKEN } from "@driftpatch/github/testing/loopback";
import { newRepository, type Repository } from "@driftpatch/github/testing/repository";
import { expect } from "vitest";
import { read } from "./manual.ts";
import { STORE } from "./product.ts";
import { standIns } from "./stand-ins.ts";

export type ActOptions = {
  event?: string;
  payload?: object;
  /** `GITHUB_REF`. */
  ref?: string;
  script?: ScriptedReply[];
  /** Go on with the run before, and see its artifacts. */
  sameRun?: boolean;
  /** More of act's own arguments, such as `--input` and `--secret`. */
  args?: string[];
};

export type ActRun = {
  exitCode: number;
  /** Every job's log and summaries. */
  log: string;
  /** Ids of the calls that wrote to GitHub. */
  writes: string[];
  downloads: string[];
  prompts: string[];
};

const folders = (): string[] => process.env.PATH.split(delimiter);

function tool(name: string, version = ""): string {
  const found = folders()
    .map((folder) => join(folder, name))
    .find(
      (file) =>
        existsSync(file) &&
        (!version || execFileSync(file, ["--version"], { encoding: "utf8" }).startsWith(version)),
    );
  if (!found) throw new Error(`These tests need ${name} ${version} on the PATH. .ci/tools installs it.`);
  return found;
}

/**
 * A GitHub with Actions: repositories, a cache that lasts from run to run, and act in a network namespace
 * that holds nothing but the loopback servers. `refs` maps each ref of driftpatch/driftpatch to a folder.
 * Tests that pass the same `cache` folder and name the same repository share what their runs saved.
 */
export function actions(refs: Record<string, string>, { enterprise = false, cache = scratch() } = {}) {
  const dir = scratch();
  const repositories: Repository[] = [];
  mkdirSync(join(dir, "bin"));
  tool("act");
  const node = realpathSync(tool("node", "v24."));
  symlinkSync(node, join(dir, "bin/node"));
  for (const [name, files] of Object.entries(standIns)) writeFiles(join(dir, name), files);
  const own = read(".github/workflows/driftpatch.yml");
  let runs = 0;

  return {
    /** A repository with these files, after those of the folder `from`. The first one runs the workflows. */
    add(fullName: string, files: Record<string, string>, from?: string) {
      const checkout = scratch();
      if (from)
        cpSync(from, checkout, { recursive: true, filter: (path) => !path.endsWith("/node_modules") });
      writeFiles(checkout, files);
      const gitDir = join(dir, "origins", `${fullName.toLowerCase()}.git`);
      const repository = newRepository(commitAll(checkout), gitDir, fullName);
      repositories.push(repository);
      return { repository, checkout };
    },

    async run(workflow: string, options: ActOptions = {}): Promise<ActRun> {
      const { event = "workflow_dispatch", payload = {}, ref = "refs/heads/main", script = [] } = options;
      const [{ fullName }] = repositories;
      if (!options.sameRun) runs += 1;
      const work = commitAll(
        scratch({
          "workflow.yml": workflow,
          "event.json": JSON.stringify({ repository: { full_name: fullName }, ...payload }),
        }),
      );
      const local = [
        ...Object.entries(refs).map(([name, folder]) => `driftpatch/driftpatch@${name}=${folder}`),
        ...[...`${own}${workflow}`.matchAll(/uses: (actions\/[\w-]+)@(\w+)/g)].map(
          ([, name, at]) => `${name}@${at}=${join(dir, name)}`,
        ),
      ];
      const env = {
        GITHUB_REPOSITORY: fullName,
        GITHUB_REF: ref,
        GITHUB_RUN_ID: runs,
        LOOPBACK_ORIGINS: join(dir, "origins"),
      };
      const args = [
        ...[event, "--workflows", "workflow.yml", "--eventpath", "event.json", "--no-skip-checkout"],
        ...[
          "--platform",
          "ubuntu-latest=-self-hosted",
          "--container-daemon-socket",
          "-",
          "--secret",
          `GITHUB_TOKEN=${TOKEN}`,
        ],
        ...[
          "--cache-server-addr",
          "127.0.0.1",
          "--cache-server-path",
          cache,
          "--action-cache-path",
          join(dir, "act"),
        ],
        ...["--artifact-server-addr", "127.0.0.1", "--artifact-server-path", join(dir, "artifacts")],
        ...local.flatMap((mapping) => ["--local-repository", mapping]),
        ...Object.entries(env).flatMap(([name, value]) => ["--env", `${name}=${value}`]),
        ...(options.args ?? []),
      ];
      const [file, log] = [join(dir, "scenario.json"), join(dir, "act.log")];
      writeFiles(dir, {
        "scenario.json": JSON.stringify({ args, repositories, enterprise, script, store: STORE, log }),
      });
      const inside = [
        node,
        "--no-warnings",
        "--conditions=@driftpatch/source",
        fileURLToPath(new URL("inside.ts", import.meta.url)),
        file,
      ];
      await promisify(execFile)(
        tool("bwrap"),
        ["--unshare-net", "--die-with-parent", "--dev-bind", "/", "/", ...inside],
        {
          cwd: work,
          env: {
            PATH: [join(dir, "bin"), ...folders()].join(delimiter),
            HOME: scratch(),
            ACT_DISABLE_VERSION_CHECK: "1",
          },
        },
      );
      const after = JSON.parse(readFileSync(file, "utf8"));
      for (const [index, repository] of repositories.entries())
        Object.assign(repository, after.repositories[index]);
      expect(after.violations).toEqual([]);
      expect(after.misses, "packages that storePackagesFor did not store").toEqual([]);
      const writes = after.calls.flatMap((call: Call) => (call.writes ? [call.id] : []));
      return { ...after, writes, log: readFileSync(log, "utf8") };
    },
  };
}
