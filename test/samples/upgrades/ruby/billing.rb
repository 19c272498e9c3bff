require "stripe"

class Billing
  def period(id)
    subscription = Stripe::Subscription.retrieve(id)
    "#{subscription.current_period_start} to #{subscription[:current_period_end]}"
  end

  def describe(id)
    found = Stripe::Invoice.retrieve(id)
    return if found.subscription.nil?

    found.lines.data.map { |line| [found.subscription, line.price&.id, line.proration] }
  end

  def subscribe
    subscription = Stripe::Subscription.create(customer: "cus_1", coupon: "WELCOME", expand: %w[latest_invoice.payment_intent])
    subscription.latest_invoice.payment_intent.client_secret
  end

  def preview(price)
    Stripe::Invoice.upcoming(subscription: "sub_1", subscription_items: [{ price: price }])
  end

  def handle(body, signature)
    event = Stripe::Webhook.construct_event(body, signature, "whsec_sample")
    case event.type
    when "invoice.paid" then event.data.object.subscription
    when "customer.subscription.updated" then Time.at(event.data.object.current_period_end)
    end
  end
end
