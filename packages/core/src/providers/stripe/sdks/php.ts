import type { Sdk } from "../../usage.ts";
import { methodsIn } from "./methods.ts";

export const php: Sdk = {
  // WordPress plugins move their dependencies into a namespace of their own.
  root: /^(?:[\w.]*(?:Vendors?|Dependencies|Deps|ThirdParty|Prefixed|Scoped)\.)?Stripe(?!\w)/,
  filler: ["Service"],
  clients: ["StripeClient", "StripeClientInterface"],
  static: true,
  ...methodsIn("composer", (path) => path.map((name) => name.replace(/(?<=.)Service$/, ""))),
  // Laravel Cashier's models: `asStripeSubscription()`, `createOrGetStripeCustomer()`.
  resultType: (method) => /^(?:as|update|createAs|createOrGet)Stripe([A-Z]\w+)$/.exec(method)?.[1],
  namedArguments: { parameters: "params", options: "opts" },
  pins: { options: ["stripe_version"], globals: ["Stripe.setApiVersion", "Stripe.apiVersion"] },
  webhooks: { constructors: ["Webhook.constructEvent", "Event.constructFrom"] },
};
