import type { Sdk, Usage } from "../usage.ts";

const typescript: Sdk = {
  // Deno names a package by URL, or with `npm:` and a release.
  root: /^(?:npm:|https:\/\/[\w.-]+\/(?:v\d+\/|npm\/)?)?stripe(?:@[^/]*)?(?:[/?].*)?$/,
  filler: ["default", "Stripe"],
  clients: [""],
  pins: { options: ["apiVersion"], globals: ["setApiVersion"] },
  webhooks: { constructors: ["webhooks.constructEvent", "webhooks.constructEventAsync"] },
};

export const stripeUsage: Usage = {
  sdks: { typescript },
  baseUrls: ["https://api.stripe.com"],
  versionHeader: "Stripe-Version",
  keyword: "stripe",
  expandParameter: "expand",
  eventObject: "event",
};
