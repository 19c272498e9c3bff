import { decodeText, readNamedFile } from "@driftpatch/core/run/text-file";
import type { Command } from "commander";
import { newRunCommand, type RunOptions, runJob } from "../run-command.ts";

export const command: Command = newRunCommand("review", "judge anyone's patch against the unpatched checkout")
  .argument("<patch>", "a unified diff, as `git diff` prints it; - reads it from standard input")
  .action(async (path: string, options: RunOptions) => {
    const { MAX_PATCH_BYTES } = await import("@driftpatch/core/review/given-patch");
    const patch =
      path === "-" ? await standardInput(MAX_PATCH_BYTES) : readNamedFile(path, "patch", MAX_PATCH_BYTES);
    await runJob({ kind: "review", patch }, options);
  });

/** Stops just past the limit, which the stage then names. */
async function standardInput(maxBytes: number): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) break;
  }
  return decodeText(Buffer.concat(chunks));
}
