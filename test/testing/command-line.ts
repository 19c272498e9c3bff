import { spawnSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { commitAll, scratch, writeFiles } from "../../packages/core/src/run/testing/scratch.ts";

export const root = fileURLToPath(new URL("../..", import.meta.url));
/** Shared by the end-to-end tests, so that Stripe's timeline is downloaded once. */
export const cache = join(root, "node_modules/.cache/driftpatch-tests");

/** Runs the built command, with no key and no token. */
export function driftpatch(args: string[], env = {}, bin = join(root, "packages/cli/bin/driftpatch.js")) {
  const none = { ANTHROPIC_API_KEY: undefined, GITHUB_TOKEN: undefined, GH_TOKEN: undefined };
  const { status, stdout, stderr } = spawnSync(process.execPath, [bin, ...args], {
    encoding: "utf8",
    maxBuffer: 1 << 28,
    env: { ...process.env, ...none, DRIFTPATCH_CACHE: cache, ...env },
  });
  return { status, stdout, stderr };
}

/** The sample billing app as a repository of its own. */
export function sampleRepo(files = {}): string {
  const repo = scratch();
  cpSync(join(root, "test/samples/billing-app"), repo, { recursive: true });
  writeFiles(repo, { ".gitignore": "node_modules\n", ...files });
  return commitAll(repo);
}
