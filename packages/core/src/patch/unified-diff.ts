import { structuredPatch } from "diff";
import type { FileChange } from "./edits.ts";

/** One patch for `git apply`. */
export function unifiedDiff(changes: readonly FileChange[]): string {
  return changes.map(fileDiff).join("");
}

function fileDiff({ file, before, after }: FileChange): string {
  const header = [`diff --git ${quoted(`a/${file}`)} ${quoted(`b/${file}`)}`];
  if (before === undefined) header.push("new file mode 100644");
  if (after === undefined) header.push("deleted file mode 100644");
  const { hunks } = structuredPatch(file, file, before ?? "", after ?? "", "", "", { context: 3 });
  if (hunks.length > 0) {
    header.push(`--- ${before === undefined ? "/dev/null" : quoted(`a/${file}`)}`);
    header.push(`+++ ${after === undefined ? "/dev/null" : quoted(`b/${file}`)}`);
  }
  const body = hunks.flatMap((hunk) => [
    `@@ -${span(hunk.oldStart, hunk.oldLines)} +${span(hunk.newStart, hunk.newLines)} @@`,
    ...hunk.lines,
  ]);
  return `${[...header, ...body].join("\n")}\n`;
}

/** An empty side of a hunk names the line before it. */
function span(start: number, lines: number): string {
  return `${lines === 0 ? start - 1 : start},${lines}`;
}

/** Git's own quoting, for a name that would otherwise be read as something else. */
function quoted(path: string): string {
  const special = /["\\\p{Cc}]/gu;
  if (path.search(special) === -1) return path;
  const octal = (char: string): string =>
    [...Buffer.from(char)].map((byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
  return `"${path.replace(special, octal)}"`;
}
