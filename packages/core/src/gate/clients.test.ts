import { describe } from "vitest";
import { CLIENT, sitesTable } from "./testing/typescript.ts";

/** A read through `client`, beside the same read through a database's client. */
const through = (client: string) => `
  use((await ${client}.subscriptions.retrieve(id)).«current_period_end»);
  use((await db.subscriptions.findFirst(id)).current_period_end);`;
const IMPORT = `import Stripe from "stripe";\n`;

describe("a client behind", () => {
  sitesTable({
    "a lazy factory": `let made = null; function client() { made ??= new Stripe(key); return made; } ${through("client()")}`,
    "an async factory that imports the SDK": {
      "a.ts": `const client = async () => { const { default: Sdk } = await import("stripe"); return new Sdk(key); };
        ${through("(await client())")}`,
    },
    "an import's callback": {
      "a.ts": `const client = await import("stripe").then((sdk) => new sdk.default(key)); ${through("client")}`,
    },
    "a key that may be missing": `const client = key ? new Stripe(key) : null; ${through("client?")}`,
    "a global kept between reloads": `
      const kept = globalThis as unknown as { client?: Stripe };
      const client = kept.client ?? new Stripe(key); ${through("client")}`,
    "a memoised factory": `import { once } from "lodash"; const client = once(() => new Stripe(key)); ${through("client()")}`,
    "a cache by key": `const all = new Map();
      function client(name) { if (!all.has(name)) all.set(name, new Stripe(name)); return all.get(name); }
      ${through("client('eu')")}`,
    "a table by region": `const all = { eu: new Stripe(a), us: new Stripe(b) }; ${through("all[region]")}`,
    "a field": `class A { constructor() { this.api = new Stripe(key); } async run() { ${through("this.api")} } }`,
    "a private field": `class A { #api = new Stripe(key); async run() { ${through("this.#api")} } }`,
    "a getter": `class A { get api() { return stripe; } async run() { ${through("this.api")} } }`,
    "a singleton": `class A { static one; api = stripe; static get() { return (A.one ??= new A()); } } ${through("A.get().api")}`,
    "a base class": `class A { protected api = stripe; } class B extends A { async run() { ${through("this.api")} } }`,
    "a subclass of the SDK": `class Api extends Stripe { async run() { ${through("this")} } } ${through("new Api(key)")}`,
    "a constructor function": `function A() { this.api = stripe; } A.prototype.run = async function () { ${through("this.api")} };`,
    "an object's own property": `const a = { init() { this.api = stripe; }, async run() { ${through("this.api")} } };`,
    "an injected parameter": `class A { constructor(@Inject(TOKEN) private readonly api: Stripe) {} async run() { ${through("this.api")} } }`,
    "an injected service": {
      "service.ts": `${IMPORT} export class Payments { readonly api = new Stripe(key); }`,
      "a.ts": `import { Payments } from "./service";
        class A { constructor(private payments: Payments) {} async run() { ${through("this.payments.api")} } }`,
    },
    "an option": `interface Options { api: Stripe } export const plugin = async <O extends Options>(options: O) => { ${through("options.api")} };`,
    "a destructured option": `async function run({ api }) { ${through("api")} } run({ api: stripe });`,
    "a proxy": `const client = new Proxy({} as Stripe, { get: (_, name) => stripe[name] }); ${through("client")}`,
    "a framework's context": {
      "a.js": `export async function run(context) { ${through("context.stripe")} }`,
    },
    "an auto-imported helper": { "a.ts": through("(await useServerStripe(event))") },
    "a destructured resource": `const { subscriptions } = stripe; (await subscriptions.retrieve(id)).«current_period_end»;`,
    "a bound method": `const load = stripe.subscriptions.retrieve.bind(stripe.subscriptions); (await load(id)).«current_period_end»;`,
  });
});

describe("a client from", () => {
  sitesTable({
    "another file": { "a.ts": `import { stripe as api } from "./lib/stripe.js"; ${through("api")}` },
    "a barrel": {
      "lib/index.ts": `export * from "./stripe"; export * as payments from "./stripe";`,
      "a.ts": `import { stripe as api, payments } from "./lib"; ${through("api")} ${through("payments.stripe")}`,
    },
    "a default export": {
      "api.ts": `${IMPORT} export default new Stripe(key);`,
      "a.ts": `import api from "./api"; ${through("api")}`,
    },
    "a path alias": {
      "tsconfig.json": `{ "compilerOptions": { "paths": { "@/*": ["./*"] } } }`,
      "app/a.ts": `import { stripe as api } from "@/lib/stripe"; ${through("api")}`,
    },
    "a workspace package": {
      "packages/pay/package.json": `{ "name": "@shop/pay", "main": "index.ts" }`,
      "packages/pay/index.ts": `${IMPORT} export const api = new Stripe(key);`,
      "apps/web/a.ts": `import { api } from "@shop/pay"; ${through("api")}`,
    },
    "a called require": { "a.js": `const api = require("stripe")(key); ${through("api")}` },
    "module.exports": {
      "api.js": `module.exports = require("stripe")(key);`,
      "a.js": `const api = require("./api"); ${through("api")}`,
    },
    "exports by name": {
      "api.js": `const api = require("stripe")(key); module.exports = { api }; exports.other = api;`,
      "a.js": `const { api, other } = require("./api"); ${through("api")} ${through("other")}`,
    },
    "a module that is a function": {
      "routes.js": `module.exports = (app, api) => { app.get("/", async () => { ${through("api")} }); };`,
      "a.js": `require("./routes")(app, require("stripe")(key));`,
    },
    "compiled CommonJS": {
      "a.js": `const sdk = __importDefault(require("stripe")); const api = new sdk.default(key); ${through("api")}`,
    },
    "a URL": {
      "a.ts": `import Sdk from "https://esm.sh/stripe@14.21.0?target=deno"; const api = new Sdk(key); ${through("api")}`,
    },
    "an npm specifier": {
      "a.ts": `import Sdk from "npm:stripe@^17"; const api = Sdk(key); ${through("api")}`,
    },
    "files that import each other": {
      "a.ts": `export * from "./b"; export { stripe as api } from "./lib/stripe";`,
      "b.ts": `export * from "./a"; import { api, nothing } from "./a"; nothing.price; ${through("api")}`,
    },
  });
});

describe("no client", () => {
  sitesTable({
    "another provider's SDK": {
      "a.ts": `${CLIENT} import Other from "other-payments"; const other = new Other(key);
        (await other.subscriptions.retrieve(id)).current_period_end;`,
    },
    "a name that hides the client": `function run() {
      const stripe = { subscriptions: { retrieve: () => ({ current_period_end: 1 }) } };
      return stripe.subscriptions.retrieve().current_period_end; }`,
  });
});
