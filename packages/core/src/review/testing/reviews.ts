import { accessSync, constants } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { readSource } from "../../code/source.ts";
import { recordBases } from "../../patch/run-patch.ts";
import { unifiedDiff } from "../../patch/unified-diff.ts";
import type { Context } from "../../run/context.ts";
import type { Edit } from "../../run/record/fix.ts";
import type { Run } from "../../run/record/run.ts";
import { testRun } from "../../run/testing/scratch.ts";
import { impactReview } from "../../stages/impact-review.ts";

/** By file: text to find and its replacement, a whole new text, or null to delete the file. */
export type Patch = Record<string, [from: string, to: string] | string | null>;

export function editsOf(repo: string, patch: Patch): Edit[] {
  return Object.entries(patch).map(([file, change]): Edit => {
    if (change === null) return { kind: "delete", file };
    if (typeof change === "string") return { kind: "create", file, text: change };
    const start = readSource(repo, file)?.indexOf(change[0]) ?? -1;
    if (start === -1) throw new Error(`${file} does not hold ${change[0]}`);
    return { kind: "replace", file, start, end: start + change[0].length, text: change[1] };
  });
}

export function diffOf(repo: string, patch: Patch): string {
  const changes = Object.entries(patch).map(([file, change]) => {
    const before = readSource(repo, file);
    if (Array.isArray(change) && !before?.includes(change[0]))
      throw new Error(`${file} does not hold ${change[0]}`);
    const after = Array.isArray(change) ? before?.replace(change[0], () => change[1]) : (change ?? undefined);
    return { file, before, after };
  });
  return unifiedDiff(changes);
}

/** A person's patch through the stage: its outcome, with its fix and review. */
export async function reviewPatch(context: Context, patch: Patch, install = true) {
  const job = { kind: "review", patch: diffOf(context.repo, patch) };
  const run = await impactReview(testRun({ job, install }), context);
  return { ...run.results[0]?.outcome, run, fix: run.fixes[0], review: run.fixes[0]?.review };
}

/** A run with one proposed fix, and one open result of the same id, for each patch. */
export function proposing(
  repo: string,
  patches: Record<string, Patch>,
  fields: Record<string, object> = {},
): Run {
  const ids = Object.keys(patches);
  const run = testRun({
    install: true,
    results: ids.map((id) => ({ id, group: "shop", title: id })),
    fixes: Object.entries(patches).map(([id, patch]) => ({
      id,
      group: "shop",
      title: id,
      author: "rule",
      results: [id],
      edits: editsOf(repo, patch),
      state: "proposed",
      ...fields[id],
    })),
  });
  return recordBases(run, repo);
}

const packages = fileURLToPath(new URL("../../../../../node_modules", import.meta.url));

/** Runs with or without bubblewrap, and with nothing to download. */
export const anywhere = { sandbox: { required: false, read: [packages] } };

/** This project's own compiler, as a check. */
export const ownTsc = { tool: "tsc", run: `node '${packages}/typescript/bin/tsc'` };

export function requirePrograms(...names: string[]): void {
  const isThere = (path: string): boolean => {
    try {
      accessSync(path, constants.X_OK);
      return true;
    } catch {
      return false;
    }
  };
  const folders = (process.env.PATH ?? "").split(delimiter);
  const missing = names.filter((name) => !folders.some((folder) => isThere(join(folder, name))));
  if (missing.length > 0) throw new Error(`These tests need ${missing.join(", ")} on the PATH.`);
}
