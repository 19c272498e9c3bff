const IS_WORD = Uint8Array.from({ length: 128 }, (_, code) => Number(/\w/.test(String.fromCharCode(code))));

/**
 * Gives the items whose text may hold a word: all that do, and a few that do not. Each text has two bits for the hash
 * of each of its words, which takes a tenth of the time of a map from words to texts.
 */
export function wordFilter<Item>(
  items: readonly Item[],
  textOf: (item: Item) => string,
): (word: string) => Item[] {
  const tables = items.map((item) => {
    const text = textOf(item);
    const bits = new Int32Array(2 ** Math.ceil(Math.log2(text.length / 32 + 2)));
    forEachHash(text, (hash) => {
      const slot = (hash >>> 5) & (bits.length - 1);
      bits[slot] = (bits[slot] ?? 0) | bitsOf(hash);
    });
    return bits;
  });
  return (word) => {
    const hashes: number[] = [];
    forEachHash(word, (hash) => hashes.push(hash));
    const [hash] = hashes;
    if (hash === undefined) return [...items];
    const wanted = bitsOf(hash);
    return items.filter((_, at) => {
      const bits = tables[at] as Int32Array;
      return ((bits[(hash >>> 5) & (bits.length - 1)] ?? 0) & wanted) === wanted;
    });
  };
}

const bitsOf = (hash: number): number => (1 << hash) | (1 << (hash >>> 27));

function forEachHash(text: string, use: (hash: number) => void): void {
  let [hash, isInWord] = [0, false];
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 0;
    if (code < 128 && IS_WORD[code] === 1) {
      hash = Math.imul(hash ^ code, 0x9e3779b1);
      isInWord = true;
    } else if (isInWord) {
      use(hash ^ (hash >>> 15));
      hash = 0;
      isInWord = false;
    }
  }
}
