import { lstatSync, realpathSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { isRepoPath } from "../code/source.ts";

/** Where a write to `file` would land once links are followed; nothing when that is outside `root`. */
export function landingPath(root: string, file: string): string | undefined {
  if (!isRepoPath(file)) return undefined;
  const existing = file.split("/");
  const missing: string[] = [];
  try {
    while (existing.length > 0 && !lstatSync(join(root, ...existing), { throwIfNoEntry: false })) {
      missing.unshift(...existing.splice(-1));
    }
    const real = join(realpathSync(join(root, ...existing)), ...missing);
    const landing = relative(realpathSync(root), real).split(sep).join("/");
    return isRepoPath(landing) ? landing : undefined;
  } catch {
    // A dangling or looping link, or a file where a folder should be.
    return undefined;
  }
}
