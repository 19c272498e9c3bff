import type { Syntax } from "../syntax.ts";

/** Enough for a map or a prompt to show what a definition is. The file has the rest. */
const MAX_SIGNATURE = 200;
const MAX_DOC = 240;

export function signatureOf(source: string, node: Syntax, body: Syntax | undefined): string {
  const end = Math.min(body?.start ?? node.end, node.start + 2 * MAX_SIGNATURE);
  const line = source
    .slice(node.start, end)
    .replace(/\s{2,}|[\t\n]/g, " ")
    .replace(/(?<=\() |,? (?=\))/g, "");
  return shortened(line.replace(/(?: ?[:=;])? ?$/, ""), MAX_SIGNATURE);
}

/** The comments that end on the line above a node. */
export function commentAbove(source: string, node: Syntax): string {
  // A comment before the first statement of a block may be filed before the block.
  let above = node.previous ?? (node.parent?.start === node.start ? node.parent.previous : undefined);
  let line = node.line;
  for (; above?.type === "decorator"; above = above.previous) line = above.line;
  const end = above?.end ?? 0;
  let start = end;
  for (; above?.type.endsWith("comment") && above.endLine >= line - 1; above = above.previous) {
    if (above.previous?.endLine === above.line) break;
    ({ start, line } = above);
  }
  return start === end ? "" : source.slice(start, end);
}

export function docOf(comment: string): string {
  if (comment === "") return "";
  const text = comment.slice(0, 3 * MAX_DOC).replace(/\*+\/|^[ \t]*(?:\/\*+|\/\/+|\*+\/?|#+)/gm, "");
  return shortened(text.replace(/\s+/g, " ").trim(), MAX_DOC);
}

function shortened(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, "")}…` : text;
}
