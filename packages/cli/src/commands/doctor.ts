import type { Command } from "commander";
import { type CommonOptions, checkoutOf, newCommand, print } from "../command.ts";

export const command: Command = newCommand(
  "doctor",
  "check the config, the sources, the keys and the tools before a run",
)
  .option("--quick", "leave out the network, the sandbox and the keys")
  .action(async (options: CommonOptions & { quick?: boolean }) => {
    const { diagnose } = await import("@driftpatch/core/setup/doctor");
    const { diagnosesText } = await import("@driftpatch/core/setup/diagnosis");
    const checkout = checkoutOf(options);
    const checks = await diagnose({ ...checkout, configFile: options.config }, options);
    if (!options.quick) {
      const { tokenDiagnoses } = await import("@driftpatch/github/api/permissions");
      checks.push(...(await tokenDiagnoses(checkout)));
    }
    print(options, { checks }, () => diagnosesText(checks));
    const failed = checks.filter((check) => check.status === "failed");
    if (failed.length > 0) process.exitCode = failed.some((check) => check.name === "Config") ? 2 : 1;
  });
