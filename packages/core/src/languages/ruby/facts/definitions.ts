import type { ClassForm, Fact, FactOf, Parameter, TypeFact } from "../../../code/flow/facts/facts.ts";
import { field, previousNamed, type Syntax } from "../../../code/syntax.ts";
import {
  all,
  assign,
  block,
  factAt,
  forEach,
  member,
  named,
  partsOf,
  type Rules,
  returned,
  self,
  shortFunction,
  spanOf,
  textOf,
} from "../../fact-forms.ts";
import { type TypeWords, writtenType } from "../../written-type.ts";

export type Scope = {
  read(node: Syntax | undefined, scope: Scope): Fact;
  /** The dotted names of the modules and classes around, innermost first. */
  nesting: string[];
  locals: Set<string>;
  method?: string;
};

/** The first assignment to a name declares it. */
export function local(name: Syntax, value: Fact, scope: Scope): Fact {
  const declares = scope.locals.has(name.text) ? undefined : "function";
  scope.locals.add(name.text);
  return assign(named(spanOf(name), name.text), value, { declares });
}

function candidatesOf(written: string, scope: Scope): string[] {
  const dotted = written.replace(/^::/, "").replaceAll("::", ".");
  return written.startsWith("::")
    ? [dotted]
    : [...scope.nesting.map((outer) => `${outer}.${dotted}`), dotted];
}

export function constantOf(node: Syntax, scope: Scope): Fact {
  const name = field(node, "name");
  if (name && !/^(::)?[A-Z][\w:]*$/.test(node.text))
    return member(factAt(node, "scope", scope), name.text, spanOf(name));
  return { kind: "global", candidates: candidatesOf(node.text, scope), ...spanOf(node) };
}

const words: TypeWords = {
  lists: /^(Array|Enumerable|Set|ListObject)$/,
  wrappers: /^(nilable|any)$/,
  scalars: /^(String|Integer|Float|Symbol|Boolean|nil|Time)$/,
  vague: /^(Hash|Object|untyped|void)$/,
};

/** The types that YARD tags or a Sorbet `sig` above a method give, by parameter name; `return` is its result. */
function documentedTypes(method: Syntax, scope: Scope): Map<string, TypeFact> {
  let above = "";
  const start = previousNamed(method) ?? previousNamed(method.parent);
  for (let at = start; at && (at.type === "comment" || /^sig\b/.test(at.text)); at = previousNamed(at))
    above += `${at.text}\n`;
  const type = (written = ""): TypeFact =>
    writtenType(`(${written})`, words, (name) => ({
      kind: "global",
      candidates: candidatesOf(name, scope),
      ...spanOf(method),
    }));
  const tags = [...above.matchAll(/@(?:param +(\w+)|(return)) +\[(.+?)\](?!\])|@param +\[(.+?)\] +(\w+)/g)];
  const signed = [
    ...above.replace(/^#.*/gm, "").matchAll(/(?:(\w+): |(return)s\()((?:T\.nilable\()?[\w:[\]]+)/g),
  ];
  return new Map(
    [...tags, ...signed].map(([, name, result, written, swapped, last]) => [
      name ?? result ?? last ?? "",
      type(written ?? swapped),
    ]),
  );
}

const REST: Record<string, Parameter["rest"]> = { splat_parameter: "list", hash_splat_parameter: "keywords" };

function parametersOf(list: Syntax | undefined, scope: Scope): Parameter[] {
  return partsOf(list).map((node): Parameter => {
    const name = textOf(node, "name") || node.text;
    const value = field(node, "value");
    scope.locals.add(name);
    return {
      name,
      rest: REST[node.type],
      keyword: node.type === "keyword_parameter",
      initial: value ? scope.read(value, scope) : undefined,
    };
  });
}

