import { realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { loadConfig } from "./config/load.ts";
import type { Context } from "./context.ts";
import { InputError } from "./errors.ts";
import { exec } from "./exec.ts";

export type ContextOptions = {
  repo?: string;
  cacheDir?: string;
  /** Relative to the repository. By default `.github/driftpatch.yml`, where it exists. */
  configFile?: string;
  env?: Context["env"];
  progress?: Context["progress"];
};

export function defaultCacheDir(env: Context["env"]): string {
  return env.DRIFTPATCH_CACHE || join(env.XDG_CACHE_HOME || join(homedir(), ".cache"), "driftpatch");
}

/** The real world, for a stage: the checkout, its config, the network, processes and the clock. */
export async function loadContext(options: ContextOptions = {}): Promise<Context> {
  const named = options.repo ?? ".";
  if (!statSync(named, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(`The repository ${named} is not a folder.`, "Give the path of a checkout.");
  }
  const repo = realpathSync(named);
  const env = options.env ?? process.env;
  return {
    repo,
    cacheDir: resolve(options.cacheDir ?? defaultCacheDir(env)),
    ...(await loadConfig(repo, options.configFile)),
    env,
    fetch: (...args) => fetch(...args),
    exec,
    now: () => new Date(),
    progress: options.progress ?? (() => undefined),
  };
}
