import { describe } from "vitest";
import { tablesFor } from "../../gate/testing/language.ts";

const { sites, versions } = tablesFor("billing.py", "import stripe\n", {
  "requirements.txt": "stripe==11.6.0\n",
});

describe("reads", () =>
  sites({
    "every way to name a field": `
sub = stripe.Subscription.retrieve(id)
print(sub.«current_period_end», sub["«current_period_end»"], sub.get("«current_period_end»", 0))
print(getattr(sub, "«current_period_end»", None), hasattr(sub, "«current_period_end»"), "«current_period_end»" in sub)
print(f"until {sub.«current_period_end»:d}")`,
    "a client, its v1 services and async methods": `
client = stripe.StripeClient(key)
async def end():
    print(client.subscriptions.retrieve(id).«current_period_end»)
    print((await client.v1.subscriptions.retrieve_async(id)).«current_period_end»)
    print((await stripe.Subscription.modify_async(id)).«current_period_end»)`,
    "imported and renamed resources": `
from stripe import Subscription as Remote
from stripe.checkout import Session
import stripe as sdk
print(Remote.retrieve(id).«current_period_end», sdk.Invoice.retrieve(id).«paid»)
print(Session.retrieve(id).invoice.«paid», Session.retrieve(id).subscription)`,
    "pages, loops and comprehensions": `
for sub in stripe.Subscription.list().auto_paging_iter():
    print(sub.«current_period_end»)
page = stripe.Invoice.list()
print([each.«paid» for each in page.data if each["«subscription»"]], page["data"][0].«paid»)
print(max(page, key=lambda each: each.«paid»).«subscription», next(iter(page), None).«paid»)
for at, line in enumerate(page.data[0].lines.data):
    print(line.«price»)`,
    "a walrus, a match and a dict of the object": `
if sub := stripe.Subscription.retrieve(id):
    print(sub.to_dict()["«current_period_end»"], dict(sub)["«current_period_end»"])
match sub:
    case {"«current_period_end»": end}:
        print(end)`,
    annotations: `
def a(sub: stripe.Subscription | None, all: "list[stripe.Invoice]"):
    return sub.«current_period_end», all[0].«paid»`,
    "a service's field, property and helper in another file": {
      "app/__init__.py": "",
      "app/gateway.py": `import stripe
class Gateway:
    def __init__(self):
        self.api = stripe
    @property
    def subscriptions(self):
        return self.api.Subscription
    def load(self, id):
        return self.subscriptions.retrieve(id)
gateway = Gateway()`,
      "app/views.py": `from .gateway import gateway
def show(id):
    return gateway.load(id).«current_period_end»`,
    },
    "a module that is imported only if it is installed": {
      "app.py": `try:
    import stripe
except ImportError:
    stripe = None
def end(id):
    return stripe.Subscription.retrieve(id).«current_period_end»`,
    },
    "calls that run in a thread": `
async def end(id):
    a = await asyncio.to_thread(stripe.Subscription.retrieve, id)
    b = await sync_to_async(stripe.Subscription.retrieve, thread_sensitive=False)(id)
    c = await loop.run_in_executor(None, lambda: stripe.Subscription.retrieve(id))
    d = await run_in_threadpool(lambda: stripe.Subscription.retrieve(id))
    e = await asyncio.wait_for(stripe.Subscription.retrieve_async(id), 5)
    return a.«current_period_end», b.«current_period_end», c.«current_period_end», d.«current_period_end», e.«current_period_end»`,
    "a wrapper that takes the method and its arguments": `
def retry(method, *args, **kwargs):
    return method(*args, **kwargs)
print(retry(stripe.Subscription.retrieve, id).«current_period_end»)`,
    "a dataclass's field": `
@dataclass
class Renewal:
    remote: Any
    def end(self):
        return self.remote.«current_period_end»
Renewal(stripe.Subscription.retrieve(id)).end()`,
    "a dict whose annotation is too narrow": `
def name(line_item: Dict[str, str]):
    return line_item.get("‹price›")`,
  }));

