import type { Command } from "commander";
import { newRunCommand, type RunOptions, runJob } from "../run-command.ts";

type Options = RunOptions & { provider?: string; to?: string; upgrade?: boolean };

export const command: Command = newRunCommand(
  "migrate",
  "find the code that API changes break, and fix what is safe",
)
  .option("--provider <name>", "only this API (default: the config's, or all that are detected)")
  .option(
    "--to <version>",
    "the target: an API version, next, latest or sdk (default: latest; next in an upgrade)",
  )
  .option("--upgrade", "move the SDK, the pins, the lockfile and the code together")
  .option("--no-upgrade", "do not upgrade, whatever the config says")
  .action((options: Options) => {
    const { provider, to, upgrade } = options;
    return runJob({ kind: "migrate", provider: provider?.toLowerCase(), to, upgrade }, options);
  });
