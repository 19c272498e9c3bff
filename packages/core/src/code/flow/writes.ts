import escapeRegExp from "escape-string-regexp";
import { groupBy } from "../../run/collections.ts";
import { isTestFile } from "../test-files.ts";
import { descendsFrom } from "./classes.ts";
import { holdsData } from "./escapes.ts";
import { isAddition } from "./facts/additions.ts";
import type { Fact, FactOf } from "./facts/facts.ts";
import { enclosingFact, isWithin, parentOf, spelledPath, unitOf } from "./facts/tree.ts";
import type { Unit } from "./facts/unit.ts";
import { memberValues } from "./members.ts";
import type { Source } from "./program.ts";
import { carries, type Flow, literalFactOf, UNKNOWN, type Value } from "./values.ts";

type Write = { target: FactOf<"member">; value: Fact };

/** A name that more files than this assign stands for many things, so only the likely files count. */
const MAX_WRITERS = 8;
const SETS_GLOBAL = /\bglobal(This)?\.\w+\s*(\?\?|\|\|)?=[^=]/;

function writesIn(unit: Unit | undefined, name: string): Write[] {
  return (unit?.references(name) ?? []).flatMap((target) => {
    const at = parentOf(target);
    const value = at?.kind === "assign" && at.target === target && at.value;
    return value && target.kind === "member" ? { target, value } : [];
  });
}

/** The assignments to a member of this name, on anything but a method's own object. What tests assign does not count. */
function writesOf(
  { program }: Flow,
  { language }: Unit,
  name: string,
  isLikely: (source: Source) => boolean,
): Write[] {
  const writers = program.remember(`${language.name} assigns ${name}`, () => {
    const word = escapeRegExp(name);
    const assigns = new RegExp(`${word}(?<=(?<!this|self)(\\.|->)${word})\\s*(\\?\\?|\\|\\|)?=[^=]`);
    return program.matching(assigns, name, language).filter(({ file }) => !isTestFile(file));
  });
  return (writers.length > MAX_WRITERS ? writers.filter(isLikely) : writers).flatMap(({ file }) =>
    writesIn(program.unit(file), name),
  );
}

/** The file of a holder that other files can reach: a class, a module, or a literal outside any function. */
function homeOf(holder: Value): Unit | undefined {
  if (holder.kind === "module") return holder.units[0];
  const literal = literalFactOf(holder, "object");
  if (literal) return isAddition(literal) || enclosingFact(literal, "function") ? undefined : unitOf(literal);
  return holder.kind === "class" ? unitOf(holder.fact) : undefined;
}

function mayBeSame(flow: Flow, a: Value, b: Value): boolean {
  if (a.kind === "class" && b.kind === "class")
    return descendsFrom(flow, a.fact, b.fact) || descendsFrom(flow, b.fact, a.fact);
  if (a.kind === "literal" && b.kind === "literal") return a.fact === b.fact;
  return a.kind === "module" && b.kind === "module" && homeOf(a) === homeOf(b);
}

/** What code outside a holder's definition assigns to its member. */
export function assignedTo(flow: Flow, holder: Value, name: string): Write[] {
  const home = homeOf(holder);
  if (!home) return [];
  const isLinked = ({ file }: Source): boolean =>
    file === home.file || flow.program.linkedFrom(file).has(home.file);
  return writesOf(flow, home, name.replace(/^@/, ""), isLinked).filter(({ target }) =>
    flow.evaluate(target.object).some((each) => mayBeSame(flow, each, holder)),
  );
}

/** The whole objects that a class's methods copy over their own. */
export function copiedOver(fact: FactOf<"class">): Fact[] {
  return unitOf(fact).addedToSelf.filter(
    (added) => added.kind === "object" && added.entries.some(({ name }) => !name) && isWithin(added, fact),
  );
}

/**
 * What a member gets later, where its definition gives it the `own` values. Only one that is left open is looked
 * into, and one with the domain's data, beside which any other value matters.
 */
export function laterValues(flow: Flow, holder: Value, name: string, own: Value[]): Value[] {
  const isOpen = own.every((value) => value.kind === "unknown" || literalFactOf(value, "null"));
  if (!isOpen && (holder.kind === "class" || !holdsData(flow, own))) return [];
  const copies =
    holder.kind === "class" ? copiedOver(holder.fact).flatMap((each) => flow.evaluate(each)) : [];
  return [
    ...assignedTo(flow, holder, name).flatMap(({ value }) => {
      const values = flow.evaluate(value);
      // A file that writes through an untraced name is not found, so another file's write proves nothing alone.
      return isOpen && values.some(carries) && unitOf(value) !== homeOf(holder)
        ? [...values, UNKNOWN]
        : values;
    }),
    ...(copies.length > 0 ? memberValues(flow, copies, name, undefined) : []),
  ];
}

/** The names after a framework's objects: `locals.user` of `req.app.locals.user`. Nothing, if it starts at none. */
function pathOnCarrier({ domain }: Flow, fact: Fact): string | undefined {
  const path = spelledPath(fact);
  const first = path.findIndex((name, at) => at === path.length - 1 || !domain.guesses.carriers.test(name));
  return first > 0 && path.length - first <= 2 ? path.slice(first).join() : undefined;
}

/** `req.event`: what any file assigns to that name, as middleware does. */
export function leftOnCarrier(flow: Flow, read: Fact): Value[] {
  const path = pathOnCarrier(flow, read);
  if (read.kind !== "member" || path === undefined) return [];
  return writesOf(flow, unitOf(read), read.name, (source) => flow.program.holds(source, flow.domain.sign))
    .filter(({ target }) => pathOnCarrier(flow, target) === path)
    .flatMap(({ value }) => flow.evaluate(value));
}

/** What `global.name = …` gives a name that no scope of a JavaScript file has. */
export function leftOnGlobal({ program, evaluate }: Flow, { language }: Unit, name: string): Value[] {
  if (language.name !== "typescript") return [];
  const [byName] = program.remember("globals", () => {
    const assignments = program
      .matching(SETS_GLOBAL)
      .flatMap(({ file }) => (isTestFile(file) ? [] : (program.unit(file)?.all("assign") ?? [])));
    return [
      groupBy(assignments, ({ target }) => spelledPath(target).join().replace("globalThis,", "global,")),
    ];
  });
  return byName?.get(`global,${name}`)?.flatMap(({ value }) => (value ? evaluate(value) : [])) ?? [];
}

/** The files that may read what a file leaves on other objects than its own, where that value passes a test. */
export function filesReading(flow: Flow, unit: Unit, isWanted: (value: Fact) => boolean): string[] {
  const { program } = flow;
  return unit.all("assign").flatMap(({ target, value }) => {
    if (target.kind !== "member" || target.object.kind === "self" || !value || !isWanted(value)) return [];
    const isOnCarrier = pathOnCarrier(flow, target) !== undefined;
    const homes = flow.evaluate(target.object).flatMap((holder) => homeOf(holder)?.file ?? []);
    return (isOnCarrier || homes.length > 0 ? program.holding(target.name, unit.language) : [])
      .map(({ file }) => file)
      .filter(
        (file) => isOnCarrier || homes.some((home) => home === file || program.linkedFrom(file).has(home)),
      );
  });
}
