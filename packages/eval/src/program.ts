import { explain, InputError } from "@driftpatch/core/run/errors";
import type { Command } from "commander";

export function start(program: Command): void {
  program.parseAsync().catch((error: unknown) => {
    console.error(explain(error));
    process.exitCode = error instanceof InputError ? 2 : 1;
  });
}
