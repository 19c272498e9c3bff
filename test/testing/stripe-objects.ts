/** The same subscription and invoices, in the shape that Stripe gave before Basil or gives since. */
export type Shape = "old" | "new";

const list = (data) => ({ object: "list", data, has_more: false, url: "/v1/list" });
const PERIOD = { current_period_start: 1_700_000_000, current_period_end: 1_702_592_000 };
const PRICE = { object: "price", id: "price_pro", product: "prod_1" };

export function subscription(shape: Shape, more = {}) {
  const item = { object: "subscription_item", id: "si_1", price: PRICE, ...(shape === "new" && PERIOD) };
  const common = { object: "subscription", id: "sub_1", status: "active", items: list([item]) };
  return { ...common, ...(shape === "old" && PERIOD), ...more };
}

export const subscriptions = (shape: Shape) => list([subscription(shape)]);

function line(shape: Shape, from: "subscription_item" | "invoice_item", proration: boolean) {
  const priced = from === "subscription_item";
  if (shape === "old") return { object: "line_item", price: priced ? PRICE : null, proration };
  const branches = { subscription_item_details: null, invoice_item_details: null };
  return {
    object: "line_item",
    pricing: priced ? { price_details: { price: PRICE.id, product: PRICE.product } } : null,
    parent: { ...branches, type: `${from}_details`, [`${from}_details`]: { proration } },
  };
}

/** `in_one_off` belongs to no subscription, so its `parent` is null. */
export function invoice(shape: Shape, id: string, expanded = false) {
  const renews = id !== "in_one_off";
  const owner = expanded ? subscription(shape) : "sub_1";
  const metadata = { team: "blue" };
  const lines = [
    ...(renews ? [line(shape, "subscription_item", false)] : []),
    line(shape, "invoice_item", renews),
  ];
  const common = { object: "invoice", id, lines: list(lines) };
  if (shape === "old") {
    return {
      ...common,
      subscription: renews ? owner : null,
      subscription_details: renews ? { metadata } : null,
    };
  }
  const details = { subscription: owner, metadata };
  const parent = { type: "subscription_details", quote_details: null, subscription_details: details };
  return { ...common, parent: renews ? parent : null };
}
