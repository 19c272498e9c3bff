import { sha256 } from "../../run/hash.ts";

/** Untrusted text between tags that it cannot close. The text stays exact, so that edits can quote it. */
export function tagged(
  name: string,
  body: string,
  attributes: Record<string, string | undefined> = {},
): string {
  const tag = body.toLowerCase().includes(`</${name}`) ? `${name}-${sha256(body).slice(0, 12)}` : name;
  const written = Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : [` ${key}=${JSON.stringify(value)}`],
  );
  return `<${tag}${written.join("")}>\n${body.replace(/\n$/, "")}\n</${tag}>`;
}

/** A failure's cause is printed at its start or at its end, so the middle goes. */
export function shortened(text: string, maxCharacters: number): string {
  if (text.length <= maxCharacters) return text;
  const head = Math.floor(maxCharacters / 3);
  const left = text.length - maxCharacters;
  return `${text.slice(0, head)}\n[${left} characters left out]\n${text.slice(head + left)}`.replace(
    /\p{Cs}/gu,
    "",
  );
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item.replaceAll("\n", "\n  ")}`).join("\n");
}

export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}
