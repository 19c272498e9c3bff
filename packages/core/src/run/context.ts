import type { Config } from "./config/schema.ts";
import type { Exec } from "./exec.ts";
import type { Run } from "./record/run.ts";

/** Everything that a stage may know of, or do to, the world. */
export type Context = {
  /** Absolute path of the user's checkout. Stages never write to it. */
  repo: string;
  /** Absolute path. Whatever is in it may be missing, stale, corrupt or read-only. */
  cacheDir: string;
  config: Config;
  configHash: string;
  /** May hold secrets: a child process gets chosen names only. */
  env: Readonly<Record<string, string | undefined>>;
  fetch: typeof fetch;
  exec: Exec;
  now(): Date;
  progress(message: string): void;
};

export type Stage = (run: Run, context: Context) => Promise<Run>;
