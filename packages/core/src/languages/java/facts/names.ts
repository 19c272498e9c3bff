import type { Fact, Span, TypeFact } from "../../../code/flow/facts/facts.ts";
import type { Syntax } from "../../../code/syntax.ts";
import { member, partOfType, partsOf, spanOf } from "../../fact-forms.ts";
import { type TypeWords, writtenType } from "../../written-type.ts";

export type Scope = {
  read(node: Syntax | undefined, scope: Scope): Fact;
  names: { package: string; imports: Map<string, string>; statics: Map<string, string>; wildcards: string[] };
  /** The dotted names of the classes around, innermost first. */
  nesting: string[];
  /** Variables that hold a builder. */
  builders: Set<string>;
};

export function addImport(node: Syntax, { names }: Scope): void {
  const path = partsOf(node)[0]?.text ?? "";
  const cut = path.lastIndexOf(".");
  if (partOfType(node, "asterisk")) names.wildcards.push(path);
  else if (node.first?.next?.type === "static" && !isClassName(path.slice(cut + 1)))
    names.statics.set(path.slice(cut + 1), path.slice(0, cut));
  else names.imports.set(path.slice(cut + 1), path);
}

/** `Invoice`, but not the constant `INVOICE`. */
export function isClassName(name: string): boolean {
  return /^[A-Z][A-Za-z\d]*$/.test(name) && /[a-z]/.test(name);
}

export function ownName(name: string, { nesting, names }: Scope): string {
  return [nesting[0] ?? names.package, name].filter(Boolean).join(".");
}

export function globalOf(written: string, span: Span, { names, nesting }: Scope): Fact {
  const [first = "", ...rest] = written.split(".");
  if (/^[a-z]/.test(first)) return { kind: "global", candidates: [written], ...span };
  const imported = names.imports.get(first);
  const inside = nesting.map((outer) => `${outer}.${written}`);
  const isOwn = (path: string): number =>
    Number(path.split(".", 2).join() === names.package.split(".", 2).join());
  const wildcards = names.wildcards
    .filter((path) => !/^(java|javax|jakarta)\./.test(path))
    .sort((a, b) => isOwn(b) - isOwn(a));
  const around = imported
    ? [[imported, ...rest].join(".")]
    : [names.package, ...wildcards].map((path) => (path ? `${path}.${written}` : written));
  return { kind: "global", candidates: [...inside, ...around], ...span };
}

/** A name that a static import has brought in, if it is one. */
export function staticOf(name: Syntax, scope: Scope): Fact | undefined {
  const owner = scope.names.statics.get(name.text);
  return owner === undefined
    ? undefined
    : member(globalOf(owner, spanOf(name), scope), name.text, spanOf(name));
}

const words: TypeWords = {
  lists: /^((Array|Linked)?List|(Hash)?Set|Collection|Iterable|Iterator|Stream|(Hash)?Map|Flux)$/,
  wrappers: /^(Optional|(Completable)?Future|Mono|Uni|Try)$/,
  scalars:
    /^(String|Long|Integer|Boolean|Double|BigDecimal|Instant|void|int|long|boolean|double|float|char|byte|short)$/,
  vague: /^(var|val|Object|[A-Z]|Json\w*|JSON\w*)$/,
};

export function typeOf(node: Syntax | undefined, scope: Scope): TypeFact {
  return node
    ? writtenType(node.text, words, (name) => globalOf(name, spanOf(node), scope))
    : { kind: "any" };
}
