import { readFileSync } from "node:fs";
import { compareSpecs } from "@driftpatch/core/providers/spec-comparison";
import { loadContext } from "@driftpatch/core/run/load-context";
import type { Change } from "@driftpatch/core/run/record/change";
import { Command } from "commander";
import { z } from "zod";

const labelSchema = z.object({
  removed: z.string(),
  replacement: z.string().nullable(),
  alternatives: z.array(z.string()).default([]),
  inferable: z.string(),
});
type Label = z.infer<typeof labelSchema>;

/** Sources differ in what they call a path's variables. */
function plain(subject: string): string {
  return subject.replace(/\{[^}]*\}/g, "{}");
}

function isRight({ replacement }: Change, label: Label): boolean {
  return (
    replacement !== undefined &&
    [label.replacement ?? "", ...label.alternatives].map(plain).includes(plain(replacement))
  );
}

function drivesRewrite({ move }: Change): boolean {
  return move !== undefined && (move.yields !== "reshaped" || Object.keys(move.children).length > 0);
}

export const command: Command = new Command("replacements")
  .description("score inferred replacements against labels, with the provider's written rules off")
  .argument("<labels>", "JSON: each removal with its replacement")
  .argument("[old]", "the spec before", "npm:stripe@17.7.0")
  .argument("[new]", "the spec after", "npm:stripe@18.0.0")
  .action(async (file: string, old: string, next: string) => {
    const labels = z.array(labelSchema).parse(JSON.parse(readFileSync(file, "utf8")));
    const context = await loadContext({ repo: ".", progress: () => undefined });
    const { changes } = await compareSpecs(old, next, context, { rules: false });
    const removals = new Map(
      changes
        .filter(({ kind }) => /^(?!value).*-removed$/.test(kind))
        .map((change) => [plain(change.subject), change]),
    );
    const inferable = labels.filter((label) => label.inferable === "yes");
    const missed = inferable.filter((label) => {
      const change = removals.get(plain(label.removed));
      return !change || !isRight(change, label);
    });
    const wrong = [...removals].flatMap(([subject, change]) => {
      const label = labels.find(({ removed }) => plain(removed) === subject);
      return change.replacement === undefined || (label && isRight(change, label)) ? [] : [change];
    });
    for (const { removed, replacement } of missed)
      console.log(`missed: ${removed}, replaced by ${replacement}`);
    for (const change of wrong)
      console.log(
        `wrong${drivesRewrite(change) ? ", and drives a rewrite" : ""}: ${change.subject} as ${change.replacement}`,
      );
    console.log(
      `${inferable.length - missed.length} of ${inferable.length} inferable replacements inferred.`,
    );
    console.log(`${wrong.length} wrong, of which ${wrong.filter(drivesRewrite).length} drive a rewrite.`);
  });
