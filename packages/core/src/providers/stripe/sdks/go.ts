import type { Sdk } from "../../usage.ts";
import { methodsIn } from "./methods.ts";

export const go: Sdk = {
  root: /^github\.com\/stripe\/stripe-go(?:\/v\d+)?(?![\w-])/,
  filler: ["Client"],
  clients: ["NewClient", "Client", "client.API", "client.New"],
  static: true,
  ...methodsIn("go", (path) => path.map((name) => name.replace(/^V1(?=[A-Z])/, ""))),
  pins: { fixed: true },
  webhooks: {
    constructors: [
      "webhook.ConstructEvent",
      "webhook.ConstructEventWithOptions",
      "webhook.ConstructEventWithTolerance",
      "webhook.ConstructEventIgnoringTolerance",
      "ConstructEvent",
    ],
    payloads: ["Data.Raw"],
  },
};
