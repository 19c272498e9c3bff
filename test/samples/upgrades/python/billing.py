import os
from datetime import datetime, timezone

import stripe

stripe.api_key = "sk_test_sample"
stripe.api_version = "2025-02-24.acacia"
stripe.api_base = f"http://127.0.0.1:{os.environ['STRIPE_PORT']}"


def iso(seconds):
    moment = datetime.fromtimestamp(seconds, timezone.utc)
    return moment.strftime("%Y-%m-%dT%H:%M:%S.000Z")


def period(subscription_id):
    subscription = stripe.Subscription.retrieve(subscription_id)
    start = getattr(subscription, "current_period_start", 0)
    return [subscription.status, start, iso(subscription.current_period_end)]


def renewals():
    subscriptions = stripe.Subscription.list()
    return [f"{one.id} {one['current_period_end']}" for one in subscriptions.data]


def invoice(invoice_id):
    found = stripe.Invoice.retrieve(invoice_id)
    team = "none"
    if found.subscription_details and found.subscription_details.metadata:
        team = found.subscription_details.metadata["team"]
    return {
        "raw": found.subscription,
        "oneOff": found["subscription"] is None,
        "id": found.subscription or "none",
        "team": team,
        "lines": [
            [line.price.id if line.price else "none", line.proration]
            for line in found.lines.data
        ],
    }


def expanded(invoice_id):
    found = stripe.Invoice.retrieve(invoice_id, expand=["subscription"])
    if not found.subscription:
        return None
    return found.subscription.current_period_end


def subscribe(coupon=None):
    subscription = stripe.Subscription.create(
        customer="cus_1",
        coupon=coupon,
        expand=["latest_invoice.payment_intent"],
    )
    secret = subscription.latest_invoice.payment_intent.client_secret
    return [subscription.description, secret]


def preview(price):
    upcoming = stripe.Invoice.upcoming(
        subscription="sub_1",
        subscription_items=[{"price": price}],
        subscription_proration_date=1_700_000_500,
    )
    return upcoming.description


def handle(body, signature):
    event = stripe.Webhook.construct_event(body, signature, "whsec_sample")
    if event["type"] == "invoice.paid":
        paid = event["data"]["object"]
        prices = [
            line["price"]["id"] if line["price"] else "none"
            for line in paid["lines"]["data"]
        ]
        return [paid["subscription"] or "one-off", prices]
    if event["type"] == "customer.subscription.updated":
        return iso(event.data.object.current_period_end)
    return None