export function blockOf(node: Syntax, outer: Scope): Fact {
  const scope = { ...outer, locals: new Set(outer.locals) };
  const parameters = parametersOf(field(node, "parameters"), scope);
  const body = node.type === "lambda" ? field(field(node, "body"), "body") : field(node, "body");
  const implicit = parameters.length === 0 ? /\b(_1|it(?=[.[&]))/.exec(body?.text ?? "")?.[0] : undefined;
  if (implicit) parameters.push({ name: implicit });
  return { kind: "function", parameters, body: [returned(scope.read(body, scope))], ...spanOf(node) };
}

function methodOf(node: Syntax, outer: Scope): FactOf<"function"> & { name: string } {
  const name = textOf(node, "name");
  const scope = { ...outer, locals: new Set<string>(), method: name };
  const types = documentedTypes(node, scope);
  const parameters = parametersOf(field(node, "parameters"), scope).map((one) => ({
    ...one,
    type: types.get(one.name),
  }));
  // `yield` calls the block, which callers pass last.
  if (/\byield\b/.test(textOf(node, "body"))) parameters.push({ name: "&", type: undefined });
  const body = [returned(factAt(node, "body", scope))];
  return {
    kind: "function",
    name,
    parameters,
    body,
    returns: types.get("return"),
    role: name === "initialize" ? "constructor" : undefined,
    ...spanOf(node),
  };
}

/** What a line of a class's body adds to it: a method, a mixin, or methods that a macro writes. */
function addTo(
  form: Required<Pick<ClassForm, "bases" | "members" | "body">>,
  node: Syntax,
  scope: Scope,
): void {
  const macro = node.type === "call" && !field(node, "receiver") ? textOf(node, "method") : "";
  const args = partsOf(field(node, "arguments"));
  const symbols = args.filter((arg) => arg.type === "simple_symbol");
  const getters = (source: (name: string, at: Syntax) => Fact, among = symbols): void => {
    for (const symbol of among) {
      const name = symbol.text.slice(1);
      const value = shortFunction(spanOf(symbol), [], returned(source(name, symbol)), name);
      form.members.push({ name, value });
    }
  };
  // Forwardable names the target first, and its singular form may give the method another name last.
  const isForwardable = /^def_(instance_)?delegators?$/.test(macro);
  const target = isForwardable
    ? args[0]
    : field(
        args.find((arg) => textOf(arg, "key") === "to"),
        "value",
      );
  const delegated = isForwardable ? symbols.slice(1, macro.endsWith("s") ? undefined : 2) : symbols;
  if (node.type === "method" || node.type === "singleton_method") {
    const value = methodOf(node, scope);
    form.members.push({ name: value.name, value });
  } else if (node.type === "singleton_class" || /^(class_methods|included)$/.test(macro)) {
    for (const part of partsOf(field(field(node, "block") ?? node, "body"))) addTo(form, part, scope);
  } else if (args[0]?.type.endsWith("method")) addTo(form, args[0], scope);
  else if (/^(include|extend|prepend)$/.test(macro))
    form.bases.push(...args.map((arg) => scope.read(arg, scope)));
  else if (/^[cm]?attr_(reader|accessor)$/.test(macro))
    getters((name, at) => member(self(spanOf(at)), `@${name}`, spanOf(at)));
  else if ((macro === "delegate" || isForwardable) && target?.type === "simple_symbol") {
    const through = (): Fact => member(self(spanOf(target)), target.text.slice(1), spanOf(target));
    getters(
      (name, at) => member(through(), name, { start: at.start + 1, end: at.end }, "accessor"),
      delegated,
    );
  } else form.body.push(scope.read(node, scope));
}

function classOf(node: Syntax, outer: Scope): Fact {
  const name = textOf(node, "name");
  const qualified = candidatesOf(name, outer)[0] ?? name;
  const scope = { ...outer, nesting: [qualified, ...outer.nesting], locals: new Set<string>() };
  const form = { bases: all(field(node, "superclass"), outer), members: [], body: [] };
  for (const part of partsOf(field(node, "body"))) addTo(form, part, scope);
  return { kind: "class", name: name.split("::").at(-1), qualified, ...form, ...spanOf(node) };
}

export const definitionRules: Rules<Scope> = {
  ...forEach("class module", classOf),
  ...forEach<Scope>("method singleton_method", (node, scope) => {
    const value = methodOf(node, scope);
    return block(value, [assign(named(value, value.name), value, { declares: "function" })]);
  }),
  lambda: blockOf,
};