describe("requests", () =>
  sites({
    "keywords, spread dicts and a client's params": `
stripe.Subscription.create(customer=id, «coupon»=code)
params = {"customer": id}
if code:
    params["«coupon»"] = code
stripe.Subscription.create(**params)
stripe.StripeClient(key).subscriptions.update(id, params={"«coupon»": code})
stripe.StripeClient(key).subscriptions.create({"«coupon»": code})
stripe.SubscriptionSchedule.create(phases=[dict(«coupon»=code)])`,
    "keywords that are added with update": `
params = dict(customer=id)
params.update(«coupon»=code)
stripe.Subscription.create(**params)`,
    "expand strings": `
EXPAND = ["latest_invoice.«payment_intent»", "customer"]
stripe.Subscription.retrieve(id, expand=EXPAND)
stripe.Subscription.list(expand=["data.latest_invoice.«payment_intent»"])`,
    "removed methods, but not one that this SDK kept": `
stripe.Invoice.«upcoming»(customer=id)
stripe.StripeClient(key).invoices.«upcoming»({"customer": id})
stripe.Subscription.delete(id)`,
    "the same names in other calls": `
stripe.Subscription.create(customer=id, discounts=[{"coupon": code}], metadata={"coupon": code})
Order.objects.create(coupon=code)`,
  }));

describe("webhooks", () =>
  sites({
    "the tested type says what the payload is": `
def hook(request):
    event = stripe.Webhook.construct_event(request.body, signature, secret)
    data = event["data"]["object"]
    if event["type"] == "invoice.paid":
        print(data["«subscription»"])
    elif event.type in ("checkout.session.completed",):
        print(data["subscription"])
    elif event.type == "«sku.created»":
        pass`,
    "a table of handlers, and a task": `
@shared_task(bind=True)
def record(self, data):
    return data.get("«subscription»")
def paid(data):
    record.delay(data)
def completed(data):
    return data.get("subscription")
HANDLERS = {"invoice.paid": paid, "checkout.session.completed": completed}
def hook(request):
    event = stripe.Webhook.construct_event(request.body, signature, secret)
    HANDLERS[event.type](event.data.object)`,
    "a decorator that registers a handler": `
@djstripe_receiver("invoice.paid")
def on_event(sender, event, **kwargs):
    return event.data["object"]["«subscription»"]`,
  }));

describe("tests", () =>
  sites({
    "what a patched method returns": {
      "billing.py": "import stripe\nprint(stripe.Invoice.retrieve(id).«paid»)",
      "test_billing.py": `from unittest import mock
import stripe
def test_a(mocker):
    invoice = {"id": "in_1", "«paid»": True}
    mocker.patch("billing"
                 ".stripe.Invoice.retrieve", return_value=invoice)
    mocker.patch.object(stripe.Invoice, "retrieve", return_value={"«paid»": True})
    mocker.patch("orders.Invoice.load", return_value={"paid": True})
@mock.patch("stripe.Customer.retrieve")
@mock.patch("stripe.Invoice.retrieve")
def test_b(invoice, customer):
    invoice.return_value = {"«paid»": True}
    customer.return_value = {"paid": True}
def test_c():
    with mock.patch("stripe.Invoice.retrieve") as retrieve:
        retrieve.return_value = mock.Mock(«paid»=True)`,
    },
  }));

describe("look-alikes", () =>
  sites({
    "Django and SQLAlchemy rows": `
class Subscription(models.Model):
    current_period_end = models.DateTimeField()
    def is_over(self):
        return self.current_period_end < now()
def sync(id):
    remote = stripe.Subscription.retrieve(id)
    subscription = Subscription.objects.get(stripe_id=id)
    subscription.current_period_end = remote.«current_period_end»
    print(subscription.current_period_end, get_object_or_404(Subscription, pk=id).current_period_end)
    for subscription in Subscription.objects.filter(current_period_end__lt=now()):
        print(subscription.current_period_end)
    subscription = db.query(Subscription).filter_by(id=id).first()
    print(subscription.current_period_end)
    subscription = Subscription.query.filter_by(id=id).first()
    print(subscription.current_period_end)`,
    "other objects of the API": `
sub = stripe.Subscription.retrieve(id)
print(sub["items"]["data"][0]["current_period_end"], sub["items"].data[0].price, sub.metadata["paid"])
print(stripe.Charge.retrieve(id).paid)`,
  }));

