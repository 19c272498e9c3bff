import type { Syntax } from "../../syntax.ts";

/**
 * A file as a tree in one small language. A reader only translates syntax: the engine works out
 * scopes, callers and conditions. Each fact stands in the tree once; to use a value twice, assign it
 * to a made-up name (`#1`). Syntax with no fact of its own is `other`, so that nothing in it is lost.
 */
export type Fact = Span & Form;

/** UTF-16 offsets in the file's text. */
export type Span = { start: number; end: number };

type Form =
  /** Looked up in the enclosing scopes. PHP's variables keep their `$`. */
  | { kind: "name"; name: string }
  /** `this`, `self`, `$this`, `static`; with `base`, `super` or `parent`. Ruby's `@x` is a member `@x` of it. */
  | { kind: "self"; base?: boolean }
  /**
   * A name that the whole program shares (Ruby constants, PHP and Java classes), as dotted candidates,
   * nearest first. One that no `qualified` class has is outside the repository, under the last candidate.
   */
  | { kind: "global"; candidates: string[] }
  /** The module itself, or one `name` from it. The module `""` is the file's own. */
  | { kind: "import"; module: string; name?: string }
  /** `a.b`, `a["b"]`, `a.get("b")`, `getattr(a, "b")`, `const { b } = a`. `at` is the name, without quotes. A `removed` one is deleted, or changed in place. */
  | { kind: "member"; object: Fact; name: string; at: Span; form: MemberForm; removed?: boolean }
  /** `a[0]`, `a[key]`, or the variable of a loop over `a`. `index` is the position in a list or tuple. */
  | { kind: "element"; of: Fact; index?: number; key?: Fact; removed?: boolean }
  /** Also `new`. Keyword arguments are one `object` with `keywords`; a block is a last `function`. */
  | { kind: "call"; callee: Fact; args: Fact[]; typeArgs?: TypeFact[] }
  /** Also a symbol. The span leaves out the quotes. */
  | { kind: "string"; value: string }
  /** Interpolation, concatenation or a format string. */
  | { kind: "template"; parts: Fact[] }
  | { kind: "scalar" }
  | { kind: "null" }
  | { kind: "environment"; name: string }
  /** A literal of named values. A struct literal or a builder chain has a `type`. */
  | { kind: "object"; entries: FactEntry[]; type?: TypeFact; keywords?: boolean }
  /** Also a tuple, and several return values. */
  | { kind: "list"; items: Fact[] }
  /** `...a`, `*a`: in a list or among arguments. */
  | { kind: "spread"; of: Fact }
  | ({ kind: "function" } & FunctionForm)
  | ({ kind: "class" } & ClassForm)
  /** The value of a type alias or an interface. */
  | { kind: "type"; type: TypeFact }
  /** Also a type assertion, or a type given by a comment. */
  | { kind: "cast"; value: Fact; type: TypeFact }
  /** `a || b` and `a ?? b`: either value. `a && b`: the right one. Both are conditions too. */
  | { kind: "or" | "and"; left: Fact; right: Fact }
  | { kind: "not"; of: Fact }
  /** `a == b`, and `a in b` with a list on the right. `!=` is `not` around it. */
  | { kind: "equals"; left: Fact; right: Fact }
  /** `instanceof`, `isinstance`, `is_a?`. */
  | { kind: "instance"; value: Fact; type: TypeFact }
  /** `if` and `?:`. Its value is that of either arm. */
  | { kind: "branch"; test: Fact; yes: Fact; no?: Fact }
  /** A case that others fall into lists their values too. The default case has none. */
  | { kind: "switch"; subject: Fact; cases: { values: Fact[]; body: Fact }[] }
  /**
   * The target is a `name`, a `member` or an `element`; patterns become several assignments. `declares`
   * makes a new variable in the nearest scoped block or function; `FactReader.assignment` says what a
   * plain one does. Functions, classes, imports and types get their names this way.
   */
  | { kind: "assign"; target: Fact; value?: Fact; type?: TypeFact; declares?: "block" | "function" }
  /** Only where `FactReader.exports` is `explicit`. No `name` passes on all that `value` holds. */
  | { kind: "export"; name?: string; value: Fact }
  /** `from module import *`. */
  | { kind: "import-all"; module: string }
  /** Also `yield`, with a `list` around the value. A function that returns its last value says so with this. */
  | { kind: "return"; value?: Fact }
  /** `throw`, `raise`, `break`, `continue`. */
  | { kind: "exit"; value?: Fact }
  /** Its value is that of its last fact. `optional` marks a body that may not run: a loop's, `try`, `catch`. */
  | { kind: "block"; body: Fact[]; scoped?: boolean; optional?: boolean }
  | { kind: "other"; parts: Fact[] };

