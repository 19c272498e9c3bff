/** `currentPeriodEnd`, `current_period_end` and `current-period-end` have the same words. */
export function wordsOf(name: string): string[] {
  return name
    .replace(/(?<=[a-z0-9])(?=[A-Z])/g, " ")
    .toLowerCase()
    .split(/[^a-z0-9]+/)
    .filter(Boolean);
}

export function singular(word: string): string {
  return word.replace(/ies$/, "y").replace(/(?<=x|ss|ch|sh|us)es$|(?<![su])s$/, "");
}

export function stemsOf(name: string): string[] {
  return wordsOf(name).map(singular);
}

export function sharedStems(a: string, b: string): string[] {
  const others = stemsOf(b);
  return stemsOf(a).filter((stem) => others.includes(stem));
}

/** The names that a deprecation note offers in its subject's place, in its order. */
export function namedIn(note: string): string[] {
  const offers = note.matchAll(
    /(?<!not )\b(?:use|using|prefer|in favou?r of|replaced (?:by|with)|superseded by|renamed to|moved to|migrate to|switch to)\s+(?:the\s+)?(?:new\s+)?[`"']?((?:(?:GET|POST|PUT|PATCH|DELETE) )?[\w/{][\w.[\]/{}-]*)/gi,
  );
  return [...offers].flatMap((offer) => offer[1]?.replace(/\.$/, "") ?? []);
}
