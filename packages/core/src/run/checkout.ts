import { realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Context } from "./context.ts";
import { InputError } from "./errors.ts";
import { exec } from "./exec.ts";

export type CheckoutOptions = {
  repo?: string;
  cacheDir?: string;
  env?: Context["env"];
  progress?: Context["progress"];
};

export type Checkout = Omit<Context, "config" | "configHash">;

/** Node loads its HTTP client when `fetch` is first touched, which a command that stays offline need not wait for. */
export const systemFetch: typeof fetch = (...args) => fetch(...args);

export function defaultCacheDir(env: Context["env"]): string {
  return env.DRIFTPATCH_CACHE || join(env.XDG_CACHE_HOME || join(homedir(), ".cache"), "driftpatch");
}

/** A context without the config, whose schema takes longer to load than a warm index takes to answer. */
export function openCheckout(options: CheckoutOptions = {}): Checkout {
  const named = options.repo ?? ".";
  if (!statSync(named, { throwIfNoEntry: false })?.isDirectory()) {
    throw new InputError(`The repository ${named} is not a folder.`, "Give the path of a checkout.");
  }
  const env = options.env ?? process.env;
  return {
    repo: realpathSync(named),
    cacheDir: resolve(options.cacheDir ?? defaultCacheDir(env)),
    env,
    fetch: systemFetch,
    exec,
    now: () => new Date(),
    progress: options.progress ?? (() => undefined),
  };
}
