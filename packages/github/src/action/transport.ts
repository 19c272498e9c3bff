import { cp, rm } from "node:fs/promises";
import { join } from "node:path";
import { cacheServiceFor } from "./cache-service.ts";

/** An artifact that only a later job reads is kept long enough to run that job again, and fills no quota. */
const HAND_OVER_DAYS = 7;

/** How a run directory gets to another job. */
export type Transport = {
  /** Whether a person can download what it carries. */
  visible: boolean;
  /** What is not `lasting` is for later jobs only. */
  upload(name: string, dir: string, files: string[], lasting?: boolean): Promise<void>;
  /** Returns a folder that the caller removes. */
  download(name: string): Promise<string>;
};

/** Enterprise Server has no service for current artifacts, so there the cache carries the run. */
export function transportOf(serverUrl: string | undefined, tempDir: string): Transport {
  const { hostname } = new URL(serverUrl || "https://github.com");
  return /^github\.com$|\.(ghe\.com|localhost)$/.test(hostname) ? byArtifact(tempDir) : byCache(tempDir);
}

function byArtifact(tempDir: string): Transport {
  return {
    visible: true,
    async upload(name, dir, files, lasting) {
      const { default: client } = await import("@actions/artifact");
      await client.uploadArtifact(
        name,
        files.map((file) => join(dir, file)),
        dir,
        lasting ? {} : { retentionDays: HAND_OVER_DAYS },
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

function byCache(tempDir: string): Transport {
  const cache = cacheServiceFor(tempDir);
  return {
    visible: false,
    async upload(name, dir, files) {
      const parcel = join(tempDir, name);
      try {
        for (const file of files) await cp(join(dir, file), join(parcel, file));
        // A key cannot be written twice, and a job may be run again.
        if (!(await cache.save(name, `${name}-${process.env.GITHUB_RUN_ATTEMPT}`)))
          throw new Error("the cache did not take it");
      } finally {
        await rm(parcel, { recursive: true, force: true });
      }
    },
    async download(name) {
      if (!(await cache.restore(name, name))) throw new Error("the cache does not have it");
      return join(tempDir, name);
    },
  };
}
