import { existsSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { startWorker } from "../../code/threads.ts";
import { shippedFile } from "../../run/cache.ts";
import { type Checkout, systemFetch } from "../../run/checkout.ts";
import { cachedTableName, type Delivery, hasTables, shippedTableName, tablesUnderWay } from "./read.ts";
import type { PackageId } from "./table.ts";

export type Release = { id: PackageId; release: string };

/** What the other thread is told. It answers each release in turn. */
export type Errand = Pick<Checkout, "repo" | "cacheDir" | "env"> & { releases: Release[] };

/** Does the `work` while another core reads these releases' export tables, in this order. */
export async function readingAhead<T>(
  wanted: Release[],
  context: Checkout,
  work: () => Promise<T>,
): Promise<T> {
  const { repo, cacheDir, env } = context;
  const missing = new Map(
    wanted
      .filter(
        ({ id, release }) =>
          hasTables(id.ecosystem) && !existsSync(shippedFile(shippedTableName(id, release))),
      )
      .map((each): [string, Release] => [cachedTableName(each.id, each.release), each])
      .filter(([name]) => !existsSync(join(cacheDir, name))),
  );
  // A caller's own `fetch` cannot be handed to a thread.
  if (missing.size === 0 || availableParallelism() < 2 || context.fetch !== systemFetch) return work();

  const errand: Errand = { repo, cacheDir, env: { ...env }, releases: [...missing.values()] };
  const worker = await startWorker(import.meta.url, "table", errand);
  const waiting: ((delivery: Delivery) => void)[] = [];
  for (const name of missing.keys())
    tablesUnderWay(context).set(name, new Promise((resolve) => waiting.push(resolve)));
  worker.on("message", (delivery: Delivery) => waiting.shift()?.(delivery));
  worker.on("exit", () => {
    for (const resolve of waiting) resolve({});
  });
  try {
    return await work();
  } finally {
    await worker.terminate();
  }
}
