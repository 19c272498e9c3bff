import type { Command } from "commander";
import { type CommonOptions, contextOf, newCommand, print } from "../command.ts";

export const command: Command = newCommand(
  "accept",
  "save an API's current surface as the one that the code is ready for",
)
  .argument("<provider>", "its name in the config")
  .option(
    "--from <spec>",
    "save this spec instead: a file in the checkout, a URL, REF:path or npm:name@release",
  )
  .action(async (provider: string, options: CommonOptions & { from?: string }) => {
    const { acceptSurface } = await import("@driftpatch/core/providers/accepted-surface");
    const { count } = await import("@driftpatch/core/report/markdown");
    const accepted = await acceptSurface(provider.toLowerCase(), options.from, await contextOf(options));
    const dropped =
      accepted.breakingChanges > 0
        ? ` ${count(accepted.breakingChanges, "breaking change")} will no longer be reported.`
        : "";
    print(options, accepted, () => `Wrote ${accepted.file}; commit it.${dropped}`);
  });
