import { saveSubscription } from "./accounts.js";
import { stripe } from "./stripe.js";

export function receive(body: string, signature: string, secret: string): void {
  const event = stripe.webhooks.constructEvent(body, signature, secret);
  if (event.type === "customer.subscription.updated") {
    const subscription = event.data.object;
    saveSubscription({ id: subscription.id, current_period_end: subscription.current_period_end });
  }
}
