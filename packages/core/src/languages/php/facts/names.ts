import type { Fact, Span, TypeFact } from "../../../code/flow/facts/facts.ts";
import { field, previousNamed, type Syntax } from "../../../code/syntax.ts";
import { partOfType, partsOf, self, spanOf, textOf } from "../../fact-forms.ts";
import { type TypeWords, writtenType } from "../../written-type.ts";

export type Scope = {
  read(node: Syntax | undefined, scope: Scope): Fact;
  /** Shared by the whole file, and replaced at each `namespace`. Aliases are in lower case, as PHP ignores it. */
  names: { namespace: string; aliases: Map<string, string> };
  /** Variables that this function shares with the code around it. */
  outer: Set<string>;
};

export const dottedName = (written: string): string => written.replace(/^\\/, "").replaceAll("\\", ".");

export function ownName(name: string, { names }: Scope): string {
  return names.namespace ? `${names.namespace}.${name}` : name;
}

/** A class's name is in the file's namespace. A function or a constant may also be in the global one. */
export function globalOf(written: string, span: Span, scope: Scope, orGlobal = false): Fact {
  if (/^(self|static|\$this)$/i.test(written)) return self(span);
  if (/^parent$/i.test(written)) return { kind: "self", base: true, ...span };
  const dotted = dottedName(written);
  const [first = "", ...rest] = dotted.split(".");
  const imported = scope.names.aliases.get(first.toLowerCase());
  const full = written.startsWith("\\")
    ? dotted
    : imported
      ? [imported, ...rest].join(".")
      : ownName(dotted, scope);
  return {
    kind: "global",
    candidates: orGlobal && !imported && full !== dotted ? [full, dotted] : [full],
    ...span,
  };
}

export function addAliases(declaration: Syntax, scope: Scope): void {
  const group = field(declaration, "body");
  const prefix = group ? `${partOfType(declaration, "namespace_name")?.text}\\` : "";
  for (const clause of partsOf(group ?? declaration)) {
    const full = dottedName(prefix + (partsOf(clause)[0]?.text ?? ""));
    const alias = textOf(clause, "alias") || (full.split(".").at(-1) ?? "");
    scope.names.aliases.set(alias.toLowerCase(), full);
  }
}

const words: TypeWords = {
  lists: /^(array|(non-empty-)?list|iterable|(Search)?Result|Collection|Generator|Traversable)$/,
  wrappers: /^Promise$/,
  scalars: /^(string|int|float|bool|boolean|integer|true|false|null|void|never|[a-z]+-(string|int))$/i,
  vague: /^(mixed|object|callable|Closure|stdClass|self|static|\$this)$/,
};

export function typeOf(written: string | undefined, node: Syntax, scope: Scope): TypeFact | undefined {
  return written ? writtenType(written, words, (name) => globalOf(name, spanOf(node), scope)) : undefined;
}

const TAG =
  /@(?:phpstan-|psalm-)?(var|param|return)[ \t]+((?:[^\s<{]|<[^\n]*>|\{[^\n]*\})+)(?:[ \t]+(\$\w+))?/g;

/** The types that the comment before a node gives: by variable, `return`, or `var` with no name. */
export function documentedTypes(node: Syntax): Map<string, string> {
  const comment = previousNamed(node);
  if (comment?.type !== "comment") return new Map();
  return new Map(
    [...comment.text.matchAll(TAG)].map(([, tag = "", type = "", name]) => [
      tag === "return" ? tag : (name ?? tag),
      type,
    ]),
  );
}
