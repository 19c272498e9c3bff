import { homedir, tmpdir } from "node:os";
import { join, relative, resolve, sep } from "node:path";
import { sha256 } from "@driftpatch/core/run/hash";
import { input } from "./inputs.ts";

/** Where things are on the runner. */
export type Runner = {
  repo: string;
  /** The repository's folder inside the workspace, as annotations need it: empty, or ending in a slash. */
  folder: string;
  runDir: string;
  /** Emptied by the runner after the job. */
  tempDir: string;
  cacheDir: string;
  /** `cacheDir`, spelt with `~`: a cache entry is found only under the spelling that saved it. */
  cachePath: string;
  runUrl?: string;
  /** The other repository that is checked out, in a workflow that serves many. */
  served?: string;
};

export function runnerOf(env: NodeJS.ProcessEnv): Runner {
  const { GITHUB_WORKSPACE, GITHUB_SERVER_URL, GITHUB_REPOSITORY = "", GITHUB_RUN_ID, RUNNER_TEMP } = env;
  const workspace = GITHUB_WORKSPACE ?? process.cwd();
  const repo = resolve(workspace, input("path") ?? ".");
  const inside = relative(workspace, repo).split(sep).join("/");
  // A self-hosted runner keeps its home folder, and may serve other repositories.
  const cacheFolder = `.cache/driftpatch-actions/${sha256(GITHUB_REPOSITORY.toLowerCase(), "\0", inside).slice(0, 16)}`;
  const tempDir = join(RUNNER_TEMP ?? tmpdir(), "driftpatch");
  return {
    repo,
    folder: inside && `${inside}/`,
    runDir: resolve(workspace, input("run-dir") ?? join(tempDir, "run")),
    tempDir,
    cacheDir: join(homedir(), cacheFolder),
    cachePath: `~/${cacheFolder}`,
    runUrl: GITHUB_RUN_ID && `${GITHUB_SERVER_URL}/${GITHUB_REPOSITORY}/actions/runs/${GITHUB_RUN_ID}`,
    served: env.DRIFTPATCH_REPOSITORY || undefined,
  };
}
