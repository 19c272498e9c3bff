import { describe, expect, test } from "vitest";
import { gated } from "../../gate/testing/gated.ts";
import { tablesFor } from "../../gate/testing/language.ts";
import { CLIENT, repository, sitesTable } from "../../gate/testing/typescript.ts";

const PLAN = "const plan = await stripe.subscriptions.retrieve(id);";
const BILL = "const bill = await stripe.invoices.retrieve(id);";
const BILLS = "const bills = (await stripe.invoices.list()).data;";

describe("a field that a string names", () => {
  sitesTable({
    "in a key that is chosen": `${PLAN} plan[soon ? "status" : "«current_period_end»"];`,
    "in a key that is put together": `${PLAN} export const edge = (side) => plan[‹\`current_period_\${side}\`›];`,
    "in a path through a list": `${BILL} _.get(bill, "lines.data[0].«price».id");`,
    "for each item": `${BILLS} _.map(bills, "‹paid›"); _.sortBy(bills, ["‹subscription›"]);`,
    "for any library that gets the object": `${BILLS} _.filter(bills, "‹paid›"); _.find(bills, { ‹paid›: true });
      R.prop("‹paid›", bills[0]); bus.emit("paid", bills[0]);`,
    "in a template that is written inline": `${PLAN} ejs.render("Ends <%= it.‹current_period_end› %>", { it: plan });`,
    "in settings that nothing explains": `${PLAN} show(plan, [{ column: "‹current_period_end›" }]);`,
    "in a list of names, or an expression": `${PLAN} "id,‹current_period_end›".split(","); rules.add("‹current_period_start› > 0");`,
    "as a column, where the object is exported": `${BILLS} sheet.addRows(bills); sheet.columns = [{ key: "‹paid›" }];
      sheet.fields = ["id", "‹paid›"]; sheet.filters = ["paid", "unpaid"];`,
    "as a key of JSON in a query": `${PLAN} db.query("select raw->>'‹current_period_end›', current_period_start from plans");`,
    "in a type that is cut from the SDK's": `type A = Stripe.Invoice["‹paid›"]; type B = Pick<Stripe.Invoice, "id" | "‹paid›">; type C = Pick<Row, "paid">;`,
    "but not in a query, a sentence or a key that is written": `${PLAN} const copy = {};
      supabase.from("plans").order("current_period_end"); fail("No current_period_end was given");
      copy["current_period_end"] = 1;`,
    "nor where the object never gets": `${BILL} export const columns = ["current_period_end_at", "amount_due"];`,
    "nor in a valid expand path": `await stripe.invoices.retrieve(id);
      const expand = ["payment_intent"]; await stripe.checkout.sessions.retrieve(id, { expand });`,
  });
});

describe("a value that passes through", () => {
  sitesTable({
    "an emitter in another file": {
      "a.ts": `${CLIENT} ${BILL} bus.emit("settled", bill); bus.emit("joined", await stripe.charges.retrieve(id));`,
      "b.ts": `bus.on("settled", (it) => it.‹paid›); bus.on("joined", (it) => it.paid);`,
    },
    "a library's map": `(await inParallel(ids, (id) => stripe.invoices.retrieve(id))).filter((it) => it.‹paid›);`,
    "a library that respells its keys": `${PLAN} camelize(plan).‹currentPeriodEnd›; row.currentPeriodEnd;`,
    "a class that copies it": `class A { constructor(it) { Object.assign(this, it); } end() { return this.‹current_period_end›; } }
      ${PLAN} new A(plan);`,
    "a library that keeps it": `${BILL} queue.add(bill); queue.work((it) => it.‹paid›);`,
    "a bound method under another name": `const make = stripe.subscriptions.create.bind(stripe.subscriptions);
      const start = make; export const a = () => make({ ‹coupon›: "A" });`,
  });
});

describe("a value that may be another", () => {
  const ENDS = `${PLAN} const ends = (it) => it.‹current_period_end›; ends(plan);`;

  sitesTable({
    "from a cache's wrapper":
      "(await cache.wrap(id, () => stripe.subscriptions.retrieve(id))).‹current_period_end›;",
    "from a caller that has the function in a list": `${ENDS} for (const each of [ends]) each(load());`,
    "from a caller that gets it as a result": `${ENDS} const pick = () => ends; pick()(load());`,
    "from a table with another kind of key": `${ENDS} const on = { "a.b": ends }; on[kind](load());`,
    "from a table that is filled later": `${ENDS} const on = {}; on.a = ends; on[kind](load());`,
    "from a table that another file looks into": {
      "a.ts": `${CLIENT} ${ENDS} export const table = { ends };`,
      "b.ts": `import { table } from "./a"; table[kind](load());`,
    },
    "from a library that is given it as an option": `${ENDS} engine({ helpers: { ends } });`,
    "from a library that it is left on": `${ENDS} app.locals.ends = ends;`,
    "but not from a list of its results": `const all = (await stripe.subscriptions.list()).data.map((it) => it.«current_period_end»);
      export const ends = () => [all];`,
    "nor from a table that is used by name": `${PLAN} const on = { ends: (it) => it.«current_period_end» }; on.ends(plan);`,
    "through apply": `${ENDS} ends.apply(null, [load()]);`,
  });
});

