import type Stripe from "stripe";
import { stripe } from "./client.js";

export async function period(id: string) {
  const subscription = await stripe.subscriptions.retrieve(id);
  const { status, current_period_start: start } = subscription;
  return [status, start, new Date(subscription.current_period_end * 1000).toISOString()];
}

export async function renewals() {
  const { data } = await stripe.subscriptions.list();
  return data.map(({ id, current_period_end }) => `${id} ${current_period_end}`);
}

export async function invoice(id: string) {
  const found = await stripe.invoices.retrieve(id);
  return {
    raw: found.subscription,
    oneOff: found.subscription === null,
    id: typeof found.subscription === "string" ? found.subscription : (found.subscription?.id ?? "none"),
    team: found.subscription_details?.metadata ? found.subscription_details.metadata.team : "none",
    lines: found.lines.data.map((line) => [line.price?.id ?? "none", line.proration]),
  };
}

export async function expanded(id: string) {
  const found = await stripe.invoices.retrieve(id, { expand: ["subscription"] });
  if (!found.subscription || typeof found.subscription === "string") return null;
  return found.subscription.current_period_end;
}

export async function subscribe(coupon?: string) {
  const subscription = await stripe.subscriptions.create({
    customer: "cus_1",
    coupon,
    expand: ["latest_invoice.payment_intent"],
  });
  const latest = subscription.latest_invoice as Stripe.Invoice;
  const paymentIntent = latest.payment_intent as Stripe.PaymentIntent;
  return [subscription.description, paymentIntent.client_secret];
}

export async function preview(price: string) {
  const upcoming = await stripe.invoices.retrieveUpcoming({
    subscription: "sub_1",
    subscription_items: [{ price }],
    subscription_proration_date: 1_700_000_500,
  });
  return upcoming.description;
}
