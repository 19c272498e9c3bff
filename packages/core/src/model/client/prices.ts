import type { ModelConfig } from "../../run/config/model.ts";

/** US dollars per million tokens. */
export type Prices = { input: number; output: number; cacheWrite: number; cacheRead: number };

/** Input and output, from https://platform.claude.com/docs/en/about-claude/pricing and the models' own pages. */
const LIST_PRICES: [models: string[], input: number, output: number][] = [
  [["claude-sonnet-5-6", "claude-sonnet-5-5", "claude-sonnet-5"], 2, 10],
  [["claude-opus-5-5"], 4, 20],
  [["claude-opus-5", "claude-opus-4-8", "claude-opus-4-7", "claude-opus-4-6", "claude-opus-4-5"], 5, 25],
  [["claude-fable-5-1", "claude-fable-5"], 10, 50],
  [["claude-haiku-4-5"], 1, 5],
];

/** The dearest rates on that page. An unknown model is charged these, so that the cost cap still binds. */
const ASSUMED = { input: 15, output: 75 };

/** Multiples of the input price for the five-minute cache. Some models read it for less, none for more. */
const CACHE_WRITE = 1.25;
const CACHE_READ = 0.1;

function listPrice(model: string): { input: number; output: number } | undefined {
  const row = LIST_PRICES.find(([models]) => models.includes(model.replace(/-\d{8}$/, "")));
  return row && { input: row[1], output: row[2] };
}

export function pricesOf(config: ModelConfig): Prices {
  const { input, output } = config.prices ?? listPrice(config.name) ?? ASSUMED;
  return {
    input,
    output,
    cacheWrite: config.prices?.cacheWrite ?? input * CACHE_WRITE,
    cacheRead: config.prices?.cacheRead ?? input * CACHE_READ,
  };
}

/** What a reader must be told when the costs rest on an assumption. */
export function priceNote(config: ModelConfig): string | undefined {
  if (config.prices ?? listPrice(config.name)) return undefined;
  return `The price of \`${config.name}\` is not known, so costs and caps assume $${ASSUMED.input} and $${ASSUMED.output} per million input and output tokens. Set \`model.prices\`.`;
}
