/** GitHub refuses a longer body of a pull request, an issue or a comment. */
const MAX_BODY_CHARS = 65_536;
/** GitHub drops a larger step summary whole. */
const MAX_SUMMARY_BYTES = 1024 * 1024;
const MAX_TITLE_CHARS = 256;

/** `markdown` and then `tail`, which is never cut. `pointer` says where the rest is. */
export function fitBody(markdown: string, pointer: string, tail = ""): string {
  return cut(markdown, MAX_BODY_CHARS - tail.length, pointer, (text) => text.length) + tail;
}

export function fitSummary(markdown: string, pointer: string): string {
  return `${cut(markdown, MAX_SUMMARY_BYTES - 1, pointer, (text) => Buffer.byteLength(text))}\n`;
}

export function fitTitle(title: string): string {
  if (title.length <= MAX_TITLE_CHARS) return title;
  return `${title.slice(0, MAX_TITLE_CHARS - 1).replace(/\p{Surrogate}$/u, "")}…`;
}

type Open = { fence?: string; folds: number };

/** Cuts between lines, and closes what is open there, so that neither the pointer nor text in a fence changes meaning. */
function cut(markdown: string, limit: number, pointer: string, sizeOf: (text: string) => number): string {
  if (sizeOf(markdown) <= limit) return markdown;
  const ending = (open: Open): string =>
    `${open.fence ?? ""}\n${"\n</details>\n".repeat(open.folds)}\n**Cut to fit GitHub's limit.** ${pointer}`;
  let kept = "";
  let size = 0;
  let open: Open = { folds: 0 };
  for (const line of markdown.split("\n")) {
    const next = after(line, open);
    size += sizeOf(line) + 1;
    if (size + sizeOf(ending(next)) > limit) break;
    kept += `${line}\n`;
    open = next;
  }
  return kept + ending(open);
}

function after(line: string, open: Open): Open {
  const ticks = /^ {0,3}(`{3,})([^`]*)$/.exec(line);
  if (open.fence) {
    const closes = ticks?.[1]?.startsWith(open.fence) && ticks[2]?.trim() === "";
    return closes ? { folds: open.folds } : open;
  }
  if (ticks) return { ...open, fence: ticks[1] };
  if (line.startsWith("<details")) return { folds: open.folds + 1 };
  return line.startsWith("</details>") ? { folds: Math.max(0, open.folds - 1) } : open;
}
