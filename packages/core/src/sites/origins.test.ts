import { describe, expect, test } from "vitest";
import { expectSites } from "../gate/testing/gated.ts";
import { repository, sitesTable } from "../gate/testing/typescript.ts";

const FRESH = "await stripe.subscriptions.retrieve(id)";
const helper = (mark: string, other: string) =>
  `const end = (it) => it.${mark}; end(${FRESH}); end(${other});`;
const UNSURE = "‹current_period_end›";
const SURE = "«current_period_end»";
const holder = (more: string) =>
  `class A { ${more} async load() { this.it = ${FRESH}; } end() { return this.it.${UNSURE}; } }`;

describe("a read is uncertain when it also gets", () => {
  sitesTable({
    "another package's value": `import { shelf } from "shelf"; ${helper(UNSURE, "await shelf.take(id)")}`,
    "a request's body": `export const route = (req) => { ${helper(UNSURE, "req.body")} };`,
    "a decoded copy": `(saved ? JSON.parse(saved) : ${FRESH}).${UNSURE};`,
    "a decoded copy under the SDK's type": `const it: Stripe.Subscription = saved ? JSON.parse(saved) : ${FRESH}; it.${UNSURE};`,
    "what a failure is replaced by": `(await stripe.subscriptions.retrieve(id).catch(() => recall(id))).${UNSURE};`,
    "what a loop's last round left": `let it = ${FRESH}; while (it) { it.${UNSURE}; it = recall(); }`,
    "what a listener has left": `export async function f() { let it = ${FRESH}; on((got) => { it = got; }); await idle(); it.${UNSURE}; }`,
    "a part of an error": `let it; try { it = ${FRESH}; } catch (error) { it = error.last; } it.${UNSURE};`,
    "a parameter's default": `const end = (it = recall()) => it.${UNSURE}; end(id ? ${FRESH} : undefined);`,
    "what is merged into it": `const it = ${FRESH}; _.merge(it, recall()); it.${UNSURE};`,
    "what a session kept": `export const f = async (req) => { req.session.it ??= ${FRESH}; req.session.it.${UNSURE}; };`,
    "what other code puts into its field": `${holder("")} const a = new A(); a.it = recall();`,
    "what is copied over its holder": holder("constructor(saved) { Object.assign(this, saved); }"),
    "what a library puts into its field": holder(`@Column("json") it: any;`),
    "what a subclass gives": `class A { load() { return stripe.subscriptions.retrieve(id); } async end() { (await this.load()).${UNSURE}; } }
      class B extends A { load() { return recall(); } }`,
    "what a class has from a library": `class Team extends Model {} ${helper(UNSURE, "new Team().plan")}`,
    "a value that a method's name alone leads to": `class Plans { loadRemote(id) { return stripe.subscriptions.retrieve(id); } }
      export const end = async (plans) => (await plans.loadRemote(id)).${UNSURE};`,
  });
});

test.for([
  ["a literal row", "{ current_period_end: 1 }", "allowed-both"],
  ["a literal without the field", "{ id }", "allowed-both"],
  ["an instance of the repository's class", "new (class { current_period_end = 1 })()", "allowed-both"],
  ["another object of the API's", "await stripe.customers.retrieve(id)", "allowed-both"],
  ["a copy of the response", `{ ...(${FRESH}), seen: true }`, "allowed"],
  ["null", "null", "allowed"],
])("a read stays confirmed beside %s", async ([, other = "", gate]) => {
  const { sites } = await expectSites(repository(helper(SURE, other)));
  expect(sites).toMatchObject([{ gate, brokenToday: true }]);
});

