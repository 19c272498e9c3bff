/** One spelling for a method's path, whatever an SDK does with case, separators and plurals. */
export function methodKey(path: readonly string[]): string {
  return path
    .join("")
    .toLowerCase()
    .replace(/_?async$/, "")
    .replace(/ies/g, "y")
    .replace(/[^a-z0-9]|s/g, "");
}

/** The verbs that SDKs have in place of the JavaScript SDK's. */
const VERBS: [RegExp, string][] = [
  [/^(modify|save)(?=$|_)/, "update"],
  [/^delete$/i, "del"],
  [/^all(?=$|[A-Z])/, "list"],
  [/^New$/, "create"],
  [/^Get$/, "retrieve"],
];

/** The path with the JavaScript SDK's verb: `Invoice.modify_async` gives `Invoice.update`. */
export function respelled(path: readonly string[]): string[] {
  const method = (path.at(-1) ?? "").replace(/_async$/, "");
  return [...path.slice(0, -1), VERBS.reduce((name, [verb, ours]) => name.replace(verb, ours), method)];
}
