import type { Fact, FactEntry } from "../../../code/flow/facts/facts.ts";
import { field, type Syntax } from "../../../code/syntax.ts";
import {
  all,
  assign,
  block,
  call,
  cast,
  either,
  element,
  entry,
  factAt,
  formatted,
  keyed,
  list,
  literal,
  member,
  object,
  other,
  partsOf,
  shared,
  spanOf,
  spread,
  textOf,
} from "../../fact-forms.ts";
import { type Scope, typeOf } from "./definitions.ts";

/** A composite literal. Those inside a slice or a map leave their type out, and get it from there. */
export function compositeOf(body: Syntax | undefined, written: Syntax | undefined, scope: Scope): Fact {
  if (!body) return scope.read(body, scope);
  const type = written?.type === "pointer_type" ? partsOf(written)[0] : written;
  const isCollection = /(slice|array|map)_type$/.test(type?.type ?? "");
  const itemOf = (node: Syntax | undefined): Fact => {
    const [value] = partsOf(node);
    return value?.type === "literal_value"
      ? compositeOf(value, isCollection ? partsOf(type).at(-1) : undefined, scope)
      : scope.read(value, scope);
  };
  const items = partsOf(body);
  if (isCollection && type?.type !== "map_type")
    return list(
      spanOf(body),
      items.map((item) => itemOf(field(item, "value") ?? item)),
    );
  const entries = items.map((item): FactEntry => {
    const [key, value] = [field(item, "key"), field(item, "value")];
    if (!key) return { key: other(spanOf(item), []), value: itemOf(item) };
    if (isCollection) return entry(itemOf(key), itemOf(value));
    // `ListParams: shop.ListParams{…}` fills a struct that is embedded: its fields are the outer one's.
    const embedded = /Params$/.test(key.text) && textOf(partsOf(value)[0], "type").endsWith(`.${key.text}`);
    return embedded ? { value: itemOf(value) } : entry(literal(key), itemOf(value));
  });
  const made = object(spanOf(body), entries);
  if (isCollection) return made;
  // Another package's client, or a struct that is yet to be filled, is known only by its type.
  const isOpaque =
    type?.type === "qualified_type" &&
    !type.text.endsWith("Params") &&
    (entries.length === 0 || type.text.endsWith(".Client"));
  return isOpaque ? cast(made, typeOf(type, scope)) : { ...made, type: typeOf(type, scope) };
}

/** SDKs take optional values by pointer, and each has functions that only make one. */
const POINTERS = /^(String|Bool|Int(64)?|Float(64)?|(String|Int64)Slice|StringValue|F|Ptr|ToPtr|To|Opt)$/;

/** Functions that give the same JSON in another form. */
const READERS = /^(NewReader|NewBuffer(String)?|NopCloser|NewDecoder|ReadAll|Marshal|RawMessage)$/;

function packageIdiom(node: Syntax, module: string, name: string, args: Fact[]): Fact | undefined {
  const [span, [first, second]] = [spanOf(node), args];
  if (!first) return undefined;
  if (!second && POINTERS.test(name)) return first;
  if (!second && READERS.test(name)) return first;
  if (module === "os" && name === "Exit") return { kind: "exit", ...span };
  if (module === "os" && /^(Getenv|LookupEnv)$/.test(name) && first.kind === "string")
    return { kind: "environment", name: first.value, ...span };
  if (module === "fmt" && name === "Sprintf" && first.kind === "string")
    return formatted(span, first, /%[\w.+#]*?[a-z]/, args.slice(1));
  if (!second) return undefined;
  if (name === "Unmarshal" && (second.kind === "name" || second.kind === "member"))
    return block(span, [assign(second, first), other(span, [])]);
  if (module === "strings" && name === "HasPrefix")
    return call(span, member(first, "startsWith", span), [second]);
  return module === "slices" && name === "Contains"
    ? { kind: "equals", left: second, right: first, ...span }
    : undefined;
}

function methodIdiom(node: Syntax, selector: Syntax, on: Fact, args: Fact[], scope: Scope): Fact | undefined {
  const [span, name, [first, second]] = [spanOf(node), selector.text, args];
  const variable = textOf(selector.parent, "operand");
  if (name === "Next" && !first) scope.iterators.add(variable);
  else if (
    scope.iterators.has(variable) &&
    !first &&
    !/^(Err|Meta|Close|\w*List|\w*SearchResult)$/.test(name)
  )
    return element(on);
  if (name === "Decode" && !second && (first?.kind === "name" || first?.kind === "member"))
    return block(span, [assign(first, on), other(span, [])]);
  if (name === "UnmarshalJSON" && first && on.kind === "name")
    return block(span, [assign(on, first), other(span, [])]);
  // An iterator also gives its page: `InvoiceList()`.
  if (/^[A-Z]\w+(List|SearchResult)$/.test(name) && !first)
    return shared(on, (value) => [either(call(span, member(value(), name, spanOf(selector)), []), value())]);
  if (name === "AddExpand" && first) return assign(member(on, "Expand", spanOf(selector)), list(span, args));
  if (name === "AddExtra" && first && second) return assign(keyed(on, first, "accessor"), second);
  if (name !== "GetObjectValue") return undefined;
  const payload = member(member(on, "Data", span), "Object", span);
  return args.reduce(
    (of, key) =>
      key.kind === "string" && /^\d+$/.test(key.value)
        ? element(of, Number(key.value))
        : keyed(of, key, "accessor"),
    payload,
  );
}

/** `decode[T](json)`: a generic function that fills the type which it is given. */
export function decodedBy(node: Syntax, scope: Scope): Fact | undefined {
  const callee = field(node, "function") ?? field(node, "type");
  const generic = callee?.type === "index_expression" || callee?.type === "generic_type" ? callee : node;
  if (!/(unmarshal|decode|parse)\w*(\[.*)?$/i.test(callee?.text ?? "")) return undefined;
  const type = field(generic, "index") ?? partsOf(field(generic, "type_arguments"))[0];
  const json = field(node, "operand") ?? partsOf(field(node, "arguments")).at(-1);
  if (!type || !json) return undefined;
  const isName = type.type === "identifier" || type.type === "selector_expression";
  return cast(
    scope.read(json, scope),
    isName ? { kind: "named", name: scope.read(type, scope) } : typeOf(type, scope),
  );
}

export function callOf(node: Syntax, scope: Scope): Fact {
  const [span, written] = [spanOf(node), field(node, "arguments")];
  const callee = factAt(node, "function", scope);
  const name = callee.kind === "name" ? callee.name : "";
  if (name === "new" || name === "make")
    return cast(name === "new" ? object(span, []) : list(span, []), typeOf(partsOf(written)[0], scope));
  const args = all(written, scope);
  const [first, ...rest] = args;
  if (name === "panic") return { kind: "exit", value: first, ...span };
  if (name === "append" && first) return list(span, [spread(first), ...rest]);
  if (name === "string" && first) return first;
  const selector = field(field(node, "function"), "field");
  if (callee.kind !== "member" || !selector) return call(span, callee, args);
  const on = callee.object;
  const known =
    on.kind === "import"
      ? packageIdiom(node, on.module, callee.name, args)
      : methodIdiom(node, selector, on, args, scope);
  return known ?? call(span, callee, args);
}
