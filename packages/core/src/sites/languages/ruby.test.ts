import { describe } from "vitest";
import { tablesFor } from "../../gate/testing/language.ts";

const lock = (release: string) => `GEM\n  specs:\n    stripe (${release})\n`;
const { sites, versions } = tablesFor("billing.rb", "", {
  Gemfile: 'gem "stripe"\n',
  "Gemfile.lock": lock("13.5.0"),
});

describe("reads", () =>
  sites({
    "every way to name a field": `
sub = ::Stripe::Subscription.retrieve(id)
puts sub.«current_period_end», sub&.«current_period_end», sub[:«current_period_end»], sub["«current_period_end»"]
puts sub.try(:«current_period_end»), sub.to_hash.dig(:latest_invoice, :«paid»), sub.respond_to?(:«current_period_end»)
puts "until #{sub.«current_period_end»}", sub.to_h.fetch(:«current_period_end»), sub.to_h.slice(:id, :«current_period_end»)
puts <<~TEXT
  until #{sub.«current_period_end»}
TEXT`,
    "a client and its v1 services": `
client = Stripe::StripeClient.new(key)
puts client.v1.subscriptions.retrieve(id).«current_period_end», client.v1.invoices.list.first.«paid»`,
    "pages and blocks": `
Stripe::Subscription.list(limit: 3).auto_paging_each { |sub| puts sub.«current_period_end» }
page = Stripe::Invoice.list
puts page.data.select(&:«paid»).map { _1.«subscription» }, page.find { it.«paid» }.«subscription»
page.each_with_index { |invoice, at| puts invoice.lines.data.last.«price» }
page.auto_paging_each.map { |invoice| invoice.«paid» }
page.data.each_slice(5) { |some| some.each { |invoice| invoice.«paid» } }
page.data.group_by(&:status).each { |status, some| some.first.‹paid› }`,
    "memoised methods, instance variables and delegation": `
class Renewal
  delegate :«current_period_start», to: :remote
  attr_reader :invoice
  def initialize(invoice:)
    @invoice = invoice
  end
  def ends = remote.«current_period_end»
  def settled? = invoice.«paid»
  private
  def remote
    @remote ||= Stripe::Subscription.retrieve(id)
  rescue Stripe::InvalidRequestError
    nil
  end
end
Renewal.new(invoice: Stripe::Invoice.retrieve(id))`,
    "a service that is called through its class": `
class ApplicationService
  def self.call(...) = new(...).call
end
class Settle < ApplicationService
  def initialize(remote)
    @remote = remote
  end
  def call = @remote.«paid»
end
Settle.call(Stripe::Invoice.retrieve(id))`,
    "a concern in another file": {
      "app/models/concerns/billable.rb": `module Billable
  extend ActiveSupport::Concern
  def remote = Stripe::Subscription.retrieve(remote_id)
  def cached = Rails.cache.fetch("remote") { remote }
end`,
      "app/models/team.rb":
        "class Team < ApplicationRecord\n  include Billable\n  def ends = [remote.«current_period_end», cached.‹current_period_end›]\nend",
    },
    "a module of the repository's that is named after the SDK": `
module Payments
  module Stripe
    class Sync
      def call = ::Stripe::Invoice.retrieve(id).«paid»
    end
  end
end`,
    patterns: `
case Stripe::Invoice.retrieve(id).to_h
in { «paid»: true, status: } then puts status
end`,
    "YARD and Sorbet types": `
# @param sub [Stripe::Subscription]
def a(sub) = sub.«current_period_end»
sig { params(remote: T.nilable(Stripe::Invoice)).void }
def b(remote) = remote.«paid»`,
    "a test of the old field after one of its replacement's neighbours": `
invoice = Stripe::Invoice.retrieve(id)
if invoice.status == "draft" then 1 elsif !invoice.«paid» then 2 end`,
  }));

describe("requests", () =>
  sites({
    "keywords, hashes and merges": `
Stripe::Subscription.create(customer: id, «coupon»: code)
Stripe::Subscription.update(id, { "«coupon»" => code }, { api_key: key })
params = { customer: id }
params[:«coupon»] = code if code
params.merge!(«coupon»: code)
Stripe::Subscription.create(params.merge(«coupon»:).compact)
Stripe::SubscriptionSchedule.create(phases: [{ «coupon»: code }])`,
    "expand strings": `
Stripe::Subscription.retrieve({ id: id, expand: %w[customer latest_invoice.«payment_intent»] })`,
    "removed methods": `
Stripe::Invoice.«upcoming»(customer: id)
Stripe::Subscription.«delete»(id)
Stripe::Subscription.retrieve(id).«delete»`,
  }));