describe("a parameter", () => {
  const create = (given: string) => `stripe.subscriptions.create(${given});`;

  sitesTable({
    "that a library rebuilds": create("_.omitBy(_.defaults({ ‹coupon›: code }, more), _.isNil)"),
    "that is picked by name": create(`_.pick(req.body, ["customer", "‹coupon›"])`),
    "but not one that is dropped, or nested": create(
      `_.omit(_.defaults({ metadata: { coupon } }), "coupon")`,
    ),
    "of a method that a library calls": "limiter.schedule(stripe.subscriptions.create, { ‹coupon›: code });",
    "of a call that may be another package's": `import other from "other";
      (soon ? stripe.subscriptions : other).create({ ‹coupon›: code });`,
  });
});

describe("an object that is handed out", () => {
  const page = (mark: string) => `export const Page = ({ it }) => <p>{it.${mark}}</p>;`;
  const server = (reply: string) => `${CLIENT} app.get("/plan", async (req, res) => { ${PLAN} ${reply}; });`;

  sitesTable({
    "whole is read by the front end": {
      "a.ts": server("res.json({ plan })"),
      "page.tsx": page("‹current_period_end›"),
    },
    "by a helper in a file that names nothing of the API": {
      "a.ts": `import { respond } from "./respond"; ${server("respond(res, plan)")}`,
      "respond.ts": "export const respond = (res, body) => res.json(body);",
      "page.tsx": page("‹current_period_end›"),
    },
    "by a caller in such a file": {
      "a.ts": `${CLIENT} export const load = (id) => stripe.subscriptions.retrieve(id);`,
      "route.ts":
        'import { load } from "./a"; app.get("/", async (req, res) => res.json(await load(req.id)));',
      "page.tsx": page("‹current_period_end›"),
    },
    "has a common word read where it shows again": {
      "a.ts": `${CLIENT} ${BILLS} app.get("/invoices", (req, res) => res.json(bills));`,
      "page.tsx": `export const A = ({ it }) => [it.amount_due, it.‹paid›]; export const B = ({ it }) => [it.total, it.paid];
        export const C = async () => (await (await fetch("/api/invoices")).json()).filter((it) => it.‹paid›);`,
    },
    "is read by a settings file": {
      "a.ts": server("crm.send(plan)"),
      "blocks.json": `{ "ends": "‹current_period_end›", "text": "Since {{ it.‹current_period_start› }}", "current_period_end": "Ends on" }`,
      "columns.yml": "columns:\n  - ‹current_period_end›\n# - current_period_start\n",
      "recorded.json": `{ "object": "subscription", "about": "current_period_end" }`,
    },
    "to a database is read from its column": {
      "a.ts": server("await prisma.team.update({ data: { raw: plan } })"),
      "b.ts":
        "const team = await prisma.team.findFirst(); team.raw.‹current_period_end›; team.plan.current_period_end;",
    },
    "is not read from a URL's parameters": {
      "a.ts": server("res.json(await stripe.invoices.list())"),
      "page.tsx": `type Props = { searchParams: { payment_intent: string }; it: { payment_intent: string } };
        export const A = ({ searchParams, it }: Props) => [searchParams.payment_intent, it.‹payment_intent›];
        export const B = async (props: Props) => { const given = await props.searchParams; return given.payment_intent; };
        export const C = ({ searchParams }) => use(searchParams).payment_intent;
        export const D = () => { const [given] = useSearchParams(); return given.get("payment_intent"); };
        new URLSearchParams(location.search).get("payment_intent"); url.searchParams.set("column", "‹payment_intent›");`,
    },
    "in part is not": { "a.ts": server("res.json({ id: plan.id })"), "page.tsx": page("current_period_end") },
    "to a log is not": { "a.ts": server("console.log(plan)"), "page.tsx": page("current_period_end") },
  });

  test.for([
    ["page.hbs", "{{current_period_end}}"],
    ["page.blade.php", "{{ $it->current_period_end }}"],
    ["templates/mail.txt", "{{ it.current_period_end }}"],
    ["page.mdx", "```js\na\n```\n{props.current_period_end}\n```js\nb\n```"],
  ])("is read by %s", async ([file = "", text = ""]) => {
    const { gaps } = await gated(repository({ [file]: text, "a.ts": server(`res.render("page", plan)`) }));
    expect(gaps).toMatchObject([{ file, names: ["current_period_end"] }]);
  });

  test.for([
    [
      "a template's variable that code sets",
      "page.hbs",
      "{{current_period_end}}",
      "{ plan, current_period_end: 1 }",
    ],
    ["an example in MDX", "page.mdx", "- a\n  ```js\n  it.current_period_end\n  ```", "plan"],
  ])("is not read by %s", async ([, file, text, given]) => {
    const files = { [file]: text, "a.ts": server(`res.render("page", ${given})`) };
    expect((await gated(repository(files))).gaps).toEqual([]);
  });

  test("is read by what PHP includes", async () => {
    const php = "<?php $it = \\Stripe\\Invoice::retrieve($id); include 'a.phtml';";
    const { gaps } = await gated({ "a.php": php, "a.phtml": "<?= $it->amount_due ?> <?= $it->paid ?>" });
    expect(gaps).toMatchObject([{ file: "a.phtml", names: ["paid"] }]);
  });

  test("is read by a template, under any name", async () => {
    const files = { "page.ejs": "<%= it.current_period_end %>" };
    const shown = await gated(repository({ ...files, "a.ts": server(`res.render("page", { it: plan })`) }));
    expect(shown.gaps).toMatchObject([{ file: "page.ejs", names: ["current_period_end"] }]);
    expect((await gated(repository({ ...files, "a.ts": server("res.end()") }))).gaps).toEqual([]);
  });
});

