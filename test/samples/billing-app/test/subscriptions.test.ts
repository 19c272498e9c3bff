import { expect, test } from "vitest";
import { stripe } from "../src/stripe.js";
import { renewalDate } from "../src/subscriptions.js";
import { replyWith } from "./stripe-replies.js";

test("a subscription renews when its period ends", async () => {
  replyWith(stripe.subscriptions, { items: { data: [{ current_period_end: 1767225600 }] } });
  expect(await renewalDate("sub_1")).toEqual(new Date("2026-01-01T00:00:00Z"));
});
