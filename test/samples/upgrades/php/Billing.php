<?php

use Stripe\StripeClient;
use Stripe\Webhook;

class Billing
{
    public function __construct(private StripeClient $stripe)
    {
    }

    public static function withKey(string $key): self
    {
        return new self(new StripeClient($key));
    }

    public function period(string $id): string
    {
        $subscription = $this->stripe->subscriptions->retrieve($id);

        return "{$subscription->current_period_start} to " . date('c', $subscription->current_period_end);
    }

    public function describe(string $id): array
    {
        $found = $this->stripe->invoices->retrieve($id);
        $names = isset($found->subscription) ? [$found->subscription] : [];
        foreach ($found->lines->data as $line) {
            $names[] = [$line->price?->id, $line->proration];
        }

        return $names;
    }

    public function subscribe(): string
    {
        $subscription = $this->stripe->subscriptions->create([
            'customer' => 'cus_1',
            'coupon' => 'WELCOME',
            'expand' => ['latest_invoice.payment_intent'],
        ]);

        return $subscription->latest_invoice->payment_intent->client_secret;
    }

    public function preview(string $price)
    {
        return $this->stripe->invoices->upcoming([
            'subscription' => 'sub_1',
            'subscription_items' => [['price' => $price]],
        ]);
    }

    public function handle(string $body, string $signature): ?string
    {
        $event = Webhook::constructEvent($body, $signature, 'whsec_sample');
        if ($event->type === 'invoice.paid' && isset($event->data->object->subscription)) {
            return $event->data->object->subscription;
        }

        return null;
    }
}
