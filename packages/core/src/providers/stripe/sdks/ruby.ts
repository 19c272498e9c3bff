import type { Sdk } from "../../usage.ts";
import { methodsIn } from "./methods.ts";

export const ruby: Sdk = {
  root: /^Stripe(?!\w)/,
  filler: ["v1"],
  clients: ["StripeClient"],
  static: true,
  ...methodsIn("rubygems"),
  pins: { options: ["stripe_version"], globals: ["api_version", "config.api_version"] },
  webhooks: { constructors: ["Webhook.construct_event", "Event.construct_from"] },
};
