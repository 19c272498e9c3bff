import { expect, test } from "vitest";
import { packageRun } from "./testing/package-run.ts";
import { npm, pypi } from "./testing/releases.ts";

const upgrade = (provider) => ({ provider, upgrade: true });
const python = (releases, files) =>
  packageRun({ pypi: releases }, { "requirements.txt": "acme==1.0.0\n", ...files }, upgrade("pypi:acme"));
const modules = (before, after) => ({
  "acme@1.0.0": { "acme/__init__.py": before },
  "acme@2.0.0": { "acme/__init__.py": after },
});

test.each(["export default decode;", "export = decode;"])(
  "a lost `%s` is imported by its name",
  async (whole) => {
    const release = (text) => ({ "package.json": '{ "types": "index.d.ts" }', "index.d.ts": text });
    const decode = "declare function decode(text: string): string;\n";
    const { sites, after } = await packageRun(
      {
        npm: {
          "acme@1.0.0": release(`${decode}declare namespace decode { const limit: number }\n${whole}`),
          "acme@2.0.0": release(`export ${decode}export const limit: number;`),
        },
      },
      {
        "package.json": '{ "dependencies": { "acme": "1.0.0" } }',
        "a.js": 'import read from "acme";\nexport const all = ["a"].map(read);\n',
        "b.js": 'const read = require("acme");\nread("a");\n',
        "c.js": 'import acme from "acme";\nconsole.log(acme.limit);\n',
        "d.js": 'import * as acme from "acme";\nconsole.log(acme.limit);\n',
        "e.js": 'import decode, { limit } from "acme";\ndecode(limit);\n',
        "f.js": 'const read = require("acme");\nread(read.limit);\n',
      },
      upgrade("npm:acme"),
    );
    expect(sites).toEqual([
      "a.js:1 patched",
      "b.js:1 patched",
      "c.js:1 uncertain",
      "e.js:1 patched",
      "f.js:2 left",
    ]);
    expect(["a.js", "b.js", "e.js"].map((file) => after[file].split("\n")[0])).toEqual([
      'import { decode as read } from "acme";',
      'const { decode: read } = require("acme");',
      'import { decode, limit } from "acme";',
    ]);
  },
);

test("a callback's parameter, a later overload and a promise that is only awaited", async () => {
  const release = (scope, rest) => ({
    "package.json": '{ "types": "index.d.ts" }',
    "index.d.ts": `export function within(use: (scope: { ${scope} }) => void): void;\n${rest}`,
  });
  const old = "export function get(params?: { all: true }): void; export function get(id: string): void;";
  const { sites } = await packageRun(
    {
      npm: {
        "acme@1.0.0": release("tag(): void; span(): void", `${old} export function size(): Promise<number>;`),
        "acme@2.0.0": release(
          "tag(): void",
          "export function get(id: string): void; export function size(): number;",
        ),
      },
    },
    {
      "package.json": '{ "dependencies": { "acme": "1.0.0" } }',
      "a.js": `import { get, size, within } from "acme";
within((it) => it.tag());
within((it) => it.span());
export const one = async (row) => [get(row.id), await size()];
size().then(console.log);`,
    },
    upgrade("npm:acme"),
  );
  expect(sites).toEqual(["a.js:3 left", "a.js:5 left"]);
});

test("callbacks of methods that are named like the language's, and a variable that is only declared", async () => {
  const release = (more) => ({
    "package.json": '{ "types": "index.d.ts" }',
    "index.d.ts": `export interface Job { id(): string; ${more} }
export class Queue { each(use: (job: Job) => void): void; on(name: string, use: (job: Job) => void): void; all(): Job[] }`,
  });
  const { sites } = await packageRun(
    { npm: { "acme@1.0.0": release("retry(): void"), "acme@2.0.0": release("") } },
    {
      "package.json": '{ "dependencies": { "acme": "1.0.0" } }',
      "queue.ts": 'import { Queue } from "acme";\nexport declare const queue: Queue;',
      "a.ts": `import { queue } from "./queue";
queue.each((job) => job.retry());
queue.on("failed", (job) => job.retry());
queue.all().forEach((job) => job.retry());
queue.each((job) => job.id());`,
    },
    upgrade("npm:acme"),
  );
  expect(sites).toEqual(["a.ts:2 left", "a.ts:3 left", "a.ts:4 left"]);
});