describe("no limit drops a value:", () => {
  const callers = (count: number, mark: string) => ({
    "end.ts": `export const end = (it) => it.${mark};`,
    ...Object.fromEntries(
      Array.from({ length: count }, (_, at) => [
        `use${at}.ts`,
        `import { stripe } from "./lib/stripe"; import { end } from "./end"; end(${FRESH});`,
      ]),
    ),
  });

  sitesTable({
    "many callers that all pass the response": callers(20, SURE),
    "one among them that never names the API": {
      ...callers(20, UNSURE),
      "z.ts": `import { end } from "./end"; end(recall());`,
    },
  });

  test.for([
    ["more callers than are parsed", callers(45, UNSURE), "more than 40 files"],
    [
      "a field that is assigned all over",
      holder(`fill() { ${`this.it = ${FRESH};`.repeat(100)} }`),
      "more than 100 places",
    ],
    [
      "a chain deeper than is followed",
      `const f0 = () => stripe.invoices.retrieve(id);
       ${Array.from({ length: 300 }, (_, at) => `const f${300 - at} = () => f${299 - at}();`).join("\n")}
       (await f300()).‹paid›;`,
      "expressions in a row",
    ],
  ] as const)("%s", async ([, row, limit]) => {
    const { sites } = await expectSites(repository(row));
    expect(sites[0]?.reason).toContain(limit);
  });

  test("a file in which every question is long gets short ones in the end", async () => {
    const calls = (at) => `f${at + 1}(it) || `.repeat(12);
    const helpers = [0, 1, 2, 3, 4].map((at) => `const f${at} = (it) => ${calls(at)} it;`).join("\n");
    const reads = "f0(order).‹paid›;\n".repeat(40);
    const { sites } = await expectSites(
      repository(`${helpers} const f5 = (it) => it; const order = ${FRESH};\n${reads}`),
    );
    expect(sites.at(-1)?.reason).toContain("its file's values");
  });
});

describe.each(["legacy", "conversion", "dbRow", "invoice", "x"])("the name `%s` decides nothing", (name) => {
  const NEW = "it.items.data[0].current_period_end";
  sitesTable({
    "as a flag": `const it = ${FRESH}; export const end = (${name}) => (${name} ? it.${UNSURE} : ${NEW});`,
    "as a subclass": `const it = ${FRESH}; class Base {}
      class ${name} extends Base { end() { return it.${UNSURE}; } }
      class Other extends Base { end() { return ${NEW}; } }`,
    "as an untraced receiver": `${FRESH}; export const end = (${name}) => ${name}.${UNSURE};`,
    "as a payload": `const ${name} = stripe.webhooks.constructEvent(a, b, c).data.object; ${name}.‹subscription›;`,
  });
});

test("a type parameter has the types of its bound", async () => {
  const code = `interface Options { client: Stripe }
    export const end = async <O extends Options>(o: O) => (await o.client.subscriptions.retrieve(id)).«current_period_end»;`;
  expect((await expectSites(repository(code))).sites).toMatchObject([{ typed: true }]);
});

describe("a value that is lost on its way", () => {
  const read = (client: string, mark: string) => `(await ${client}.invoices.retrieve(id)).${mark};`;
  sitesTable({
    "is a doubt in a file that never names the API": {
      "a.ts": `export const route = async (c) => ${read('c.get("kept")', "‹paid›")}`,
      "b.ts": `import { settings } from "web"; ${read("settings.KEPT", "‹paid›")}`,
    },
    "is not another library's own, a database or a key": {
      "a.ts": `import { Rival } from "rival"; ${read("new Rival()", "paid")}`,
      "b.ts": `export const route = async (ctx) => ${read("ctx.db", "paid")}`,
      "c.ts": `export const route = async (data) => (await data["invoices"].retrieve(id)).paid;`,
    },
    "is not proven by the name of a local variable": {
      "a.ts": `import { stripe } from "./lib/stripe"; export async function before(ctx) { ctx.it = ${FRESH}; }`,
      "b.ts": `import { load } from "other"; const ctx = load(); ctx.it.${UNSURE};`,
    },
    "is not proven by the name of a request's property": {
      "a.ts": `import { stripe } from "./lib/stripe"; export async function before(req) { req.it = ${FRESH}; }`,
      "b.ts": `export const keep = (key) => (req) => { req[key] = recall(); }; export const route = (req) => req.it.${UNSURE};`,
    },
    "is not a user's own rows": { "a.ts": `export const route = async (req) => ${read("req.user", "paid")}` },
    "is not proven where other code leaves another value": {
      "a.ts": `import { stripe } from "./lib/stripe"; export async function before(req) { req.it = ${FRESH}; }`,
      "b.ts": `import { load } from "other"; export const route = (req) => { req.it = load(); req.it.${UNSURE}; };`,
    },
  });
});
