import type { ClassForm, Fact, FactOf, Parameter, Span, TypeFact } from "../../../code/flow/facts/facts.ts";
import { field, fields, previousNamed, type Syntax } from "../../../code/syntax.ts";
import {
  assign,
  block,
  forEach,
  member,
  named,
  other,
  partOfType,
  partsOf,
  type Rules,
  returned,
  self,
  spanOf,
  textOf,
} from "../../fact-forms.ts";
import { type TypeWords, writtenType } from "../../written-type.ts";
import { PATCHES } from "./mocks.ts";

export type Scope = {
  read(node: Syntax | undefined, scope: Scope): Fact;
  /** Names that this function has declared `global` or `nonlocal`. */
  globals: Set<string>;
  /** Modules that the file imports under their dotted names. */
  modules: Set<string>;
};

const words: TypeWords = {
  lists:
    /^(list|set|frozenset|dict|Dict|List|Set|Sequence|Mapping|(Async)?Itera(ble|tor)|Collection|ListObject|SearchResultObject|QuerySet)$/,
  wrappers: /^(Optional|Union|Awaitable|Final|ClassVar|type|Type|(Not)?Required|Mapped|(Async)?Generator)$/,
  marked: /^Annotated$/,
  tuples: /^[Tt]uple$/,
  scalars: /^(str|int|float|bool|bytes|None|Literal|Decimal|datetime)$/,
  vague: /^(Any|object|[Tt]uple|Callable|Coroutine|Self|TypeAlias)$/,
};

export function typeOf(node: Syntax | undefined): TypeFact {
  if (!node) return { kind: "any" };
  const span = spanOf(node);
  return writtenType(node.text, words, (dotted) => {
    const [first = "", ...rest] = dotted.split(".");
    return rest.reduce((of, name) => member(of, name, span), named(span, first));
  });
}

/** A type that is assigned to a name: `Client = Annotated[Shop, …]`. */
export function aliasOf(node: Syntax | undefined): Fact | undefined {
  const isType =
    node?.type === "subscript" && /^(\w+\.)?(Annotated|Optional|Union)$/.test(textOf(node, "value"));
  return isType ? { kind: "type", type: typeOf(node), ...spanOf(node) } : undefined;
}

function parametersOf(list: Syntax | undefined, scope: Scope): Parameter[] {
  let keyword = false;
  return partsOf(list).flatMap((node): Parameter[] => {
    const pattern = field(node, "name") ?? (node.type === "typed_parameter" ? partsOf(node)[0] : node);
    const [, stars, name] = /^(\**)(.*)$/s.exec(pattern?.text ?? "") ?? [];
    const [type, value] = [field(node, "type"), field(node, "value")];
    const parameter: Parameter = { name: name ?? "", keyword };
    if (stars) keyword = true;
    if (!name || name === "/") return [];
    if (stars) return [{ name, rest: stars === "*" ? "list" : "keywords" }];
    if (type) parameter.type = typeOf(type);
    if (value) parameter.initial = scope.read(value, scope);
    return [parameter];
  });
}

/** `@patch(target)` passes its mock to the function, unless it is given a replacement. */
function passesMock(decorator: Syntax): boolean {
  const call = partsOf(decorator)[0];
  const callee = textOf(call, "function");
  const args = partsOf(field(call, "arguments"));
  const positional = args.filter(({ type }) => type !== "keyword_argument");
  return (
    PATCHES.test(callee) &&
    positional.length === (callee.endsWith(".object") ? 2 : 1) &&
    !args.some((arg) => textOf(arg, "name") === "new")
  );
}

function functionOf(node: Syntax, decorators: Syntax[], outer: Scope, inClass: boolean): FactOf<"function"> {
  const scope = { ...outer, globals: new Set<string>() };
  const marks = decorators.map((decorator) => decorator.text).join("\n");
  const parameters = parametersOf(field(node, "parameters"), outer);
  // A bound Celery task is given itself first, as a method is.
  const bound = inClass ? !/@staticmethod/.test(marks) : /\bbind\s*=\s*True/.test(marks);
  const receiver = bound && !parameters[0]?.rest ? parameters.shift()?.name : undefined;
  const [name, returns] = [textOf(node, "name"), field(node, "return_type")];
  const getter = /^@[\w.]*property\b/m.test(marks) ? "getter" : undefined;
  const read = (decorator: Syntax): Fact => outer.read(partsOf(decorator)[0], outer);
  const mocks = decorators
    .filter(passesMock)
    .reverse()
    .map((decorator, at) => assign(named(spanOf(decorator), parameters[at]?.name ?? "_"), read(decorator)));
  const statements = [...partsOf(partOfType(node, "ERROR")), field(node, "body")];
  return {
    kind: "function",
    name,
    parameters,
    receiver: inClass ? receiver : undefined,
    returns: returns ? typeOf(returns) : undefined,
    body: [...mocks, ...statements.map((part) => scope.read(part, scope))],
    role: name === "__init__" ? "constructor" : getter,
    decorators: decorators.filter((decorator) => !passesMock(decorator)).map(read),
    ...spanOf(node),
  };
}

