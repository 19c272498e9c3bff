import { tmpdir } from "node:os";
import { join, relative, resolve, sep } from "node:path";
import { sha256 } from "@driftpatch/core/run/hash";
import { type CacheService, cacheServiceFor } from "./cache-service.ts";
import { input } from "./inputs.ts";
import { type Transport, transportOf } from "./transport.ts";

/** Where things are on the runner. */
export type Runner = {
  repo: string;
  /** The repository's folder inside the workspace, as annotations need it: empty, or ending in a slash. */
  folder: string;
  runDir: string;
  /** Emptied by the runner after the job. */
  tempDir: string;
  cacheDir: string;
  /** Absent on a runner that has none. */
  cache?: CacheService;
  transport: Transport;
  runUrl?: string;
  /** The other repository that is checked out, in a workflow that serves many. */
  served?: string;
};

export function runnerOf(env: NodeJS.ProcessEnv): Runner {
  const { GITHUB_WORKSPACE, GITHUB_SERVER_URL, GITHUB_REPOSITORY = "", GITHUB_RUN_ID, RUNNER_TEMP } = env;
  const workspace = GITHUB_WORKSPACE ?? process.cwd();
  const repo = resolve(workspace, input("path") ?? ".");
  const inside = relative(workspace, repo).split(sep).join("/");
  const tempDir = join(RUNNER_TEMP ?? tmpdir(), "driftpatch");
  const cacheDir = join(tempDir, `cache-${sha256(inside).slice(0, 16)}`);
  return {
    repo,
    folder: inside && `${inside}/`,
    runDir: resolve(workspace, input("run-dir") ?? join(tempDir, "run")),
    tempDir,
    cacheDir,
    cache: env.ACTIONS_CACHE_URL || env.ACTIONS_RESULTS_URL ? cacheServiceFor(cacheDir) : undefined,
    transport: transportOf(GITHUB_SERVER_URL, tempDir),
    runUrl: GITHUB_RUN_ID && `${GITHUB_SERVER_URL}/${GITHUB_REPOSITORY}/actions/runs/${GITHUB_RUN_ID}`,
    served: env.DRIFTPATCH_REPOSITORY || undefined,
  };
}
