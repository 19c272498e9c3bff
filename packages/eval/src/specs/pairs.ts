import { readFileSync } from "node:fs";
import { compareSpecs } from "@driftpatch/core/providers/spec-comparison";
import { messageOf } from "@driftpatch/core/run/errors";
import { loadContext } from "@driftpatch/core/run/load-context";
import { Command } from "commander";
import { z } from "zod";

const pairsSchema = z.object({
  pairs: z.array(
    z.object({ old: z.string(), new: z.string(), breaking: z.boolean(), checks: z.array(z.string()) }),
  ),
});

export const command: Command = new Command("spec-pairs")
  .description("compare the breaking verdict on pairs of specs with a peer's")
  .argument("<pairs>", "JSON: the pairs, each with the peer's verdict")
  .argument("<folder>", "where the pairs' paths start")
  .action(async (file: string, folder: string) => {
    const { pairs } = pairsSchema.parse(JSON.parse(readFileSync(file, "utf8")));
    const context = await loadContext({ repo: folder, progress: () => undefined });
    let agreed = 0;
    for (const pair of pairs) {
      const reasons = await compareSpecs(pair.old, pair.new, context).then(
        ({ changes }) => changes.filter(({ breaking }) => breaking).map(({ description }) => description),
        (error: unknown) => messageOf(error),
      );
      if (typeof reasons !== "string" && reasons.length > 0 === pair.breaking) {
        agreed++;
        continue;
      }
      console.log(`${pair.old} to ${pair.new}`);
      console.log(`  peer: ${pair.checks.join(", ") || "not breaking"}`);
      console.log(
        `  ours: ${typeof reasons === "string" ? `failed: ${reasons}` : reasons.join(" ") || "not breaking"}`,
      );
    }
    console.log(
      `${agreed} of ${pairs.length} verdicts agree (${((100 * agreed) / pairs.length).toFixed(1)}%).`,
    );
  });