const READ = "stripe.Subscription.retrieve(id).current_period_end";

describe("versions", () =>
  versions({
    "the default of the required release": [READ, "2025-02-24.acacia sdk-default"],
    "the default of the locked release": [
      {
        "requirements.txt": "",
        "pyproject.toml": '[project]\ndependencies = ["stripe>=7"]\n',
        "uv.lock": '[[package]]\nname = "stripe"\nversion = "12.0.0"\n',
        "billing.py": `import stripe\n${READ}`,
      },
      "2025-03-31.basil sdk-default",
    ],
    "a release that sends no version": [
      { "requirements.txt": "stripe==5.5.0", "billing.py": `import stripe\n${READ}` },
      "unknown",
    ],
    "a global literal": [`stripe.api_version = "2023-10-16"\n${READ}`, "2023-10-16 pin literal"],
    "a global that another file sets from a constant": [
      {
        "versions.py": 'API = "2023-10-16"',
        "apps.py": "import stripe\nfrom versions import API\nstripe.api_version = API",
        "billing.py": `import stripe\n${READ}`,
      },
      "2023-10-16 pin constant",
    ],
    "a Django setting": [
      {
        "site/settings.py": 'STRIPE_API_VERSION = "2023-10-16"',
        "billing.py": `import stripe\nfrom django.conf import settings\nstripe.api_version = settings.STRIPE_API_VERSION\n${READ}`,
      },
      "unknown environment",
    ],
    "the environment": [`stripe.api_version = os.environ["VERSION"]\n${READ}`, "unknown environment"],
    "a client's own, whatever the global is": [
      `stripe.api_version = "2023-10-16"
stripe.StripeClient(key, stripe_version="2024-04-10").subscriptions.retrieve(id).current_period_end`,
      "2024-04-10 pin literal",
    ],
    "one request's": [
      'stripe.Subscription.retrieve(id, stripe_version="2024-04-10").current_period_end',
      "2024-04-10 pin literal",
    ],
    "one request's options": [
      'stripe.StripeClient(key).subscriptions.retrieve(id, options={"stripe_version": "2024-04-10"}).current_period_end',
      "2024-04-10 pin literal",
    ],
  }));

describe("values that are handed on", () =>
  sites({
    "by a dependency": `
def load():
    yield stripe.Invoice.retrieve(id)
Bill = Annotated[stripe.Invoice, Depends(load)]
def view(one: Bill, two: Annotated[stripe.Invoice, Depends(load)], three=Depends(load), own=Depends(other)):
    print(one.«paid», two.«paid», three.‹paid›, own.paid)`,
    "by a dependency that gives a list or a dict": `
def many():
    return [stripe.Invoice.retrieve(id)]
def one():
    return stripe.Invoice.retrieve(id)
def view(named: Annotated[dict, Depends(one)], all=Depends(many)):
    print(named.«paid», [each.‹paid› for each in all])`,
    "in a dict with a written key": `
def show(by: dict[str, stripe.Invoice]):
    print(by["a"].«paid», by["a"]["metadata"]["paid"])`,
    "by a context manager": `
@contextmanager
def opened():
    yield stripe.Invoice.retrieve(id)
class Holder:
    async def __aenter__(self):
        return stripe.Invoice.retrieve(id)
async def main():
    with opened() as one, open(path) as file:
        print(one.«paid», file.paid)
    async with Holder() as two:
        print(two.«paid»)`,
    "by a class that makes itself": `
class Holder:
    def __init__(self, it):
        print(it.‹paid›)
    @classmethod
    def make(cls):
        return cls(stripe.Invoice.retrieve(id))`,
    "by a model's method": `
from django.db import models
class Team(models.Model):
    def remote(self):
        return stripe.Invoice.retrieve(id)
team = Team.objects.get(pk=1)
print(team.remote().‹paid›, team.paid, team.last.paid)`,
    "in a namespace": "print(SimpleNamespace(it=stripe.Invoice.retrieve(id)).it.‹paid›)",
  }));
