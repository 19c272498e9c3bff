import { type CheckoutOptions, openCheckout } from "./checkout.ts";
import { loadConfig } from "./config/load.ts";
import type { Context } from "./context.ts";

export type ContextOptions = CheckoutOptions & {
  /** Relative to the repository. By default `.github/driftpatch.yml`, where it exists. */
  configFile?: string;
};

/** The real world, for a stage: the checkout, its config, the network, processes and the clock. */
export async function loadContext(options: ContextOptions = {}): Promise<Context> {
  const checkout = openCheckout(options);
  return { ...checkout, ...(await loadConfig(checkout.repo, options.configFile)) };
}