describe("in Python", () =>
  tablesFor("a.py", "import stripe\nplan = stripe.Subscription.retrieve(id)\n", {
    "requirements.txt": "stripe==12.0.0\n",
  }).sites({
    "a getter for each item": `sorted(stripe.Invoice.list().data, key=operator.itemgetter("‹paid›"))`,
    "a format string": `"until {0.‹current_period_end›}".format(plan)\n"%(‹current_period_start›)s" % plan`,
    "a common word in a format string": `"{‹paid›}".format(**stripe.Invoice.retrieve(id))\n"{paid}".format(**row)`,
    "a getter in a variable": `get = attrgetter("‹paid›")\nget(stripe.Invoice.retrieve(id))`,
    "a model's inherited fields and aliases": `class A(BaseModel):\n  ‹current_period_end›: int
class B(A):\n  start: int = Field(alias="‹current_period_start›")\nB.model_validate(plan)`,
    "a class that a library fills": "class A:\n  ‹current_period_end›: int\nfrom_dict(A, plan)",
    "a pool that calls the SDK": "[it.‹paid› for it in pool.map(stripe.Invoice.retrieve, ids)]",
    "parameters that a comprehension copies": `given = {"‹coupon›": code}
stripe.Subscription.create(**{key: value for key, value in given.items() if value})`,
    "keyword arguments": "def keep(id, ‹current_period_end›=None, **rest): pass\nkeep(**plan)",
    "a model's fields": `class A(BaseModel):\n  ‹current_period_end›: int\nclass B(BaseModel):\n  ‹current_period_start›: int
class C(BaseModel):\n  current_period_end: int\nA(**plan)\nB.model_validate(plan)\nC(**row)`,
    "a decorator that passes the object": `def billed(fn):\n  return lambda id: fn(stripe.Invoice.retrieve(id))
@billed\ndef settled(it): return it.«paid»`,
    "a decorator that passes its caller's arguments": `def timed(fn):\n  return lambda *args, **named: fn(*args, **named)
@timed\ndef ends(it): return it.«current_period_end»\nends(plan)`,
    "lists that are joined": `both = stripe.Invoice.list().data + recall()\nboth[0].‹paid›
more = stripe.Invoice.list().data\nmore.extend(recall())\nmore[0].‹paid›`,
    "a named tuple": `A = namedtuple("A", "id ‹current_period_end›")\ndef f(): return A(*(plan[name] for name in A._fields))`,
    "a model within a model": `class A(BaseModel):\n  ‹paid›: bool\nclass B(BaseModel):\n  data: list[A]\nB(**stripe.Invoice.list())`,
    "a model below a list, which holds itself": `class A(BaseModel):\n  ‹price›: dict\nclass B(BaseModel):\n  data: list[A]
class C(BaseModel):\n  lines: B\n  latest_revision: "C"\nclass D(BaseModel):\n  data: list[C]\nD(**stripe.Invoice.list())`,
    "a serializer": `class A(serializers.Serializer):\n  done = BooleanField(source="‹paid›")\nA(stripe.Invoice.list().data, many=True)`,
    "a method that a class inherits from a library": `from lib import Base\nclass A(Base):
  def ends(self): return self.checked(plan).‹current_period_end›
  def kept(self): return self.save(plan).current_period_end`,
    "keys that are merged in": "plan.update(recall())\nplan.‹current_period_end›",
    "a library's decorator": "@register.filter\ndef ends(it): return it.‹current_period_end›\nends(plan)",
    "a decorator that keeps the function": `def step(fn):\n  STEPS.append(fn)\n  return fn
@step\ndef ends(it): return it.‹current_period_end›\nends(plan)`,
    "a decorator that only wraps it":
      "@functools.cache\ndef ends(it): return it.«current_period_end»\nends(plan)",
    "a field that is assigned and saved": `plan.‹coupon› = "A"\nplan.save()\nrow.coupon = "A"\nrow.save()`,
  }));

