import { expect, test } from "vitest";
import { expectSites } from "../gate/testing/gated.ts";
import { repository } from "../gate/testing/typescript.ts";
import { packageRun } from "./testing/package-run.ts";
import { npm } from "./testing/releases.ts";

// The ways in which one file hands a value to another. `VALUE` is made, `«x»` is where it is proven to arrive,
// `‹x›` where it may, and `⟦x⟧` is a look-alike. The second file has the first as `Lib`.
const TYPESCRIPT = {
  "an exported variable": ["export const it = VALUE;", "«Lib.it»"],
  "a class's field": ["export class S { it = VALUE; own = {}; }", "«new Lib.S().it»\n⟦new Lib.S().own⟧"],
  "a prototype's method": [
    "function S() {} S.prototype.get = function () { return VALUE; }; S.prototype.own = () => ({}); module.exports = S;",
    "‹new Lib().get()›\n⟦new Lib().own()⟧",
  ],
  "a literal prototype": [
    "var S = function () {}; S.prototype = { get() { return VALUE; } }; module.exports = S;",
    "‹new Lib().get()›",
  ],
  "what is assigned to a prototype": [
    "function S() {} Object.assign(S.prototype, { go(it) {\n‹it›\n} }); module.exports = S;",
    "new Lib().go(VALUE);",
  ],
  "a constructor function's field": [
    "function S(it) { if (!(this instanceof S)) return new S(it); var self = this; self.it = it; } module.exports = S;",
    "‹new Lib(VALUE).it›",
  ],
  "a base that util.inherits names": [
    "function B() { this.it = VALUE; } function S() { B.call(this); } util.inherits(S, B); module.exports = S;",
    "‹new Lib().it›",
  ],
  "a base that Object.create names": [
    "function B() {} B.prototype.get = function () { return VALUE; }; function S() {} S.prototype = Object.create(B.prototype); module.exports = S;",
    "class T extends Lib { go() {\n‹this.get()›\n} }",
  ],
  "a factory that also uses this": [
    "module.exports = function Make() { log(this); return { it: VALUE }; };",
    "«Lib().it»",
  ],
  "a literal's base": [
    "const base = { get() { return VALUE; } }; module.exports = Object.create(base);",
    "‹Lib.get()›",
  ],
  "a defined property": ['Object.defineProperty(exports, "it", { get() { return VALUE; } });', "‹Lib.it›"],
  "what is merged into exports": [
    "Object.assign(module.exports, { it: VALUE, own: {} });",
    "«Lib.it»\n⟦Lib.own⟧",
  ],
  "another name for exports": ["var api = (module.exports = {}); api.it = VALUE;", "‹Lib.it›"],
  "a module's own exports": ["exports.it = VALUE;\n‹module.exports.it›", ""],
  "a namespace": [
    "export namespace N { export const it = VALUE; export const own = {}; }",
    "«Lib.N.it»\n⟦Lib.N.own⟧",
  ],
  "a class that follows its namespace": [
    "export namespace S { export interface Options {} } export class S { get() { return VALUE; } }",
    "«new Lib.S().get()»",
  ],
  "a compiled import": ["exports.get = () => VALUE;", "«(await (0, Lib.get)())»"],
  "a method that is called bind": ["exports.query = { bind: (it) => it };", "«Lib.query.bind(VALUE)»"],
  "a constructor function that is called back": [
    "module.exports = function S(it) { this.n = 1;\n«it»\n};",
    "[VALUE].forEach(Lib);",
  ],
  "a function that a namespace adds to": [
    "export function get() { return VALUE; } export namespace get { export const size = 1; }",
    "«Lib.get()»",
  ],
  "an object that another file fills": [
    "const box = (exports.box = { it: null }); const other = { it: null };\n‹box.it›\n⟦other.it⟧",
    "Lib.box.it = VALUE;",
  ],
  "a field that another file sets": [
    "exports.S = class { go() {\n‹this.it›\n} };",
    "new Lib.S().it = VALUE;",
  ],
  "options that are copied over an object": [
    "exports.S = class { constructor(options) { Object.assign(this, options); } };",
    "‹new Lib.S({ it: VALUE }).it›",
  ],
  "a framework's object": [
    "exports.route = (req) => {\n‹req.app.locals.kept›\n⟦req.app.locals.own⟧\n};",
    "app.locals.kept = VALUE;",
  ],
  "a global": ["‹shared›", "global.shared = VALUE;"],
  "a proxy": ["module.exports = new Proxy({}, { get: (_, key) => VALUE[key] });", "‹Lib›"],
  "a bound function": ["function get() { return VALUE; } exports.get = get.bind(null);", "«Lib.get()»"],
  "an argument that is bound": [
    "exports.go = function (it, own) {\n‹it›\n};",
    "Lib.go.bind(null, VALUE)({});",
  ],
  "an argument after a bound one": [
    "exports.go = function (own, it) {\n‹it›\n};",
    "const go = Lib.go.bind(null, {}); go(VALUE);",
  ],
  "a function's arguments": ["exports.go = function () {\n«arguments[0]»\n};", "Lib.go(VALUE);"],
  "a container of services": [
    "exports.S = class { get() { return VALUE; } };",
    "‹container.resolve(Lib.S).get()›\n⟦db.get(Lib.S, 1).get()⟧",
  ],
  "a class that makes itself": [
    "exports.S = class { constructor(it) {\n‹it›\n} static make() { return new this(VALUE); } };",
    "",
  ],
  "a subclass's field": [
    "exports.B = class B { go() {\n«this.it»\n} };",
    "class S extends Lib.B { it = VALUE; }",
  ],
  "a map with a written key": ["exports.all = new Map([[key, VALUE]]);", '«Lib.all["a"]»'],
  "a default that no call replaces": ["exports.go = function (it = VALUE) {\n‹it›\n};", ""],
};

