import { buildIndex, type CodeIndex } from "../code/index/code-index.ts";
import type { Context } from "../run/context.ts";
import type { Run } from "../run/record/run.ts";
import type { Skipped } from "../run/reviewer.ts";
import { type Bench, openBench } from "./checks/bench.ts";

/** What the reviews of one run share. The index and the bench are made on first use. */
export type Desk = {
  run: Run;
  context: Context;
  index(): Promise<CodeIndex>;
  bench(): Promise<Bench | Skipped>;
  /** Removes the copies, and gives what a reader must know about how the checks ran. */
  close(): Promise<string[]>;
};

export function openDesk(run: Run, context: Context): Desk {
  let index: Promise<CodeIndex> | undefined;
  let bench: Promise<Bench | Skipped> | undefined;
  return {
    run,
    context,
    index: () => (index ??= buildIndex(context)),
    async bench(): Promise<Bench | Skipped> {
      if (!run.install)
        return { skipped: "It applies and parses. No check ran, because installing is turned off." };
      bench ??= openBench(context);
      return bench;
    },
    async close(): Promise<string[]> {
      const opened = await bench?.catch(() => undefined);
      if (!opened) return [];
      if ("skipped" in opened) return [opened.skipped];
      opened.close();
      return [...opened.notes];
    },
  };
}
