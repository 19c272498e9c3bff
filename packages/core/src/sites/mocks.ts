import type { Fact, Span } from "../code/flow/facts/facts.ts";
import { variableOf } from "../code/flow/facts/scopes.ts";
import { enclosingFact, parentOf, referenceName } from "../code/flow/facts/tree.ts";
import type { Unit } from "../code/flow/facts/unit.ts";
import { type Occurrence, placed, type Search } from "./search.ts";

/** Calls of mocking libraries that take a method by its name. */
const NAMES_METHOD =
  /^(should(Not)?(Receive|HaveReceived)|expects|allows|stubs?|method|(only|set)Methods|spyOn|spy|patch|object|setattr|receive|have_received)$/;
/** How far before a method's name the name of its resource may stand. */
const REACH = 200;

/** Where a test names a replaced method without calling it: in a string, a key or a member of a mock. */
export function mocksIn({ catalog, operations }: Search, unit: Unit): Occurrence[] {
  const sdk = catalog.sdkOf(unit);
  const isCallee = (fact: Fact): boolean => {
    const parent = parentOf(fact);
    return parent?.kind === "call" && parent.callee === fact;
  };
  const isMocked = (fact: Fact): boolean => {
    const parent = parentOf(fact);
    if (parent?.kind === "list") return isMocked(parent);
    return parent?.kind === "call" && NAMES_METHOD.test(referenceName(parent.callee) ?? "");
  };
  const lineAt = (at: number): number => unit.text.lastIndexOf("\n", at) + 1;
  // `of` is the text that says whose method it is.
  const spans: { at: Span; of: Span }[] = [
    ...unit
      .all("string")
      .filter(isMocked)
      .map((fact) => ({
        at: { start: fact.end - fact.value.replace(/.*\./, "").length, end: fact.end },
        of: { start: lineAt((enclosingFact(fact, "call") ?? fact).start), end: fact.end },
      })),
    ...unit
      .all("object")
      .flatMap(({ entries, start }) =>
        entries.flatMap(({ at }) => (at ? { at, of: { start: lineAt(start), end: start } } : [])),
      ),
    ...unit
      .all("member")
      .flatMap((fact) => (isCallee(fact) || unit.reader.implicitCalls ? [] : { at: fact.at, of: fact })),
  ];
  const wordsIn = (text: string): string[] => text.match(/[A-Za-z_]+/g) ?? [];
  /** Its own words, and those of each line that mentions one of its variables. */
  const wordsAround = (of: Span): string[] => {
    const uses = unit.all("name");
    const held = uses.filter(({ start }) => of.start <= start && start < of.end).map(variableOf);
    const lines = uses
      .filter((name) => variableOf(name) && held.includes(variableOf(name)))
      .map(({ start }) => unit.text.slice(lineAt(start)).split("\n", 1));
    return wordsIn([unit.text.slice(of.start, of.end), ...lines].join(" "));
  };
  const names = [...new Set(spans.map(({ at }) => unit.text.slice(at.start, at.end)))];
  const replaced = operations.filter(
    ({ breaking, target }) => breaking && target.methods.length > 0 && !target.requires,
  );
  return replaced.flatMap((change) => {
    const isOld = (path: string[]): boolean =>
      catalog.methodsAt(path, sdk).some(({ name }) => change.target.methods.includes(name));
    const [resource = []] = change.target.methods.map((method) => method.split(".").slice(0, -1));
    const old = new Set(names.filter((name) => isOld([...resource, name])));
    return (old.size > 0 ? spans : []).flatMap(({ at, of }): Occurrence[] => {
      const name = unit.text.slice(at.start, at.end);
      if (!old.has(name)) return [];
      const before = wordsIn(unit.text.slice(Math.max(0, Math.min(of.start, at.start - REACH)), at.start));
      // The nearest resource owns it: `del` of customers is not `del` of subscriptions.
      const owner = before.findLast(
        (word) => catalog.methodsAt([...resource.slice(0, -1), word, "retrieve"], sdk).length > 0,
      );
      const owns = (word: string): boolean => isOld([...resource.slice(0, -1), word, name]);
      if (!owner || !owns(owner)) return [];
      const doubt = wordsAround(of).some(owns)
        ? undefined
        : "It may be a mock of something else with such a method.";
      return [{ change, kind: "fixture", ...placed(unit.root, at), provenances: [], doubt }];
    });
  });
}
