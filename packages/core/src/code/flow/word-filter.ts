/** One bit for this many characters of text. Code has a new word about every forty, so a tenth of the bits are set. */
const CHARACTERS_PER_BIT = 4;

const isWordCode = (code: number): boolean =>
  (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || (code >= 48 && code <= 57) || code === 95;
const mixed = (hash: number, code: number): number => Math.imul(hash ^ code, 16777619);

/** A Bloom filter of a text's words. It rules most files out of a search without reading them again. */
export type WordFilter = Uint8Array;

export function wordFilterOf(text: string): WordFilter {
  const filter = new Uint8Array(Math.ceil(text.length / CHARACTERS_PER_BIT / 8) + 1);
  let hash = 0;
  for (let at = 0; at <= text.length; at += 1) {
    const code = at < text.length ? text.charCodeAt(at) : 0;
    if (isWordCode(code)) hash = mixed(hash || 1, code) || 1;
    else if (hash !== 0) {
      const byte = (hash >>> 3) % filter.length;
      filter[byte] = (filter[byte] ?? 0) | (1 << (hash & 7));
      hash = 0;
    }
  }
  return filter;
}

/** False only for a text that surely lacks the word. One such as `user-card` is judged by its first part. */
export function mayHold(word: string): (filter: WordFilter) => boolean {
  const part = /\w+/.exec(word)?.[0] ?? "";
  let hash = 0;
  for (const sign of part) hash = mixed(hash || 1, sign.charCodeAt(0)) || 1;
  return (filter) => part === "" || ((filter[(hash >>> 3) % filter.length] ?? 0) & (1 << (hash & 7))) !== 0;
}
