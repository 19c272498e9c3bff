import type { Sdk, Usage } from "../usage.ts";
import { go } from "./sdks/go.ts";
import { java } from "./sdks/java.ts";
import { php } from "./sdks/php.ts";
import { python } from "./sdks/python.ts";
import { ruby } from "./sdks/ruby.ts";

const typescript: Sdk = {
  // Deno names a package by URL, or with `npm:` and a release.
  root: /^(?:npm:|https:\/\/[\w.-]+\/(?:v\d+\/|npm\/)?)?stripe(?:@[^/]*)?(?:[/?].*)?$/,
  filler: ["default", "Stripe"],
  clients: [""],
  pins: { options: ["apiVersion"], settingsAt: 1, globals: ["setApiVersion"] },
  webhooks: { constructors: ["webhooks.constructEvent", "webhooks.constructEventAsync"] },
};

export const stripeUsage: Usage = {
  sdks: { typescript, python, ruby, php, go, java },
  baseUrls: ["https://api.stripe.com"],
  versionHeader: "Stripe-Version",
  keyword: "stripe",
  expandParameter: "expand",
  eventObject: "event",
  itemLists: {
    subscription: [
      { method: "subscriptions.create", parameter: "items" },
      { method: "subscriptions.update", parameter: "items" },
      { method: "checkout.sessions.create", parameter: "line_items", when: { mode: "subscription" } },
    ],
  },
};
