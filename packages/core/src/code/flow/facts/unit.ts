import { append } from "../../../run/collections.ts";
import type { Language } from "../../language.ts";
import { isTestFile } from "../../test-files.ts";
import { noteAdditions } from "./additions.ts";
import type { Fact, FactOf, FactReader } from "./facts.ts";
import { bindVariables, type Scopes } from "./scopes.ts";
import { attach, enclosingFact, referenceName, walk } from "./tree.ts";

/** One file's facts, linked and indexed. */
export type Unit = {
  file: string;
  text: string;
  /** The text without a component's markup. */
  code: string;
  language: Language;
  reader: FactReader;
  isTest: boolean;
  /** It has a syntax error, so its facts may be short of its text. */
  isDamaged: boolean;
  root: FactOf<"block">;
  scopes: Scopes;
  /** What its methods put into their objects, as literals. */
  addedToSelf: Fact[];
  /** In the order of the text. */
  all<Kind extends Fact["kind"]>(kind: Kind): FactOf<Kind>[];
  /** The names, members, imports and globals that are spelled so. */
  references(name: string): Fact[];
  returnsOf(fn: Fact): FactOf<"return">[];
  /** The functions that name this class as theirs, and stand outside it. */
  methodsOf(owner: string): FactOf<"function">[];
};

export function linkUnit(
  source: Pick<Unit, "file" | "text" | "code" | "language" | "reader" | "isDamaged">,
  facts: Fact[],
): Unit {
  const byKind = new Map<string, Fact[]>();
  const byName = new Map<string, Fact[]>();
  const returns = new Map<Fact | undefined, FactOf<"return">[]>();
  const methods = new Map<string, FactOf<"function">[]>();
  const unit: Unit = {
    ...source,
    isTest: isTestFile(source.file),
    root: { kind: "block", body: facts, scoped: true, start: 0, end: source.text.length },
    scopes: new Map(),
    addedToSelf: [],
    all: <Kind extends Fact["kind"]>(kind: Kind) => (byKind.get(kind) ?? []) as FactOf<Kind>[],
    references: (name) => byName.get(name) ?? [],
    returnsOf: (fn) => returns.get(fn) ?? [],
    methodsOf: (owner) => methods.get(owner) ?? [],
  };
  walk(unit.root, (fact, parent) => {
    attach(fact, parent, unit);
    append(byKind, fact.kind, fact);
    const name = referenceName(fact);
    if (name !== undefined) append(byName, name, fact);
    if (fact.kind === "return") append(returns, enclosingFact(fact, "function"), fact);
    if (fact.kind === "function" && fact.owner) append(methods, fact.owner, fact);
    return true;
  });
  bindVariables(unit);
  noteAdditions(unit);
  return unit;
}