describe("in Ruby", () =>
  tablesFor("a.rb", "plan = Stripe::Subscription.retrieve(id)\n", { Gemfile: 'gem "stripe"\n' }).sites({
    Forwardable:
      "class A\n def_delegators :@it, :«paid»\n def initialize = @it = Stripe::Invoice.retrieve(id)\nend",
    "a rescue's value": "bill = begin\n Stripe::Invoice.retrieve(id)\nrescue\n Old.recall\nend\nbill.‹paid›",
    "a model's column": `class A < Record\n def load = self.it = Stripe::Invoice.retrieve(id)\n def a = it["‹paid›"]\nend`,
    "a job in another file": {
      "a.rb": "BillJob.perform_later(Stripe::Invoice.retrieve(id).to_hash)",
      "job.rb": "class BillJob\n def perform(it) = it[:«paid»]\nend",
    },
    "a delegator": "class A < SimpleDelegator\n def ends = ‹current_period_end›\nend\nA.new(plan)",
    "a controller's variable": `class AController\n def show = @it = Stripe::Subscription.retrieve(id)\nend
def shown(it) = it.‹current_period_end›`,
    "permitted parameters": "Stripe::Subscription.create(params.permit(:customer, :‹coupon›).to_h)",
    "a pattern in one line": "plan.to_hash => { «current_period_end»: }",
    "a field that is assigned and saved": `plan.‹coupon› = "A"\nplan.save`,
  }));

describe("in PHP", () =>
  tablesFor("a.php", "<?php\n$plan = \\Stripe\\Subscription::retrieve($id);\n", {}).sites({
    "a column": "array_column(\\Stripe\\Invoice::all()->data, '‹paid›');",
    "named arguments": "function keep($id, $‹current_period_end›) {}\nkeep(...$plan->toArray());",
    "extracted variables": "extract($plan->toArray());\necho ‹$current_period_end›;",
    "a cache": "Cache::remember($id, 60, fn () => $plan)->‹current_period_end›;",
    "a function that is named in a string": `function ends($it) { return $it->‹current_period_end›; }
ends($plan);\narray_map('ends', $rows);`,
  }));

describe("in Java", () =>
  tablesFor("A.java", "import com.stripe.model.*;\n", {}).sites({
    "a bean's property": `import beans.Utils; class B { Long ‹currentPeriodStart›; }
class A { void f(Subscription it) { Utils.getProperty(it, "«currentPeriodEnd»"); Utils.copyProperties(it, new B()); } }`,
    "a pattern's guard":
      "class A { int f(Object it) { return switch (it) { case Invoice bill when bill.«getPaid»() -> 1; default -> 0; }; } }",
  }));

describe("a file", () => {
  const READ = "(await stripe.subscriptions.retrieve(id)).«current_period_end»;";

  sitesTable({
    "with no ending is searched in the language of its first line": {
      "bin/renew": `#!/usr/bin/env node\nconst { stripe } = require("../lib/stripe");\n${READ}`,
      "bin/report": "#!/usr/bin/python3\nimport stripe\nstripe.Invoice.retrieve(id).«paid»",
      NOTES: "stripe.Invoice.retrieve(id).paid",
    },
  });

  test.for([
    ["bin/ends", "#!/bin/sh\ncurl $URL | jq .current_period_end", "this language"],
    ["wide.ts", [...(CLIENT + READ.replace(/[«»]/g, ""))].join("\0"), "neither UTF-8"],
    ["package.json", `{ "dependencies": {\n"stripe" "18.0.0" } }`, "parsed at line 2"],
    ["requirements.txt", [..."stripe==12.0.0"].join("\0"), "neither UTF-8"],
  ])("that cannot be understood is listed: %s", async ([file = "", text = "", reason = ""]) => {
    const { gaps } = await gated(repository({ [file]: text }));
    expect(gaps).toMatchObject([{ file, reason: expect.stringContaining(reason) }]);
  });
});
