import type { Sdk } from "../../usage.ts";
import { methodsIn } from "./methods.ts";

export const java: Sdk = {
  root: /^com\.stripe(?!\w)/,
  filler: ["model", "param", "service", "net", "v1"],
  clients: ["StripeClient"],
  static: true,
  ...methodsIn("maven", (path) => path.map((name) => name.replace(/(?<=.)Service$/, ""))),
  // An expandable field has a getter for its id and one for its object.
  fieldName: (member) => member.replace(/^get(?=[A-Z])/, "").replace(/(?<=.)Object$/, ""),
  pins: { fixed: true, options: ["stripeVersionOverride"] },
  webhooks: {
    constructors: ["Webhook.constructEvent", "constructEvent"],
    payloads: [
      "getDataObjectDeserializer.getObject",
      "getDataObjectDeserializer.deserializeUnsafe",
      "getDataObjectDeserializer.getRawJson",
    ],
  },
};
