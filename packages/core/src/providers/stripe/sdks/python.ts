import type { Sdk } from "../../usage.ts";
import { methodsIn } from "./methods.ts";

export const python: Sdk = {
  root: /^stripe(?:\.api_resources(?:\.[a-z_]+$)?|\._\w+$)?(?!\w)/,
  filler: ["api_resources", "v1", "params"],
  clients: ["StripeClient"],
  static: true,
  ...methodsIn("pypi"),
  namedArguments: { parameters: "params", options: "options" },
  pins: { options: ["stripe_version"], globals: ["api_version"] },
  webhooks: { constructors: ["Webhook.construct_event", "construct_event", "Event.construct_from"] },
};