/** The made-up function that gives what a context manager does on entry. */
export const ENTERS = "#enter";

export type MemberForm = "read" | "subscript" | "accessor" | "destructure";

/** With no name: a spread (`...a`, `**a`), or with `key` a computed one. An `omitted` name is taken out of what is spread. */
export type FactEntry = { name?: string; at?: Span; key?: Fact; value: Fact; omitted?: boolean };

export type Parameter = {
  name: string;
  type?: TypeFact;
  initial?: Fact;
  /** `*args` and `**kwargs`. */
  rest?: "list" | "keywords";
  /** It cannot be passed by position. */
  keyword?: boolean;
};

export type FunctionForm = {
  /** What callers write. */
  name?: string;
  parameters: Parameter[];
  returns?: TypeFact;
  /** What its first argument is, wherever it has returned true. */
  guards?: TypeFact;
  body: Fact[];
  /** The name under which a method sees its object, where that is not `self`'s fact: Python's first parameter, Go's receiver. It is left out of `parameters`. */
  receiver?: string;
  /** For a method written outside its class (Go): that class's name. Such a function stands at the top level, unassigned. */
  owner?: string;
  role?: "constructor" | "getter";
  decorators?: Fact[];
};

export type ClassForm = {
  name?: string;
  /** Its dotted `global` name. Several classes with one such name are one class; a Ruby module is a class too. */
  qualified?: string;
  /** Superclasses, interfaces, mixins, traits and embedded structs. */
  bases: Fact[];
  /** Methods, fields, constants and nested classes, static or not. */
  members: { name: string; value?: Fact; type?: TypeFact }[];
  /** It is put together by assignments, as on a prototype, so any file may add to it or replace a member. */
  isLoose?: boolean;
  /** Whatever else its body runs. */
  body?: Fact[];
};

/** Wrappers that change nothing for us (`Promise<T>`, `Optional[T]`, `*T`) are left out by the reader. */
export type TypeFact =
  /** `name` is a `name`, `global`, `import` or `member` fact. */
  | { kind: "named"; name: Fact; args?: TypeFact[] }
  /** Also an intersection. */
  | { kind: "union"; of: TypeFact[] }
  | { kind: "list"; of: TypeFact }
  | { kind: "tuple"; of: TypeFact[] }
  | { kind: "record"; fields: { name: string; type: TypeFact }[] }
  /** `T["name"]`; with no name, `T[number]`. */
  | { kind: "field"; of: TypeFact; name?: string }
  | { kind: "function"; returns: TypeFact }
  /** `typeof value`; with `called`, what it returns. */
  | { kind: "of-value"; value: Fact; called?: boolean }
  | { kind: "scalar" }
  /** `any`, `dict`, `array`, `interface{}`: it says nothing. Nor does a type `parameter`, until it is given. */
  | { kind: "any"; parameter?: boolean };

export type FactOf<Kind extends Fact["kind"]> = Fact & { kind: Kind };

export type FactReader = {
  /** The text to parse, of the same length, where the grammar would misread the real one. */
  prepare?(code: string): string;
  /** The file's top-level facts. */
  read(root: Syntax): Fact[];
  /** What other files see: what is exported, every top-level name, or that and the folder shares them (Go). */
  exports: "explicit" | "top-level" | "folder";
  /** A plain assignment to a name sets the nearest `outer` variable of that name if any, or is always `local` to its function. */
  assignment: "outer" | "local";
  /** A name that no scope has may be a member of `self` (Ruby, Java). */
  implicitSelf?: boolean;
  /** Naming a method calls it (Ruby): `a.b` is a plain `member`, and only arguments or a block make a `call`. */
  implicitCalls?: boolean;
};
