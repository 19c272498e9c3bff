import { stripe } from "./stripe.js";

export async function isRenewal(invoiceId: string): Promise<boolean> {
  const invoice = await stripe.invoices.retrieve(invoiceId);
  if (!invoice.subscription) return false;
  return invoice.billing_reason === "subscription_cycle";
}
