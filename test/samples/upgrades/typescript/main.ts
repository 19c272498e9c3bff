import { expanded, invoice, period, preview, renewals, subscribe } from "./billing.js";
import { handle } from "./webhook.js";

const deliveries: [string, string][] = JSON.parse(process.env.DELIVERIES ?? "[]");

console.log(
  JSON.stringify({
    period: await period("sub_1"),
    renewals: await renewals(),
    invoices: [await invoice("in_renewal"), await invoice("in_one_off")],
    expanded: [await expanded("in_renewal"), await expanded("in_one_off")],
    subscribed: [await subscribe("SPRING"), await subscribe()],
    preview: await preview("price_team"),
    webhooks: deliveries.map(([body, signature]) => handle(body, signature)),
  }),
);