test("Python's undeclared names, inherited keywords, subclasses and partials", async () => {
  const source = (keyword, method) => `
class Field:
    def __init__(self, ${keyword}=None): ...
    def ${method}(self): ...
class Int(Field):
    def __init__(self, **kwargs): ...
class Store:
    def __getattr__(self, name) -> Field: ...
def fetch(url, ${keyword}=None): ...
`;
  const { sites } = await python(modules(source("missing", "count"), source("default", "size")), {
    "a.py": `import acme
class Own(acme.Field): ...
Own(missing=1)
acme.Int(missing=1)
acme.Store().users.count()
functools.partial(acme.fetch, missing=1)
`,
  });
  expect(sites.map((site) => site.split(" ")[0])).toEqual(["a.py:3", "a.py:4", "a.py:5", "a.py:6"]);
});

test("the empty dict that stands in for a result is read as a dict", async () => {
  const base = (parent) => `class Thing${parent}:
    def __getattr__(self, name): ...
    def __getitem__(self, name): ...
    def __contains__(self, name): ...
def fetch() -> Thing: ...
`;
  const { sites, after } = await python(modules(base("(dict)"), base("")), {
    "a.py": 'import acme\nitems = (acme.fetch() or {}).get("items")\n',
  });
  expect(sites).toEqual(["a.py:2 patched"]);
  expect(after["a.py"]).not.toMatch(/getattr|\.get\("items"\)/);
});

test("a Python function with no annotation gives what its helper gives", async () => {
  const source = (method) => `
class Thing:
    def ${method}(self): ...
def _made():
    return Thing()
def fetch():
    return _made()
def again():
    return again()
`;
  const { sites } = await python(modules(source("count"), source("size")), {
    "a.py": "import acme\nacme.fetch().count()\nacme.again().count()\n",
  });
  expect(sites.map((site) => site.split(" ")[0])).toEqual(["a.py:2"]);
});

test("a result of no declared type that now only has keys is a former dict", async () => {
  const methods = ["getattr", "getitem", "contains"].map((name) => `    def __${name}__(self, name): ...\n`);
  const keyed = `class Thing:\n${methods.join("")}`;
  const { sites } = await python(modules("def fetch(): ...\n", `${keyed}def fetch() -> Thing: ...\n`), {
    "a.py": 'import acme\nsub = acme.fetch()\nisinstance(sub, dict)\n(sub or {}).get("id")\nsub["id"]\n',
  });
  expect(sites).toEqual(["a.py:3 left", "a.py:4 patched"]);
});

test("a stub may raise through a helper, and in a constructor", async () => {
  const source = (body) => `
def _end(text):
    ${body}
def _deprecation(name):
    """Tells of it."""
    _end(name)
def _deprecate(name):
    print(name)
class Old:
    def __init__(self):
        _deprecation("Old")
class New:
    def size(self):
        _deprecation("size")
        return 1
    def count(self):
        _deprecate("count")
        return 1
`;
  const { sites } = await python(modules(source("print(text)"), source("raise Exception(text)")), {
    "a.py": "import acme\nacme.Old()\nacme.New().size()\nacme.New().count()\n",
  });
  expect(sites).toEqual(["a.py:2 left", "a.py:3 left"]);
});

test("a renamed import keeps its old name where the module offers it", async () => {
  const { after } = await python(modules("def softText(s): ...\n", "def soft_text(s): ...\n"), {
    "a.py": 'from acme import softText\n__all__ = ["softText"]\n',
    "lib/__init__.py": "from acme import softText\n",
  });
  for (const file of ["a.py", "lib/__init__.py"]) expect(after[file]).toContain("soft_text as softText");
});

