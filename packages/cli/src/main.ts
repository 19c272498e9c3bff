import { explain, InputError } from "@driftpatch/core/run/errors";
import { Command, CommanderError } from "commander";
import { inert } from "./command.ts";
import { commands } from "./registry.ts";

async function main(argv: string[]): Promise<void> {
  const program = new Command("driftpatch")
    .description(
      "Turns an upstream API change, a written task or a failing test into a small, checked patch.",
    )
    .showHelpAfterError("(add --help for usage)")
    .exitOverride();
  // Only the named command is loaded; help and a misspelt name need them all.
  const named = Object.entries(commands).filter(([name]) => name === argv[0]);
  for (const [, load] of named.length > 0 ? named : Object.entries(commands)) {
    program.addCommand((await load()).command.copyInheritedSettings(program));
  }
  await program.parseAsync(argv, { from: "user" });
}

// A reader such as `head` may close the pipe early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

main(process.argv.slice(2)).catch((error: unknown) => {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    return;
  }
  console.error(inert(`driftpatch: ${explain(error)}`));
  if (process.env.DRIFTPATCH_DEBUG) console.error(error);
  process.exitCode = error instanceof InputError ? 2 : 1;
});
