/** A name in a part that was cut. `at` is an offset: of the whole text at first, then of the abridged one. */
export type OmittedUse = { at: number; line: number; name: string; receiver: string; flags: number };

/** A range to leave out. Its line breaks stay, between `before` and `after`. */
export type Cut = { start: number; end: number; before: string; after: string };

/** A shorter text with the same lines, definitions and imports, and the uses that it lacks. */
export type Abridged = { text: string; omitted: OmittedUse[] };

type Position = { line: number; lineEnd: number };

/** Both lists are in source order. */
export function cutOut(whole: string, cuts: readonly Cut[], uses: readonly OmittedUse[]): Abridged {
  const omitted: OmittedUse[] = [];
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
      use.at = text.length;
      omitted.push(use);
    }
    text += before + "\n".repeat(advance(position, whole, end) - firstLine) + after;
    copied = end;
  }
  return { text: text + whole.slice(copied), omitted };
}

function advance(position: Position, text: string, offset: number): number {
  while (position.lineEnd < offset) {
    const lineEnd = text.indexOf("\n", position.lineEnd + 1);
    position.lineEnd = lineEnd === -1 ? text.length : lineEnd;
    position.line += 1;
  }
  return position.line;
}
