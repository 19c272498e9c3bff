import { stripe } from "./stripe.js";

export async function signUp(email: string): Promise<string> {
  const customer = await stripe.customers.create({ email });
  return customer.id;
}
