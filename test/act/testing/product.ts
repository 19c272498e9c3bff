import { execFile, execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { ROOT } from "./manual.ts";
import { startRegistry } from "./registry.ts";

export const SAMPLE = join(ROOT, "test/samples/billing-app");
/** The packages that act's jobs download. They are kept, because a published version never changes. */
export const STORE = join(ROOT, "node_modules/.cache/driftpatch-registry");

const run = promisify(execFile);

/** What `driftpatch/driftpatch@v1` would be if it were released from this checkout. The packages must be built. */
export async function bundledProduct(): Promise<{ dir: string; cache: string; remove(): void }> {
  const parent = mkdtempSync(join(tmpdir(), "driftpatch-product-"));
  const dir = join(parent, "v1");
  for (const path of ["action.yml", "actions", ".github/workflows"])
    cpSync(join(ROOT, path), join(dir, path), { recursive: true });
  await run(process.execPath, [join(ROOT, "scripts/bundle.js"), join(dir, "dist/actions")]);
  return {
    dir,
    cache: join(parent, "cache"),
    remove: () => rmSync(parent, { recursive: true, force: true }),
  };
}

/** Runs the command line with empty caches, outside the namespace, to store every package that the same run needs inside. */
export async function storePackagesFor(...args: string[]): Promise<void> {
  const upstream = execFileSync("npm", ["config", "get", "registry"], { encoding: "utf8" }).trim();
  const registry = await startRegistry(STORE, upstream.replace(/\/?$/, "/"));
  const home = mkdtempSync(join(tmpdir(), "driftpatch-home-"));
  try {
    const env = { PATH: process.env.PATH, HOME: home, npm_config_registry: registry.url };
    await run(process.execPath, [join(ROOT, "packages/cli/bin/driftpatch.js"), ...args], {
      env,
      maxBuffer: 1 << 28,
    });
  } finally {
    await registry.close();
    rmSync(home, { recursive: true, force: true });
  }
}
