import type { Syntax } from "../syntax.ts";

/** A name in a part that was cut. */
export type OmittedUse = { at: number; line: number; name: string; receiver: string; flags: number };

/** A range to leave out. Its line breaks stay, between `before` and `after`. */
export type Cut = { start: number; end: number; before: string; after: string };

/** A shorter text with the same lines, definitions and imports, and the uses that it lacks. */
export type Abridged = {
  text: string;
  omitted: OmittedUse[];
  /** For each cut: where it ends in `text`, and how much longer the whole text is up to there. */
  shifts: { from: number; by: number }[];
};

type Position = { line: number; lineEnd: number };

/** Both lists are in source order. */
export function cutOut(whole: string, cuts: readonly Cut[], uses: readonly OmittedUse[]): Abridged {
  const omitted: OmittedUse[] = [];
  const shifts: Abridged["shifts"] = [];
  const position = { line: 0, lineEnd: -1 };
  let text = "";
  let copied = 0;
  let next = 0;
  for (const { start, end, before, after } of cuts) {
    text += whole.slice(copied, start);
    const firstLine = advance(position, whole, start);
    for (; next < uses.length; next += 1) {
      const use = uses[next] as OmittedUse;
      if (use.at >= end) break;
      if (use.at < start) continue;
      use.line = advance(position, whole, use.at);
      omitted.push(use);
    }
    text += before + "\n".repeat(advance(position, whole, end) - firstLine) + after;
    shifts.push({ from: text.length, by: end - text.length });
    copied = end;
  }
  return { text: text + whole.slice(copied), omitted, shifts };
}

function advance(position: Position, text: string, offset: number): number {
  while (position.lineEnd < offset) {
    const lineEnd = text.indexOf("\n", position.lineEnd + 1);
    position.lineEnd = lineEnd === -1 ? text.length : lineEnd;
    position.line += 1;
  }
  return position.line;
}

/** Moves the nodes of the abridged text to their places in the whole one. */
export function restoreOffsets(nodes: readonly Syntax[], { shifts }: Abridged): void {
  for (const node of nodes) {
    node.start = wholeOffset(shifts, node.start);
    node.end = wholeOffset(shifts, node.end);
  }
}

function wholeOffset(shifts: Abridged["shifts"], offset: number): number {
  let low = 0;
  for (let high = shifts.length; low < high; ) {
    const middle = (low + high) >> 1;
    if ((shifts[middle]?.from as number) <= offset) low = middle + 1;
    else high = middle;
  }
  return low === 0 ? offset : offset + (shifts[low - 1]?.by as number);
}
