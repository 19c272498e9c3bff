export type SubscriptionRow = { id: string; current_period_end: number };

const rows = new Map<string, SubscriptionRow>();

export function saveSubscription(row: SubscriptionRow): void {
  rows.set(row.id, row);
}

export function hasAccess(id: string, now: number): boolean {
  const subscription = rows.get(id);
  return subscription !== undefined && subscription.current_period_end > now;
}
