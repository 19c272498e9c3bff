import { distance } from "fastest-levenshtein";

const plain = (word: string): string => word.toLowerCase().replace(/[_-]/g, "");

/** The known word that was most likely meant, if any is near enough to be a slip. */
export function suggest(word: string, known: readonly string[]): string | undefined {
  const ranked = known
    .map((candidate) => ({ candidate, cost: distance(plain(word), plain(candidate)) }))
    .sort((a, b) => a.cost - b.cost);
  const best = ranked[0];
  return best && best.cost <= Math.max(2, word.length / 3) ? best.candidate : undefined;
}
