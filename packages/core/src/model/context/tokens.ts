/** No tokenizer ships with the SDK. Code runs to more tokens a character than prose, so this errs high. */
const BYTES_PER_TOKEN = 3;

export function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}
