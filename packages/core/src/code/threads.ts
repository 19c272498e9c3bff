import { dirname, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Worker } from "node:worker_threads";

/** Starts `<name>-worker`, which stands beside the module at `url`, and in a bundle beside its chunks. */
export async function startWorker(url: string, name: string, workerData: unknown): Promise<Worker> {
  const { Worker } = await import("node:worker_threads");
  const here = fileURLToPath(url);
  const worker = new Worker(join(dirname(here), `${name}-worker${extname(here)}`), { workerData });
  // What a failed worker leaves is done by its caller, where a real fault fails again in the open.
  return worker.on("error", () => undefined);
}
