import { buildIndex, type CodeIndex } from "../code/index/code-index.ts";
import type { Context } from "../run/context.ts";
import { OutsideError } from "../run/errors.ts";
import type { Run } from "../run/record/run.ts";
import type { Skipped } from "../run/reviewer.ts";
import { type Bench, openBench } from "./checks/bench.ts";

/** What the reviews of one run share. The index and the bench are made on first use. */
export type Desk = {
  run: Run;
  context: Context;
  index(): Promise<CodeIndex>;
  bench(): Promise<Bench | Skipped>;
  /** Ends the command that is running, if any. No other will start. */
  stop(): void;
  /** Removes the copies, and gives what a reader must know about how the checks ran. */
  close(): Promise<string[]>;
};

export function openDesk(run: Run, context: Context): Desk {
  let index: Promise<CodeIndex> | undefined;
  let bench: Promise<Bench | Skipped> | undefined;
  const stopper = new AbortController();
  return {
    run,
    context,
    index: () => (index ??= buildIndex(context)),
    async bench(): Promise<Bench | Skipped> {
      if (!run.install)
        return { skipped: "It applies and parses. No check ran, because installing is turned off." };
      bench ??= openBench(context, stopper.signal);
      return bench;
    },
    stop: () => stopper.abort(new OutsideError("The checks were stopped before their end.", "Run again.")),
    async close(): Promise<string[]> {
      const opened = await bench?.catch(() => undefined);
      if (!opened) return [];
      if ("skipped" in opened) return [opened.skipped];
      opened.close();
      return [...opened.notes];
    },
  };
}
