import type { Provider } from "../provider.ts";
import { stripeReleases } from "./releases.ts";
import { stripeSource } from "./source.ts";
import { stripeUsage } from "./usage.ts";

export const stripe: Provider = {
  name: "stripe",
  title: "Stripe",
  api: stripeSource,
  usage: stripeUsage,
  releases: stripeReleases,
};
