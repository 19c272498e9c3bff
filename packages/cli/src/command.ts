import type { Context } from "@driftpatch/core/run/context";
import { Command } from "commander";

export type CommonOptions = { repo: string; cache?: string; config?: string; json?: boolean };

/** A command with the options that every command takes. */
export function newCommand(name: string, description: string): Command {
  return new Command(name)
    .description(description)
    .option("--repo <dir>", "the checkout", ".")
    .option("--cache <dir>", "where the index and API surfaces are kept (default: the user's cache folder)")
    .option("--config <file>", "the config file, relative to the checkout (default: .github/driftpatch.yml)")
    .option("--json", "print the result alone, as JSON");
}

export async function contextOf(options: CommonOptions): Promise<Context> {
  const { loadContext } = await import("@driftpatch/core/run/load-context");
  return loadContext({
    repo: options.repo,
    cacheDir: options.cache,
    configFile: options.config,
    progress: (message) => console.error(printable(message)),
  });
}

/** The result on stdout: as JSON with `--json`, else as text. */
export function print(options: CommonOptions, json: unknown, text: () => string): void {
  process.stdout.write(options.json ? `${JSON.stringify(json, null, 2)}\n` : `${text().trimEnd()}\n`);
}

/** One line that drives neither a terminal nor, when the command runs in a workflow, the runner. */
function printable(message: string): string {
  return message.replace(/\p{Cc}+/gu, " ").replace(/^(\s*):(?=:)|##(?=\[)/g, "$& ");
}