test("what only a real dict reaches is no site", async () => {
  const source = `import acme, json
thing = acme.fetch(1)
if type(thing) is not dict:
    print(thing["name"])  # site
else:
    print(thing.get("name"), thing["name"]["first"])
print(thing["name"] if isinstance(thing, dict) else thing.name)
print(type(thing) == dict and thing["name"])
print(type(thing) is dict or thing["name"])  # site
if isinstance(thing, dict):  # site
    print(thing["name"])
def early(value):
    if type(value) is not dict:
        return
    print(value["name"])
    value = acme.fetch(2)
    print(value["name"])  # site
def converted(value):
    if type(value) is not dict:
        value = json.loads(value)
    same = value
    print(same["name"])
early(thing)
converted(thing)
`;
  const { sites } = await python(pypi, { "a.py": source });
  expect(sites.map((site) => site.split(" ")[0])).toEqual(
    source.split("\n").flatMap((line, at) => (line.endsWith("# site") ? `a.py:${at + 1}` : [])),
  );
});

test("a test for exactly a dict is a site where the result was one", async () => {
  const model = "from pydantic import BaseModel\nclass Thing(BaseModel):\n    name: str\n";
  const { sites } = await python(
    modules("def fetch() -> dict: ...\n", `${model}def fetch() -> Thing: ...\n`),
    {
      "a.py": 'import acme\nthing = acme.fetch()\nif type(thing) is dict:\n    print(thing["name"])\n',
    },
  );
  expect(sites).toEqual(["a.py:3 left"]);
});

test("a Go type that has become generic is found", async () => {
  const release = (types) => ({ "acme.go": `package acme\n${types}\n` });
  const go = {
    "example.com/acme@1.0.0": release("type Cache struct{}\ntype Set[T any] struct{}"),
    "example.com/acme@1.1.0": release("type Cache[K, V any] struct{}\ntype Set[E any] struct{}"),
  };
  const { sites } = await packageRun(
    { go },
    {
      "go.mod": "module example.com/app\n\nrequire example.com/acme v1.0.0\n",
      "a.go": 'package app\nimport "example.com/acme"\nvar a *acme.Cache\nvar b acme.Set[int]\n',
    },
    { ...upgrade("go:example.com/acme"), to: "1.1.0" },
  );
  expect(sites).toEqual(["a.go:3 left"]);
});

test.each([
  ["ping()", ">=1.0.0"],
  ['del("a")', ">=2.0.0"],
])("a library that calls %s then accepts %s", async (call, range) => {
  const { after } = await packageRun(
    { npm },
    {
      "package.json": '{ "devDependencies": { "acme": "1.0.0" }, "peerDependencies": { "acme": ">=1.0.0" } }',
      "a.js": `import { Acme } from "acme";\nnew Acme("key").${call};\n`,
    },
    upgrade("npm:acme"),
  );
  expect(JSON.parse(after["package.json"])).toEqual({
    devDependencies: { acme: "2.0.0" },
    peerDependencies: { acme: range },
  });
});

test("a Go string that has become a named type is a site only where a string is needed", async () => {
  const release = (type) => ({
    "acme.go": `package acme\ntype Kind string\ntype Event struct {\n\tType ${type}\n}\n`,
  });
  const go = { "example.com/acme@1.0.0": release("string"), "example.com/acme@1.1.0": release("Kind") };
  const lines = [
    'if e.Type == "paid" { show(e.Type) }',
    'switch e.Type { case "paid": }',
    '_ = fields{"type": e.Type}',
    "keep(e.Type)",
    '_ = map[string]string{"type": e.Type}',
  ];
  const top =
    'package app\nimport "example.com/acme"\ntype fields map[string]any\nfunc show(v any) {}\nfunc keep(s string) {}';
  const files = {
    "go.mod": "module example.com/app\n\nrequire example.com/acme v1.0.0\n",
    "a.go": `${top}\nfunc on(e acme.Event) {\n${lines.join("\n")}\n}\n`,
  };
  const { sites } = await packageRun({ go }, files, { ...upgrade("go:example.com/acme"), to: "1.1.0" });
  expect(sites).toEqual(["a.go:10 left", "a.go:11 left"]);
});
