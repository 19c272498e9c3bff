import { mkdir } from "node:fs/promises";
import pLimit from "p-limit";

/** Saves and restores folders of one directory. A function throws where the service fails. */
export type CacheService = {
  /** The key of the newest entry that starts with `prefix`, if there is one. */
  restore(folder: string, prefix: string): Promise<string | undefined>;
  /** Whether the service took it. */
  save(folder: string, key: string): Promise<boolean>;
};

type Toolkit = typeof import("@actions/cache");

const oneAtATime = pLimit(1);

/**
 * The toolkit finds an entry by its path's spelling, and unpacks it relative to the workspace. With `dir`
 * standing in for the workspace, an entry lands in the right place on a runner of any layout.
 */
function within<T>(dir: string, work: (toolkit: Toolkit) => Promise<T>): Promise<T> {
  return oneAtATime(async () => {
    const toolkit = await import("@actions/cache");
    const [cwd, workspace = cwd] = [process.cwd(), process.env.GITHUB_WORKSPACE];
    await mkdir(dir, { recursive: true });
    process.chdir(dir);
    process.env.GITHUB_WORKSPACE = process.cwd();
    try {
      return await work(toolkit);
    } finally {
      process.chdir(cwd);
      process.env.GITHUB_WORKSPACE = workspace;
    }
  });
}

export function cacheServiceFor(dir: string): CacheService {
  return {
    restore: (folder, prefix) => within(dir, ({ restoreCache }) => restoreCache([folder], prefix, [prefix])),
    save: async (folder, key) => (await within(dir, ({ saveCache }) => saveCache([folder], key))) !== -1,
  };
}
