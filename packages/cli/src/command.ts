import { type CheckoutOptions, openCheckout } from "@driftpatch/core/run/checkout";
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
  return loadContext({ ...checkoutOptions(options), configFile: options.config });
}

/** For commands that need no config, and start faster without it. */
export function checkoutOf(options: CommonOptions): ReturnType<typeof openCheckout> {
  return openCheckout(checkoutOptions(options));
}

function checkoutOptions({ repo, cache }: CommonOptions): CheckoutOptions {
  return { repo, cacheDir: cache, progress: (message) => console.error(inert(message.replace(/\s+/g, " "))) };
}

/** The result on stdout: as JSON with `--json`, else as text. */
export function print(options: CommonOptions, json: unknown, text: () => string): void {
  const output = options.json
    ? JSON.stringify(json, null, 2).replaceAll("##[", "#\\u0023[")
    : inert(text().trimEnd());
  process.stdout.write(`${output}\n`);
}

/** Text that drives neither a terminal nor, when the command runs in a workflow, the runner. */
export function inert(text: string): string {
  const plain = text.replace(/(?![\n\t]|\r\n)\p{Cc}/gu, " ");
  return process.env.GITHUB_ACTIONS ? plain.replace(/^[ \t]*:(?=:)|##(?=\[)/gm, "$&\u200B") : plain;
}