describe("webhooks", () =>
  sites({
    "the tested type says what the payload is": `
event = Stripe::Webhook.construct_event(payload, signature, secret)
case event.type
when "invoice.paid", "invoice.payment_failed" then event.data.object.«subscription»
when "checkout.session.completed" then event.data.object.subscription
when "«sku.created»" then nil
end`,
    "a pattern for the type": `
event = Stripe::Webhook.construct_event(payload, signature, secret)
case event.type
when /^invoice\\./ then event.data.object.«subscription»
when /\\Acheckout\\.session/ then event.data.object.subscription
end`,
    "subscribers of stripe_event": `
class Paid
  def call(event) = event.data.object.«subscription»
end
StripeEvent.configure do |events|
  events.subscribe "invoice.paid", Paid.new
  events.subscribe("checkout.session.completed") { |event| event.data.object.subscription }
end`,
    "a job": `
class SettleJob < ApplicationJob
  def perform(data) = data["«subscription»"]
end
event = Stripe::Webhook.construct_event(payload, signature, secret)
SettleJob.set(wait: 5).perform_later(event.data.object.to_hash) if event.type == "invoice.paid"`,
  }));

describe("tests", () =>
  sites({
    "what a stubbed method returns": {
      "billing.rb": "Stripe::Invoice.retrieve(id).«paid»",
      "spec/billing_spec.rb": `allow(Stripe::Invoice).to receive(:retrieve).with("in_1").and_return(double(«paid»: true))
Stripe::Invoice.stubs(:retrieve).returns(«paid»: true)
allow(Order).to receive(:retrieve).and_return(paid: true)
allow(Stripe::Invoice).to receive(:«upcoming»)`,
    },
  }));

describe("look-alikes", () =>
  sites({
    "Active Record rows": `
class Subscription < ApplicationRecord
  def over? = current_period_end.past? || self.current_period_end.nil?
end
remote = Stripe::Subscription.retrieve(id)
subscription = Subscription.find_by(stripe_id: id)
subscription.update!(current_period_end: Time.at(remote.«current_period_end»))
puts subscription.current_period_end
Subscription.where(active: true).each { |subscription| puts subscription.current_period_end }`,
    "other objects of the API": `
puts Stripe::Subscription.retrieve(id).items.data[0].current_period_end, Stripe::Charge.retrieve(id).paid`,
  }));

const READ = "Stripe::Subscription.retrieve(id).current_period_end";

describe("versions", () =>
  versions({
    "the default of the locked release": [READ, "2025-02-24.acacia sdk-default"],
    "a release that only the lockfile names": [
      { Gemfile: 'gem "pay"\n', "Gemfile.lock": lock("14.0.0"), "billing.rb": READ },
      "2025-03-31.basil sdk-default",
    ],
    "a release that sends no version": [{ "Gemfile.lock": lock("8.4.0"), "billing.rb": READ }, "unknown"],
    "an initializer": [
      { "config/initializers/stripe.rb": 'Stripe.api_version = "2023-10-16"', "billing.rb": READ },
      "2023-10-16 pin literal",
    ],
    "a constant": [
      `module Billing\n  API = "2023-10-16".freeze\nend\nStripe.api_version = Billing::API\n${READ}`,
      "2023-10-16 pin constant",
    ],
    "the environment": [`Stripe.api_version = ENV.fetch("VERSION")\n${READ}`, "unknown environment"],
    "a client's own": [
      'Stripe::StripeClient.new(key, stripe_version: "2024-04-10").v1.subscriptions.retrieve(id).current_period_end',
      "2024-04-10 pin literal",
    ],
    "one request's": [
      'Stripe::Subscription.retrieve(id, { stripe_version: "2024-04-10" }).current_period_end',
      "2024-04-10 pin literal",
    ],
  }));

describe("a model", () =>
  sites({
    "gives what its method returns": `
class Team < ApplicationRecord
  def remote = Stripe::Invoice.retrieve(id)
end
puts Team.find(1).remote.‹paid›, Team.find(1).last.paid`,
  }));
