import type { Sdk } from "../../usage.ts";
import { methodsIn } from "./methods.ts";

export const php: Sdk = {
  root: /^Stripe(?!\w)/,
  filler: ["Service"],
  clients: ["StripeClient", "StripeClientInterface"],
  static: true,
  ...methodsIn("composer", (path) => path.map((name) => name.replace(/(?<=.)Service$/, ""))),
  pins: { options: ["stripe_version"], globals: ["Stripe.setApiVersion", "Stripe.apiVersion"] },
  webhooks: { constructors: ["Webhook.constructEvent", "Event.constructFrom"] },
};
