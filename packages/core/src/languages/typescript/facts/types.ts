import type { Fact, TypeFact } from "../../../code/flow/facts/facts.ts";
import { field, type Syntax } from "../../../code/syntax.ts";
import { member, named, partsOf, spanOf, textOf } from "../../fact-forms.ts";
import { read } from "./reader.ts";

const ANY: TypeFact = { kind: "any" };
const TRANSPARENT =
  /^(Promise|PromiseLike|Awaited|Readonly|Partial|Required|NonNullable|Omit|Pick|Exclude|Extract|DeepPartial|Mocked|Prettify|Simplify)$/;
const LISTS = /^(Array|ReadonlyArray|Set|(Async)?(Iterable|Generator|IterableIterator))$/;

/** A letter that stands in for a dot. */
const JOINT = "\u1427";
const CAST = /\b(?:as|satisfies)\s+[|&]?\s*[\w.]+(?:\[\])?(?:\s*[|&]\s*[\w.]+(?:\[\])?)*/g;

/** The grammar takes `a as B.C.D` for `(a as B.C).D`, so a cast's names are given one dot at most. */
export function withShortCasts(code: string): string {
  return code.replace(CAST, (cast) => cast.replace(/(?<=\b[A-Z]\w*\.[\w.]+)\./g, JOINT));
}

export function typeOf(node: Syntax | undefined): TypeFact {
  const parts = partsOf(node);
  switch (node?.type) {
    case "type_annotation":
    case "parenthesized_type":
    case "readonly_type":
    case "optional_type":
    case "constraint":
      return typeOf(parts[0]);
    case "type_identifier":
      return boundOf(node) ?? { kind: "named", name: nameOf(node) };
    case "nested_type_identifier":
    case "member_expression":
      return { kind: "named", name: nameOf(node) };
    case "generic_type":
      return genericOf(node);
    case "union_type":
    case "intersection_type":
      return { kind: "union", of: parts.map(typeOf) };
    case "array_type":
      return { kind: "list", of: typeOf(parts[0]) };
    case "tuple_type":
      return { kind: "tuple", of: parts.map(typeOf) };
    case "object_type":
    case "interface_body":
      return recordOf(parts);
    case "lookup_type": {
      const key = parts[1]?.text ?? "";
      return { kind: "field", of: typeOf(parts[0]), name: /^["']/.test(key) ? key.slice(1, -1) : undefined };
    }
    case "function_type":
      return { kind: "function", returns: typeOf(field(node, "return_type")) };
    case "type_query":
      return { kind: "of-value", value: read(parts[0]) };
    case "literal_type":
    case "template_literal_type":
      return { kind: "scalar" };
    case "predefined_type":
      return /^(any|unknown|object)$/.test(node.text) ? ANY : { kind: "scalar" };
    default:
      return ANY;
  }
}

/** For a type parameter, what it extends. Only names in the usual style are looked up, as that is slow. */
function boundOf(node: Syntax): TypeFact | undefined {
  if (!/^(T[A-Z]\w*|[A-Z]\d?)$/.test(node.text)) return undefined;
  for (let at = node.parent; at; at = at.parent) {
    // A bound may name its own parameter.
    if (at.type === "type_parameters") return ANY;
    const declared = partsOf(field(at, "type_parameters")).find((each) => textOf(each, "name") === node.text);
    if (!declared) continue;
    const bound = typeOf(field(declared, "constraint"));
    return {
      kind: "union",
      of: [
        { kind: "any", parameter: true },
        ...(bound.kind === "record" || bound.kind === "any" ? [] : [bound]),
      ],
    };
  }
  return undefined;
}

export function nameOf(node: Syntax): Fact {
  if (node.type === "call_expression") return read(node);
  if (!/^(nested_(type_)?identifier|member_expression)$/.test(node.type))
    return named(spanOf(node), node.text);
  const [owner, name] = partsOf(node);
  if (!owner || !name) return read(node);
  return name.text.split(JOINT).reduce((of, part) => member(of, part, spanOf(name)), nameOf(owner));
}

function genericOf(node: Syntax): TypeFact {
  const name = field(node, "name");
  const args = partsOf(field(node, "type_arguments")).map(typeOf);
  const [first = ANY, second = ANY] = args;
  const spelled = name?.text ?? "";
  if (!name || TRANSPARENT.test(spelled)) return first;
  if (LISTS.test(spelled)) return { kind: "list", of: first };
  if (spelled === "Record" || spelled === "Map")
    return second.kind === "any" || second.kind === "scalar" ? ANY : { kind: "list", of: second };
  if (spelled === "InstanceType" && first.kind === "of-value") return { kind: "named", name: first.value };
  if (spelled === "ReturnType") return first.kind === "of-value" ? { ...first, called: true } : ANY;
  // What a schema describes is the repository's own type.
  if (/\.(infer|output|input)$/.test(spelled)) return { kind: "record", fields: [] };
  return { kind: "named", name: nameOf(name), args };
}

function recordOf(members: Syntax[]): TypeFact {
  const fields = members.flatMap((each) => {
    const name = textOf(each, "name").replace(/^["']|["']$/g, "");
    if (each.type === "property_signature") return { name, type: typeOf(field(each, "type")) };
    if (each.type !== "method_signature") return [];
    return {
      name,
      type: { kind: "function" as const, returns: typeOf(field(each, "return_type")) },
    };
  });
  const isOpen = members.some((each) => each.type === "index_signature");
  return isOpen && fields.length === 0 ? ANY : { kind: "record", fields };
}

const DOC_TYPE = /@(?:param|type)\s*\{([^}]+)\}[ \t]*\[?([\w$]*)/g;

/** The types that a JSDoc comment gives, by parameter name; `@type` has the empty one. Only plain names and lists of them are read. */
export function documentedTypes(comment: Syntax): Map<string, TypeFact> {
  const span = spanOf(comment);
  const types = new Map<string, TypeFact>();
  for (const [, written = "", parameter = ""] of comment.text.matchAll(DOC_TYPE)) {
    const [, module, path, isList] =
      /^\s*(?:import\(["']([^"']+)["']\)\.)?([A-Z][\w.]*|default[\w.]*)(\[\])?\s*$/.exec(written) ?? [];
    if (!path || path === "Object") continue;
    const [first = "", ...rest] = path.split(".");
    const root: Fact = module ? { kind: "import", module, name: first, ...span } : named(span, first);
    const type: TypeFact = { kind: "named", name: rest.reduce((of, name) => member(of, name, span), root) };
    types.set(parameter, isList ? { kind: "list", of: type } : type);
  }
  return types;
}
