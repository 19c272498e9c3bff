import { describe } from "vitest";
import { table, webhook } from "../testing/marked.ts";

const create = (expand: string) =>
  `const sub = await ‹stripe.subscriptions.create({ expand: ["${expand}"] })›;`;
const created = (expand: string) => create(expand).replace(/[‹›]/g, "");
const OLD = "latest_invoice.«expand:payment_intent»";
const invoice = { path: ["latest_invoice"] };

describe("an expand string and its reads", () => {
  table("billing.ts", [
    [
      "a client secret becomes the confirmation secret in both",
      `${create(OLD)} use(sub.latest_invoice.«payment_intent»?.client_secret, session.payment_intent);`,
      `${created("latest_invoice.confirmation_secret")} use(sub.latest_invoice.confirmation_secret?.client_secret, session.payment_intent);`,
      invoice,
    ],
    [
      "so it does through a variable, whose cast and name no longer fit",
      `async function f() { ${create(OLD)} const paymentIntent = invoice.«payment_intent» as PaymentIntent; return paymentIntent?.client_secret; }`,
      `async function f() { ${created("latest_invoice.confirmation_secret")} const confirmationSecret = invoice.confirmation_secret; return confirmationSecret?.client_secret; }`,
      invoice,
    ],
    [
      "one read of anything else leaves all three",
      `${create(OLD)} use(a.«payment_intent»?.client_secret, b.«payment_intent»?.status);`,
      /works only together/,
      invoice,
    ],
    [
      "a cast that hid null from a use which may not run",
      `async function f() { ${create(OLD)} const intent = invoice.«payment_intent» as PaymentIntent; if (due) return intent.client_secret; }`,
      /cast hid/,
      invoice,
    ],
    [
      "a string that goes through a field which is left",
      `${create("«expand:paid».«expand:subscription»")}`,
      /works only together/,
    ],
    ["a string whose reads are not seen", `${create(OLD)} res.send(sub);`, /depends on what is read/],
    ["a read whose string is not seen", "use(invoice.«payment_intent»?.client_secret);", /was not found/],
    [
      "a moved field is expanded at its new place",
      `${create("«expand:subscription».customer")} use(sub.«subscription»?.customer);`,
      `${created("parent.subscription_details.subscription.customer")} use(sub.parent?.subscription_details?.subscription?.customer);`,
    ],
    [
      "a path that becomes too deep",
      `${create("data.«expand:subscription».customer")} use(sub.«subscription»?.customer);`,
      /4 levels/,
    ],
    ["an object that is now an id", `${create("«expand:quote»")} use(sub.«quote»);`, /only an id/],
  ]);
});

describe("the latest charge", () => {
  const retrieve = "const pi = await ‹stripe.paymentIntents.retrieve(id)›;\n";
  table("billing.js", [
    [
      "its id needs no expansion",
      `${retrieve}use(pi.«charges».data[0].id, list.charges.data[0]);`,
      `
      const pi = await stripe.paymentIntents.retrieve(id);
      function getLatestChargeId(paymentIntent) {
        const value = paymentIntent.latest_charge;
        if (value === undefined || value === null) {
          throw new Error("The payment intent has no latest_charge");
        }
        return typeof value === "string" ? value : value.id;
      }

      use(getLatestChargeId(pi), list.charges.data[0]);`,
    ],
    ["the whole list", `${retrieve}pi.«charges».data.forEach(f);`, /Only `data\[0\]`/],
    ["a webhook is never expanded", "use(pi.«charges».data[0].receipt_url);", /never expanded/, webhook],
    [
      "an expansion that would change what other code reads",
      `${retrieve}use(pi.«charges».data[0].receipt_url, pi.latest_charge);`,
      /turn the id/,
    ],
  ]);

  table("billing.py", [
    [
      "any other field adds the expansion, and the id is then read from the object",
      "pi = ‹stripe.PaymentIntent.retrieve(id)›\nuse(pi.«charges».data[0].receipt_url, pi.«charges».data[0].id)",
      'pi = stripe.PaymentIntent.retrieve(id, expand=["latest_charge"])\nuse(pi.latest_charge.receipt_url, pi.latest_charge.id)',
    ],
    [
      "a string that went through the list",
      'pi = ‹stripe.PaymentIntent.retrieve(id, expand=["«expand:charges».data.balance_transaction"])›\nuse(pi.«charges».data[0].balance_transaction.fee)',
      'pi = stripe.PaymentIntent.retrieve(id, expand=["latest_charge.balance_transaction"])\nuse(pi.latest_charge.balance_transaction.fee)',
    ],
    [
      "an object that now needs expanding joins the request's list",
      'codes = ‹stripe.PromotionCode.list(expand=["data.customer"])›\nuse(code.«coupon».percent_off)',
      'codes = stripe.PromotionCode.list(expand=["data.customer", "data.promotion.coupon"])\nuse(code.promotion.coupon.percent_off)',
      { path: ["data"] },
    ],
  ]);
});
