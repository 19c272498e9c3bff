import { availableParallelism } from "node:os";
import { startWorker } from "../../code/threads.ts";
import type { SourceFile } from "../files.ts";
import { drain, type ParsedEntry, parseAt, type Queue } from "./parse-queue.ts";

/** About what one thread parses while another starts. */
const BYTES_PER_THREAD = 500_000;

/** Parses on this thread and, where there is enough to do, on every other core. In no set order. */
export async function parseAll(
  repo: string,
  files: readonly SourceFile[],
  deliver: (file: SourceFile, parsed: ParsedEntry) => void,
): Promise<void> {
  // The longest first, so that no thread is left alone with one at the end.
  const ordered = files.toSorted((a, b) => b.size - a.size);
  const queue: Queue = {
    repo,
    paths: ordered.map(({ path }) => path),
    taken: new Int32Array(new SharedArrayBuffer(4)),
  };
  const waiting = new Set(ordered.keys());
  const receive = (parsed: ParsedEntry): void => {
    if (waiting.delete(parsed.at)) deliver(ordered[parsed.at] as SourceFile, parsed);
  };
  const bytes = files.reduce((sum, { size }) => sum + size, 0);
  const threads = Math.min(availableParallelism(), files.length, Math.floor(bytes / BYTES_PER_THREAD));
  const workers = await Promise.all(
    Array.from({ length: threads - 1 }, () => startWorker(import.meta.url, "outline", queue)),
  );
  const finished = new Promise<void>((resolve) => {
    let running = workers.length;
    for (const worker of workers) {
      worker.on("message", (batch: ParsedEntry[]) => {
        batch.forEach(receive);
        if (waiting.size === 0) resolve();
      });
      worker.on("exit", () => --running === 0 && resolve());
    }
  });
  try {
    await drain(queue, receive);
    if (waiting.size > 0) await finished;
    for (const at of waiting) receive(await parseAt(queue, at));
  } finally {
    for (const worker of workers) void worker.terminate();
  }
}