const USE = /[«‹⟦](.*)([»›⟧])/g;

function filesOf([lib, user], folder, { header, value, use }) {
  const written = (text) =>
    (text.includes("VALUE") ? header : "") +
    text.replaceAll("VALUE", value).replace(USE, (_, it, mark) => use(it, mark));
  return {
    [`${folder}lib.ts`]: written(lib),
    [`${folder}user.ts`]: `const Lib = require("./lib"); ${written(user)}`,
  };
}

/** Enough text with a common name that files are searched only where the API's data gets to them. */
const BALLAST = { "ballast.ts": `export const a = (row) => row.paid;\n// ${"x ".repeat(80_000)}` };

test.for(Object.entries(TYPESCRIPT))("an API's object is followed through %s", async ([, row]) => {
  const files = filesOf(row, "", {
    header: 'const api = require("stripe")(key); ',
    value: "(await api.invoices.retrieve(id))",
    use: (it, mark) => `use(${it}.${{ "»": "«paid»", "›": "‹paid›", "⟧": "paid" }[mark]});`,
  });
  await expectSites(repository(files));
  await expectSites(repository({ ...files, ...BALLAST }));
});

test.for([0, 500])(
  "a package's client is followed in all these ways, among %i other files",
  async (count) => {
    const files = Object.values(TYPESCRIPT).flatMap((row, at) =>
      Object.entries(
        filesOf(row, `way${at}/`, {
          header: 'const { Acme } = require("acme"); ',
          value: 'new Acme("key")',
          use: (it, mark) => `${it}.del("${mark === "⟧" ? "own" : "site"}");`,
        }),
      ),
    );
    const others = Array.from({ length: count }, (_, at) => [`other/${at}.ts`, "export {};"]);
    const { sites } = await packageRun(
      { npm },
      {
        "package.json": '{ "dependencies": { "acme": "1.0.0" } }',
        ...Object.fromEntries([...files, ...others]),
      },
      { provider: "npm:acme" },
    );
    const expected = files.flatMap(([file, text]) =>
      text.split("\n").flatMap((line, at) => (line.includes('del("site")') ? `${file}:${at + 1}` : [])),
    );
    expect(sites.map((site) => site.split(" ")[0]).sort()).toEqual(expected.sort());
  },
);

test("a request that is spelled on a lost value is a doubt, unless that is another library's or a row", async () => {
  const calls = {
    "context.js": 'export const route = (c) => c.get("kept").tables.query("a");',
    "named.js":
      "export const job = (acmeClient, other) => [\nacmeClient.createThing({}),\nother.createThing({})];",
    "other.js": 'import { Rival } from "rival";\nnew Rival().tables.query("a");',
    "row.js": 'export const route = (ctx) => ctx.db.tables.query("a");',
    "setting.js": 'import { settings } from "web";\nsettings.KEPT.tables.query("a");',
  };
  const { sites, after } = await packageRun(
    { npm },
    {
      "package.json": '{ "dependencies": { "acme": "1.0.0" } }',
      "app.js": 'import { Acme } from "acme";',
      ...calls,
    },
    { provider: "npm:acme" },
  );
  expect(sites).toEqual(["context.js:1 uncertain", "named.js:2 uncertain", "setting.js:2 uncertain"]);
  expect(after).toEqual({});
});
