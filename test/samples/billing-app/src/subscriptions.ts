import { stripe } from "./stripe.js";

const DAY = 24 * 60 * 60;

export async function renewalDate(subscriptionId: string): Promise<Date> {
  const subscription = await stripe.subscriptions.retrieve(subscriptionId);
  return new Date(subscription.current_period_end * 1000);
}

export async function daysUsed(subscriptionId: string, now: number): Promise<number> {
  const { status, current_period_start } = await stripe.subscriptions.retrieve(subscriptionId);
  return status === "active" ? Math.floor((now - current_period_start) / DAY) : 0;
}
