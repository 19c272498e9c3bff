import { link } from "@driftpatch/core/report/markdown";
import { fitBody } from "../api/text-limits.ts";
import { type Marker, markerText } from "./marker.ts";

export function bodyOf(markdown: string, marker: Marker, runUrl: string | undefined): string {
  const run = runUrl ? link("the run", runUrl) : "the run";
  return fitBody(markdown, `The summary and the artifact of ${run} have the rest.`, markerText(marker));
}

/** The new text, with the boxes that a person ticked in the old one. */
export function withTicks(markdown: string, old: string): string {
  const ticked = new Set([...old.matchAll(/^ *- \[x\] (.*?)\r?$/gim)].map((match) => match[1]));
  return markdown.replace(/^( *- )\[ \] (.*)$/gm, (line, start, item) =>
    ticked.has(item) ? `${start}[x] ${item}` : line,
  );
}
