import { createFlow } from "../../code/flow/engine.ts";
import type { Fact, FactOf } from "../../code/flow/facts/facts.ts";
import { variableOf } from "../../code/flow/facts/scopes.ts";
import { unitOf } from "../../code/flow/facts/tree.ts";
import type { Unit } from "../../code/flow/facts/unit.ts";
import { type Program, partOf, type Source } from "../../code/flow/program.ts";
import { filesDefining } from "../../code/flow/reach.ts";
import { carries, type Domain, type Flow, literalFactOf } from "../../code/flow/values.ts";
import { filesReading } from "../../code/flow/writes.ts";
import type { Language } from "../../code/language.ts";
import { append } from "../../run/collections.ts";

/** Text with which a file can pass a name on without spelling it. */
const PASSES_ALL = /export\s+(?:type\s+)?\*|module\.exports|\{\s*default\b/;
const ANY_NAME = "*";
/** In a larger repository, looking for the callers of every function on the way would parse most of it. */
const MOST_FILES_SEEN_WHOLE = 500;

/** A file that may offer the values: by code of its own, or by passing on the names of others. */
type Offering = { unit: Unit; gives: boolean };

/** The last search from some seeds: the files that it has `met`, and those in which `near` looks for callers. */
type Reached = { met: Set<string>; seen: ReadonlySet<string>; near?: Flow; flow?: Flow };

/**
 * The files that a domain's values reach: those that import the package, and then the neighbours of each that has one.
 * `near` tells cheaply whether an expression is such a value, and `flow` tells what else it may be.
 */
export function packageReach(
  program: Program,
  domainOf: (flow: Flow) => Domain,
  seeds: Source[],
): { units: Unit[]; near: Flow; flow: Flow } {
  const files = seeds.map(({ file }) => file);
  const fresh = createFlow(program, domainOf);
  // One package is searched for several pairs of releases, which meet much the same code.
  const [last] = program.remember(`${fresh.domain.sign} met from ${files}`, (): Reached[] => [
    { met: new Set(files), seen: new Set() },
  ]) as [Reached];
  const flow = last.flow?.replacedBy(domainOf) ?? fresh;
  last.flow = flow;
  const dependentsOf = dependentsIn(program, seeds[0]?.language);
  if (program.sources.size <= MOST_FILES_SEEN_WHOLE)
    return { units: unitsReached(flow, flow, seeds, last.met, dependentsOf), near: flow, flow };
  // Only a file that has such a value can pass it. One that is met late may call an earlier one, so this is done until none is new.
  for (let near = last.near?.replacedBy(domainOf); ; near = undefined) {
    if (!near) {
      last.seen = new Set(last.met);
      near = createFlow(partOf(program, last.met), domainOf);
    }
    last.near = near;
    const units = unitsReached(near, flow, seeds, last.met, dependentsOf);
    if (units.every(({ file }) => last.seen.has(file))) return { units, near, flow };
  }
}

function dependentsIn(program: Program, language: Language | undefined): (file: string) => Source[] {
  const [dependents] = program.remember(`${language?.name} dependents`, () => {
    const byFile = new Map<string, Source[]>();
    for (const source of program.sources.values())
      for (const file of source.language === language ? program.linkedFrom(source.file) : [])
        append(byFile, file, source);
    return [byFile];
  });
  return (file) => dependents?.get(file) ?? [];
}

function unitsReached(
  flow: Flow,
  whole: Flow,
  seeds: Source[],
  met: Set<string>,
  dependentsOf: (file: string) => Source[],
): Unit[] {
  const { program } = whole;
  const queue = seeds.map(({ file }) => file);
  const queued = new Set(queue);
  const enqueue = (files: string[]): void => {
    for (const file of files) {
      if (queued.has(file)) continue;
      queued.add(file);
      met.add(file);
      queue.push(file);
    }
  };
  const units: Unit[] = [];
  const offering = new Map<string, Offering>();
  const holds = (fact: Fact | undefined): boolean => fact !== undefined && flow.evaluate(fact).some(carries);

  const holdsWithin = (fact: Fact): boolean =>
    holds(fact) ||
    flow
      .evaluate(fact)
      .some(
        (value) =>
          literalFactOf(value, "object")?.entries.some((entry) => holds(entry.value)) ||
          literalFactOf(value, "list")?.items.some(holds),
      );

  for (const [at, next] of queue.entries()) {
    const unit = program.unit(next);
    if (unit) examine(unit, at < seeds.length);
    if (at < queue.length - 1) continue;
    // Most of an application imports something from a barrel, so there only the names that lead to the values count.
    for (const [file, { gives }] of offering) {
      const names = gives ? [] : [...namesOffered(program, offering, file, new Set())];
      const isWhole = names.includes(ANY_NAME) || names.includes("default");
      const mayTake = (other: Source): boolean =>
        isWhole || program.holds(other, PASSES_ALL) || names.some((name) => program.holds(other, name));
      if (names.length > 0)
        enqueue(
          dependentsOf(file)
            .filter(mayTake)
            .map((other) => other.file),
        );
    }
  }
  return units;

  function examine(unit: Unit, isSeed: boolean): void {
    // A file that has a value may give it inside anything, such as an object of services.
    const gives =
      [...unit.all("import"), ...unit.all("global")].some(holds) ||
      [...unit.all("export"), ...unit.all("return"), ...unit.all("assign")].some(({ value }) =>
        holds(value),
      ) ||
      unit.all("member").some(({ object }) => holds(object));
    const passesOn = unit.all("export").some(({ value }) => value.kind === "import");
    if (gives || passesOn) offering.set(unit.file, { unit, gives });
    if (gives || isSeed) units.push(unit);
    else if (!passesOn) return;
    enqueue(unit.all("call").flatMap(takersOf));
    if (!gives) return;
    enqueue([
      ...unit.all("class").flatMap(({ bases }) => bases.flatMap(usersOfBase)),
      ...dependentsOf(unit.file).map(({ file }) => file),
      ...filesReading(whole, unit, holdsWithin),
    ]);
  }

  /** The files of a callee that is given the values, and of a function that is passed by name to be called with them. */
  function takersOf({ callee, args }: FactOf<"call">): string[] {
    const named = args.filter(isImported);
    const isGiven = args.some(holdsWithin);
    const callsBack = isGiven || (named.length > 0 && callee.kind === "member" && holdsWithin(callee.object));
    return filesDefining(whole, [...(isGiven ? [callee] : []), ...(callsBack ? named : [])]);
  }

  /** A base class may use what its subclass sets or implements, and so may any file that knows only the base. */
  function usersOfBase(base: Fact): string[] {
    return whole.evaluate(base).flatMap((value) => {
      if (value.kind !== "class") return [];
      const { file } = unitOf(value.fact);
      const naming = dependentsOf(file).filter((source) => program.holds(source, value.fact.name ?? ""));
      return [file, ...naming.map((source) => source.file)];
    });
  }
}

/** A name that comes from another file, or a member of one. To follow every argument would parse far more files. */
function isImported(fact: Fact): boolean {
  if (fact.kind === "member") return isImported(fact.object);
  const value = fact.kind === "name" ? variableOf(fact)?.assignments[0]?.value : undefined;
  return fact.kind === "import" || value?.kind === "import";
}

/** The names under which a file exports anything of a file that gives the values. */
function namesOffered(
  program: Program,
  offering: Map<string, Offering>,
  file: string,
  within: Set<string>,
): Set<string> {
  const { unit, gives } = offering.get(file) ?? {};
  if (!unit || within.has(file)) return new Set();
  const names = unit.all("export").flatMap(({ name, value }) => {
    if (value.kind !== "import") return gives ? (name ?? ANY_NAME) : [];
    const files = program.resolve(file, value.module);
    if (files.length === 0) return gives ? (name ?? ANY_NAME) : [];
    const inner = files.flatMap((each) => [
      ...namesOffered(program, offering, each, new Set([...within, file])),
    ]);
    if (name === undefined) return inner;
    const isTaken =
      value.name === undefined || value.name === "default" ? inner.length > 0 : inner.includes(value.name);
    return isTaken || inner.includes(ANY_NAME) ? name : [];
  });
  return new Set(names);
}
