import { cp, rm } from "node:fs/promises";
import { join } from "node:path";
import type { Runner } from "./runner.ts";

/** How a run directory gets to another job. `download` returns a folder that the caller removes. */
type Transport = {
  upload(name: string, dir: string, files: string[]): Promise<void>;
  download(name: string): Promise<string>;
};

/** Enterprise Server has no service for current artifacts, so there the cache carries the run. */
export function transportOf(runner: Runner): Transport {
  const { hostname } = new URL(process.env.GITHUB_SERVER_URL || "https://github.com");
  return /^github\.com$|\.(ghe\.com|localhost)$/.test(hostname) ? byArtifact(runner) : byCache(runner);
}

function byArtifact({ tempDir }: Runner): Transport {
  return {
    async upload(name, dir, files) {
      const { default: client } = await import("@actions/artifact");
      await client.uploadArtifact(
        name,
        files.map((file) => join(dir, file)),
        dir,
      );
    },
    async download(name) {
      const { default: client } = await import("@actions/artifact");
      const { artifact } = await client.getArtifact(name);
      const path = join(tempDir, name);
      await client.downloadArtifact(artifact.id, { path });
      return path;
    },
  };
}

function byCache({ cacheDir, cachePath }: Runner): Transport {
  return {
    async upload(name, dir, files) {
      const { saveCache } = await import("@actions/cache");
      const parcel = join(cacheDir, name);
      try {
        for (const file of files) await cp(join(dir, file), join(parcel, file));
        // A key cannot be written twice, and a job may be run again.
        const key = `${name}-${process.env.GITHUB_RUN_ATTEMPT}`;
        if ((await saveCache([`${cachePath}/${name}`], key)) === -1)
          throw new Error("the cache did not take it");
      } finally {
        await rm(parcel, { recursive: true, force: true });
      }
    },
    async download(name) {
      const { restoreCache } = await import("@actions/cache");
      if (!(await restoreCache([`${cachePath}/${name}`], name, [name])))
        throw new Error("the cache does not have it");
      return join(cacheDir, name);
    },
  };
}
