import { readNamedFile } from "@driftpatch/core/run/text-file";
import type { Command } from "commander";
import { newRunCommand, type RunOptions, runJob } from "../run-command.ts";

/** The longest task, at four bytes a character. */
const MAX_TASK_BYTES = 256 * 1024;

export const command: Command = newRunCommand(
  "propose",
  "turn a written task into a checked patch (needs ANTHROPIC_API_KEY)",
)
  .requiredOption("--task <file>", "Markdown: a title, a description, and any acceptance criteria and hints")
  .action(async (options: RunOptions & { task: string }) => {
    const { parseTask } = await import("@driftpatch/core/model/task/task-text");
    const task = parseTask(readNamedFile(options.task, "task", MAX_TASK_BYTES));
    await runJob({ kind: "task", task }, options);
  });
