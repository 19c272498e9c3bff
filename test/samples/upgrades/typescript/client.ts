import Stripe from "stripe";

export const stripe = new Stripe("sk_test_sample", {
  apiVersion: "2025-02-24.acacia",
  host: "127.0.0.1",
  port: process.env.STRIPE_PORT,
  protocol: "http",
});
