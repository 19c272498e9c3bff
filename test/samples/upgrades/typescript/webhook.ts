import { stripe } from "./client.js";

export function handle(body: string, signature: string) {
  const event = stripe.webhooks.constructEvent(body, signature, "whsec_sample");
  switch (event.type) {
    case "invoice.paid": {
      const invoice = event.data.object;
      const prices = invoice.lines.data.map((line) => (line.price ? line.price.id : "none"));
      if (invoice.subscription === null) return ["one-off", prices];
      return [
        typeof invoice.subscription === "string" ? invoice.subscription : invoice.subscription.id,
        prices,
      ];
    }
    case "customer.subscription.updated":
      return new Date(event.data.object.current_period_end * 1000).toISOString();
    default:
      return null;
  }
}
