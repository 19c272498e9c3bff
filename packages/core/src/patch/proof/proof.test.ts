import { describe } from "vitest";
import { table } from "../testing/marked.ts";

describe("consumers", () => {
  table("billing.js", [
    [
      "a literal with one consumer",
      'const p = { «parameter:coupon»: "A" };\nconsole.log(p);\n‹create(p)›;',
      'const p = { discounts: [{ coupon: "A" }] };\nconsole.log(p);\ncreate(p);',
    ],
    [
      "a literal that is also saved",
      'const p = { «parameter:coupon»: "A" };\n‹create(p)›;\nsave(p);',
      /also goes to `billing.js:3`/,
    ],
    [
      "a literal that a helper saves",
      'const keep = (x) => db.save({ x });\nconst p = { «parameter:coupon»: "A" };\n‹create(p)›;\nkeep(p);',
      /also goes to `billing.js:1`/,
    ],
    [
      "a literal that one call gets twice",
      'const p = { «parameter:coupon»: "A" };\n‹create({ ...p, metadata: p })›;',
      /also goes to/,
    ],
    [
      "a value that is also shown",
      'const p = { mode: "«value:hosted»" };\n‹create(p)›;\nshow(p.mode);',
      /also goes to `billing.js:3`/,
    ],
    [
      "a spread that may override the key",
      'export const f = (more) => ‹create({ «parameter:coupon»: "A", ...more })›;',
      /both forms would be sent/,
    ],
    [
      "a second setting that is left",
      'const p = { «parameter:coupon»: "A" };\nif (b) p.«parameter:coupon» = pick();\n‹create(p)›;',
      /set in another place/,
    ],
    [
      "a flat form",
      '‹post(url, new URLSearchParams({ «parameter:coupon»: "A" }))›;',
      'post(url, new URLSearchParams({ "discounts[0][coupon]": "A" }));',
    ],
    [
      "a flat form under another name",
      'const qs = require("querystring");\n‹post(url, qs.stringify({ «parameter:coupon»: "A" }))›;',
      'const qs = require("querystring");\npost(url, qs.stringify({ "discounts[0][coupon]": "A" }));',
    ],
    ["a schema on the way", '‹create(Schema.parse({ «parameter:coupon»: "A" }))›;', /also goes to/],
    [
      "JSON, which nests",
      '‹post(url, JSON.stringify({ «parameter:coupon»: "A" }))›;',
      'post(url, JSON.stringify({ discounts: [{ coupon: "A" }] }));',
    ],
  ]);
  const inMethod = (body) => `class Billing { void f(String code) { ${body} } }`;
  table("Billing.java", [
    [
      "a setter that runs twice",
      inMethod('var b = Params.builder().«parameter:setCoupon»("A"); b.«parameter:setCoupon»("B");'),
      /more than once/,
    ],
    [
      "a setter in a loop",
      inMethod('var b = Params.builder(); while (x()) b.«parameter:setCoupon»("B");'),
      /more than once/,
    ],
    [
      "a setter in a lambda",
      inMethod('var b = Params.builder(); all.forEach(x -> b.«parameter:setCoupon»("B"));'),
      /more than once/,
    ],
    [
      "a value that may be null",
      inMethod("Params.builder().«parameter:setCoupon»(code).build();"),
      /may be empty/,
    ],
  ]);
});

describe("emptiness", () => {
  table("billing.js", [
    ["a shorthand", "create({ «parameter:coupon» });", "create({ discounts: coupon && [{ coupon }] });"],
    [
      "a tested value",
      "if (!a.code) return;\ncreate({ «parameter:coupon»: a.code });",
      "if (!a.code) return;\ncreate({ discounts: [{ coupon: a.code }] });",
    ],
    ["a value that cannot be read twice", "create({ «parameter:coupon»: next() });", /may be empty/],
    [
      "a stand-in for a missing object",
      "const s = found || {};\nuse(s.«current_period_end»);",
      "const s = found || {};\nuse(s.items?.data[0]?.current_period_end);",
    ],
    [
      "a parent that can be null",
      "use(i.«subscription_details».metadata);",
      "use(i.parent?.subscription_details?.metadata ?? null);",
    ],
    ["such a parent, handed on whole", "use(i.«subscription_details»);", /can be null/],
    [
      "a guard that is left",
      "function f() { return lines.filter((l) => l.«price»).map((l) => l.«price».id); }",
      /only together/,
    ],
    [
      "a default that reads the moved name",
      "const { «destructure:current_period_end»: end, until = end } = s;",
      /declared after/,
    ],
  ]);
});

describe("writes", () => {
  const read = "s.«current_period_end»?.toFixed()";
  const moved = "s.items?.data[0]?.current_period_end?.toFixed()";
  const kept = (code) => [code.replace("READ", read), code.replace("READ", moved)];
  table("billing.js", [
    ["items sorted in place", `const s = get();\ns.items.data.sort(byPrice);\n${read};`, /:2` writes/],
    [
      "items shifted by a helper",
      `const drop = (l) => l.data.shift();\nconst s = get();\ndrop(s.items);\n${read};`,
      /:1` writes/,
    ],
    [
      "items deleted by a caller",
      `const end = (s) => ${read};\nconst t = get();\ndelete t.items;\nend(t);`,
      /:3` writes/,
    ],
    ["a sorted copy", ...kept("const s = get();\n[...s.items.data].sort(byPrice);\nuse(READ);")],
    [
      "a copy into a row's column",
      ...kept("const s = get();\nconst row = {};\nrow.current_period_end = READ;"),
    ],
    ["a copy with other items", `const s = Object.assign({}, get(), { items: [] });\n${read};`, /:1` writes/],
    ["the old field, added to", `const s = get();\ns.current_period_end += 1;\n${read};`, /:2` writes/],
    [
      "items shifted before a callback",
      `const run = (f, x) => f(x);\nconst t = get();\nt.items.data.shift();\nrun((s) => ${read}, t);`,
      /:3` writes/,
    ],
    ["items replaced in a map", `all.map((t) => ({ ...t, items: [] })).map((s) => ${read});`, /:1` writes/],
    ["another key", ...kept("const s = get();\ns.note = 1;\nuse(READ);")],
    ["a write after the read", ...kept("function f() { const s = get(); use(READ); s.items = []; }")],
    ["the same, on a parameter", `function f(s) { use(${read}); s.items = []; }`, /writes/],
    [
      "a write to a field that the class inherits",
      `class A extends B { drop() { this.s.items.data.pop(); } end() { return this.${read}; } }`,
      /:1` writes/,
    ],
  ]);
  table("billing.py", [
    ["items popped", 's = get()\ns.pop("items")\nuse(s["«current_period_end»"])', /:2` writes/],
    ["a slice replaced", 's = get()\ns["items"].data[:1] = []\nuse(s.«current_period_end»)', /:2` writes/],
  ]);
  table("billing.php", [
    [
      "items shifted",
      "<?php\n$s = get();\narray_shift($s->items->data);\nshow($s->«current_period_end»);",
      /:3` writes/,
    ],
  ]);
  const inJava = (write) =>
    `class A { void f() { var s = get(); ${write}; use(s.«getCurrentPeriodEnd»()); } }`;
  table("A.java", [
    ["items sorted through getters", inJava("s.getItems().getData().sort(byPrice)"), /writes/],
    ["items replaced by a setter", inJava("s.setItems(other)"), /writes/],
  ]);
});