/** The constructor that a dataclass gets for its annotated fields. */
export function constructorOf(span: Span, fields: ClassForm["members"]): ClassForm["members"][number] {
  const value: Fact = {
    kind: "function",
    name: "__init__",
    role: "constructor",
    parameters: fields.map(({ name }) => ({ name })),
    body: fields.map(({ name }) => assign(member(self(span), name, span), named(span, name))),
    ...span,
  };
  return { name: "__init__", value };
}

function classOf(node: Syntax, scope: Scope): Fact {
  const members: ClassForm["members"] = [];
  const body: Fact[] = [];
  for (const statement of partsOf(field(node, "body"))) {
    const fact = statement.type.endsWith("_definition")
      ? definitionOf(statement, scope, true)
      : scope.read(statement, scope);
    if (fact.kind !== "assign" || fact.target.kind !== "name") body.push(fact);
    else members.push({ name: fact.target.name, value: fact.value, type: fact.type });
  }
  const above = previousNamed(node);
  const marks = `${above?.type === "decorator" ? above.text : ""} ${textOf(node, "superclasses")}`;
  if (
    /\b(dataclass|define|frozen|NamedTuple)\b/.test(marks) &&
    !members.some(({ name }) => name === "__init__")
  )
    members.push(
      constructorOf(
        spanOf(field(node, "name") ?? node),
        members.filter(({ type }) => type),
      ),
    );
  const bases = partsOf(field(node, "superclasses"))
    .filter((base) => base.type !== "keyword_argument")
    .map((base) => scope.read(base.type === "subscript" ? field(base, "value") : base, scope));
  return { kind: "class", name: textOf(node, "name"), bases, members, body, ...spanOf(node) };
}

function definitionOf(node: Syntax, scope: Scope, inClass = false): Fact {
  const definition = field(node, "definition") ?? node;
  const decorators = partsOf(node).filter((part) => part.type === "decorator");
  const value =
    definition.type === "class_definition"
      ? classOf(definition, scope)
      : functionOf(definition, decorators, scope, inClass);
  if (decorators.some((decorator) => /\.(setter|deleter)$|\boverload$/.test(decorator.text))) return value;
  return assign(named(spanOf(definition), textOf(definition, "name")), value, { declares: "function" });
}

function importsOf(node: Syntax, scope: Scope): Fact {
  const span = spanOf(node);
  const from = field(node, "module_name")?.text;
  if (from !== undefined && partOfType(node, "wildcard_import"))
    return { kind: "import-all", module: from, ...span };
  const bindings = fields(node, "name").map((item) => {
    const [name, alias] = [textOf(item, "name") || item.text, textOf(item, "alias")];
    const local = alias || (name.split(".")[0] ?? name);
    if (from === undefined && !alias && local !== name) scope.modules.add(name);
    const source = from === undefined ? { module: alias ? name : local } : { module: from, name };
    const declares = scope.globals.has(local) ? undefined : "function";
    return assign(named(spanOf(item), local), { kind: "import", ...source, ...spanOf(item) }, { declares });
  });
  return block(span, bindings);
}

export const definitionRules: Rules<Scope> = {
  ...forEach<Scope>("function_definition class_definition decorated_definition", (node, scope) =>
    definitionOf(node, scope),
  ),
  ...forEach("import_statement import_from_statement", importsOf),
  future_import_statement: (node) => other(spanOf(node), []),
  type_alias_statement(node) {
    const type: Fact = { kind: "type", type: typeOf(field(node, "right")), ...spanOf(node) };
    return assign(named(spanOf(node), textOf(node, "left")), type, { declares: "function" });
  },
  lambda: (node, scope) => ({
    kind: "function",
    parameters: parametersOf(field(node, "parameters"), scope),
    body: [returned(scope.read(field(node, "body"), scope))],
    ...spanOf(node),
  }),
};
