import type { Deprecation } from "./surface.ts";

/** Enough for the sentence that names a replacement; descriptions run to pages. */
const LONGEST_NOTE = 400;

/** Descriptions also speak of other things that are deprecated, such as one value of an enum. */
const aboutItself =
  /@deprecated\b|^\W*deprecated\b|\bdeprecation notice\b|\b(?:this|the `?\w+`?) (?:field|value|parameter|property|attribute|endpoint|method|operation|api) (?:is|has been) (?:now )?deprecated/i;
const telling = /deprecat|closing down|instead|in favou?r of|replaced by|superseded|migrat|renamed|moved to/i;

/** `flagged` is the source's own mark. Without it, only a description that plainly says so counts. */
export function deprecationOf(
  flagged: boolean,
  description: string,
  sunset?: unknown,
): Deprecation | undefined {
  if (!flagged && !(description.includes("eprecat") && aboutItself.test(description))) return undefined;
  const sentences = description
    .replace(/\]\([^)]*\)/g, "]")
    .replace(/\{@link ([^}]*)\}/g, "`$1`")
    .split(/(?<=\.)\s+(?=[A-Z@*>[])|\n\s*\n|(?=@deprecated)/);
  const note = sentences
    .filter((sentence) => telling.test(sentence))
    .join(" ")
    .replace(/@deprecated|\[deprecated\]|\[![A-Z]+\]|\*\*|^>|\s>|[[\]]/gi, "")
    .replace(/\s+/g, " ")
    .trim()
    .slice(0, LONGEST_NOTE);
  const day = dayIn(typeof sunset === "string" ? sunset : "") ?? dayIn(endingIn(description));
  return day ? { note, sunset: day } : { note };
}

function endingIn(description: string): string {
  return /\b(?:sunset|removed|shut down|retired|stop working)\b[^.]{0,60}/i.exec(description)?.[0] ?? "";
}

function dayIn(text: string): string | undefined {
  const iso = /\b\d{4}-\d{2}-\d{2}/.exec(text)?.[0];
  const spelled = /\b(?:[A-Z][a-z]{2,8} \d{1,2},?|\d{1,2} [A-Z][a-z]{2,8}) \d{4}\b/.exec(text)?.[0];
  const time = spelled ? Date.parse(`${spelled} UTC`) : Number.NaN;
  return iso ?? (Number.isNaN(time) ? undefined : new Date(time).toISOString().slice(0, 10));
}
