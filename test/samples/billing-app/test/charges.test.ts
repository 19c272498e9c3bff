import { expect, test } from "vitest";
import { stripe } from "../src/stripe.js";
import { replyWith } from "./stripe-replies.js";

test("a one-off charge belongs to no invoice", async () => {
  replyWith(stripe.charges, { id: "ch_1" });
  const charge = await stripe.charges.retrieve("ch_1");
  expect(charge.invoice).toBeFalsy();
});
