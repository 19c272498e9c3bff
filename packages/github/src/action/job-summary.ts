import { appendFile } from "node:fs/promises";
import { warning } from "@actions/core";
import { messageOf } from "@driftpatch/core/run/errors";
import { fitSummary } from "../api/text-limits.ts";

/** A summary that cannot be written fails nothing: the run directory has the same text. */
export async function writeSummary(
  markdown: string,
  pointer = "The run's artifact has the rest, in `summary.md`.",
): Promise<void> {
  const file = process.env.GITHUB_STEP_SUMMARY;
  if (!file) return;
  try {
    await appendFile(file, fitSummary(markdown, pointer));
  } catch (error) {
    warning(`The job summary could not be written (${messageOf(error)}).`);
  }
}
