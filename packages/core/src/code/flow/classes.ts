import escapeRegExp from "escape-string-regexp";
import { groupBy, memoizedWeakly } from "../../run/collections.ts";
import { holdsData, setFromOutside } from "./escapes.ts";
import { factsNamed } from "./exports.ts";
import { isAddition } from "./facts/additions.ts";
import type { Fact, FactOf, TypeFact } from "./facts/facts.ts";
import { variableOf } from "./facts/scopes.ts";
import { enclosingFact, parentOf, unitOf } from "./facts/tree.ts";
import type { Unit } from "./facts/unit.ts";
import { holdsWord } from "./program.ts";
import { typeValues, withType } from "./types.ts";
import {
  carries,
  cutShort,
  type Flow,
  type Frame,
  isTracked,
  literalFactOf,
  UNKNOWN,
  type Value,
  type ValueOf,
} from "./values.ts";

type Class = FactOf<"class">;
type Member = { value?: Fact | undefined; type?: TypeFact | undefined };

/** A member name that more files than this define is too common to say which one is meant. */
const MAX_NAMESAKES = 6;
/** Each read of a field gets every assignment's value, so the work grows with the square of them. */
const MAX_ASSIGNMENTS = 100;
const TOO_MANY = cutShort(`a field on the way is assigned in more than ${MAX_ASSIGNMENTS} places`);

export function selfValues(flow: Flow, at: Fact, frame: Frame | undefined): Value[] {
  const owner = ownerOf(flow, at);
  if (!owner) {
    const object = objectAround(at);
    return [...(object ? flow.evaluate(object) : [UNKNOWN]), ...addedByMethods(flow, object, unitOf(at))];
  }
  if (at.kind === "self" && at.base) return basesOf(flow, owner);
  for (let each = frame; each; each = each.outer) if (each.self) return [each.self];
  return [{ kind: "class", fact: owner, open: true }];
}

/** The literal that `this` is, outside a class: the nearest with a method around this place. */
function objectAround(fact: Fact): Fact | undefined {
  for (let fn = enclosingFact(fact, "function"); fn; fn = enclosingFact(fn, "function")) {
    if (parentOf(fn)?.kind === "object" && !/^[^{]*=>/.test(unitOf(fn).text.slice(fn.start, fn.start + 80)))
      return parentOf(fn);
  }
  return undefined;
}

const addedByObject = memoizedWeakly(({ addedToSelf }: Unit) => groupBy(addedToSelf, objectAround));

/** What is assigned to `this` in a literal's methods; with no literal, in the file's plain functions. */
export function addedByMethods(flow: Flow, object: Fact | undefined, unit: Unit): Value[] {
  return (addedByObject(unit).get(object) ?? [])
    .filter((each) => !ownerOf(flow, each))
    .map((fact) => ({ kind: "literal", fact, frame: undefined }));
}

/** The class of the method that a fact stands in, or is. */
export function ownerOf(flow: Flow, fact: Fact): Class | undefined {
  for (let at: Fact | undefined = fact; at; at = parentOf(at)) {
    if (at.kind === "class" && at !== fact) return at;
    if (at.kind !== "function" || !at.owner) continue;
    const { owner } = at;
    return packageUnits(flow, unitOf(at), owner)
      .flatMap((unit) => unit.all("class"))
      .find((each) => each.name === owner);
  }
  return undefined;
}

function packageUnits(flow: Flow, unit: Unit, word: string): Unit[] {
  const files = flow.program.siblings(unit.file).filter(({ text }) => holdsWord(text, word));
  return files.flatMap(({ file }) => flow.program.unit(file) ?? []);
}

function basesOf(flow: Flow, fact: Class): Value[] {
  return partsOf(flow, fact)
    .flatMap((part) => part.bases)
    .flatMap((base) => flow.evaluate(base))
    .flatMap((value) => (value.kind === "alias" ? typeValues(flow, value.type, value.name) : [value]));
}

/** Ruby's classes can be opened again in other files. */
function partsOf(flow: Flow, fact: Class): Class[] {
  const unit = unitOf(fact);
  if (!fact.qualified || unit.language.name !== "ruby") return [fact];
  const others = factsNamed(flow, unit, fact.qualified).filter((each) => each.kind === "class");
  return [...new Set([fact, ...others])];
}

/** Declared in the class's body, or assigned to `self` in one of its methods. */
function ownMembers(flow: Flow, fact: Class, name: string): Member[] {
  return flow.program.remember(`${unitOf(fact).file}:${fact.start}-${fact.end} declares ${name}`, () =>
    partsOf(flow, fact).flatMap((part) => declaredIn(flow, part, name)),
  );
}

const addedByName = memoizedWeakly(({ addedToSelf }: Unit) =>
  groupBy(
    addedToSelf.flatMap((added) => (added.kind === "object" ? added.entries : [])),
    ({ name }) => name,
  ),
);

function declaredIn(flow: Flow, part: Class, name: string): Member[] {
  const unit = unitOf(part);
  const isSpread = unit.reader.exports === "folder";
  return [
    ...part.members.filter((member) => member.name === name),
    ...(isSpread ? packageUnits(flow, unit, name) : [unit]).flatMap((each): Member[] => [
      ...(part.name ? each.methodsOf(part.name) : [])
        .filter((fn) => fn.name === name)
        .map((value) => ({ value })),
      ...assignmentsToSelf(each, name).filter((assignment) => ownerOf(flow, assignment) === part),
      ...(addedByName(each).get(name) ?? []).filter(
        ({ value }) => isAddition(value) && ownerOf(flow, value) === part,
      ),
    ]),
  ];
}

function assignmentsToSelf(unit: Unit, name: string): FactOf<"assign">[] {
  return unit.references(name).flatMap((target) => {
    const assignment = parentOf(target);
    if (assignment?.kind !== "assign" || assignment.target !== target) return [];
    if (target.kind === "name")
      return unit.language.name === "java" && !assignment.declares ? assignment : [];
    if (target.kind !== "member") return [];
    const { object } = target;
    if (object.kind !== "name") return object.kind === "self" ? assignment : [];
    const variable = variableOf(object);
    const isOwn = variable?.isReceiver || variable?.assignments[0]?.value?.kind === "self";
    return isOwn || object.name === enclosingFact(target, "class")?.name ? assignment : [];
  });
}

function valuesOfMembers(flow: Flow, members: Member[]): Value[] {
  const traced = (): Value[] => [
    ...members.slice(0, MAX_ASSIGNMENTS).flatMap(({ value }) => (value ? flow.evaluate(value) : [])),
    ...(members.length > MAX_ASSIGNMENTS ? [TOO_MANY] : []),
  ];
  return withType(flow, traced, members.find((member) => member.type)?.type);
}

function inherited(flow: Flow, fact: Class, name: string): Value[] | undefined {
  const members = ownMembers(flow, fact, name);
  let own = members.length > 0 ? valuesOfMembers(flow, members) : undefined;
  if (own && holdsData(flow, own))
    own = valuesOfMembers(flow, [...members, ...setFromOutside(flow, fact, name)]);
  if (own && !name.startsWith("@")) return own;
  const fromBases = flow.guard(fact, () =>
    basesOf(flow, fact).flatMap((base) => {
      if (base.kind === "class") return inherited(flow, base.fact, name) ?? [];
      if (!isTracked(base)) return [];
      return flow.domain
        .instances(base, fact)
        .filter(isTracked)
        .flatMap((each) => flow.domain.member(each, name, undefined));
    }),
  );
  return own || fromBases.length > 0 ? [...(own ?? []), ...fromBases] : undefined;
}

/** The domain's objects that a class extends or embeds, where it has no member of this name itself. */
export function trackedBases(flow: Flow, fact: Class, name: string): Value[] {
  if (ownMembers(flow, fact, name).length > 0) return [];
  return flow.guard(fact, () =>
    basesOf(flow, fact).flatMap((base) => {
      if (base.kind === "class") return trackedBases(flow, base.fact, name);
      return isTracked(base) ? flow.domain.instances(base, fact) : [];
    }),
  );
}

/** Nothing, if neither the class, its bases nor (for an open one) its subclasses have it. */
export function classMember(flow: Flow, holder: ValueOf<"class">, name: string): Value[] | undefined {
  let values = inherited(flow, holder.fact, name);
  if (holder.open && (values ?? []).every((value) => literalFactOf(value, "null"))) {
    const below = subclassesOf(flow, holder.fact, name).flatMap((each) => ownMembers(flow, each, name));
    if (below.length > 0) values = valuesOfMembers(flow, below);
  }
  const bound = values?.map((value) =>
    value.kind === "literal" && value.fact.kind === "function" ? { ...value, self: holder } : value,
  );
  return bound && isLoose(flow, holder.fact) ? [...bound, { kind: "unknown", path: [name] }] : bound;
}

function isLoose(flow: Flow, fact: Class): boolean {
  if (fact.isLoose || unitOf(fact).language.name !== "typescript") return fact.isLoose === true;
  return basesOf(flow, fact).some((base) => base.kind === "class" && base.fact.isLoose);
}

/** The methods that stand in for this one in subclasses. */
export function overridesOf(flow: Flow, fn: FactOf<"function">): Value[] {
  const owner = parentOf(fn);
  const { name } = fn;
  if (owner?.kind !== "class" || !name || fn.role === "constructor") return [];
  const members = subclassesOf(flow, owner, name).flatMap((each) => ownMembers(flow, each, name));
  return valuesOfMembers(flow, members);
}

/** Those in files that hold `word`. */
export function subclassesOf(flow: Flow, base: Class, word: string): Class[] {
  const { language } = unitOf(base);
  const { name } = base;
  if (!name) return [];
  return flow.program
    .remember(`${language.name} extends ${name}`, () => {
      const extending = new RegExp(
        `\\b(?:class|include|use)\\b[^{;]{0,200}?[\\s(,:.\\\\]${escapeRegExp(name)}\\b`,
      );
      return flow.program.matching(extending, name, language);
    })
    .filter(({ text }) => text.includes(word))
    .flatMap(({ file }) => flow.program.unit(file)?.all("class") ?? [])
    .filter((each) => each !== base && descendsFrom(flow, each, base));
}

export function descendsFrom(flow: Flow, fact: Class, base: Class): boolean {
  if (fact === base || (fact.qualified !== undefined && fact.qualified === base.qualified)) return true;
  const bases = (): Value[] =>
    basesOf(flow, fact).filter((each) => each.kind === "class" && descendsFrom(flow, each.fact, base));
  return flow.guard(fact.bases, bases).length > 0;
}

/** A name of one word (`create`, `status`) belongs to too many things to tell which is meant. */
export function isCompound(name: string): boolean {
  return /[a-z0-9](_[a-z]|[A-Z])/.test(name);
}

/** For a receiver that cannot be traced: the members of this name in the repository's classes. */
export function membersNamed(flow: Flow, name: string, from: Unit, isTelling: boolean): Value[] {
  if (!(isTelling || isCompound(name)) || !/^\w+$/.test(name)) return [];
  const classes = flow.program.remember(`${from.language.name} has member ${name}`, () => {
    // The name comes first, so that the search can skip to it.
    const afterKeyword = `(?<=\\b(?:def|function|func \\([^)]*\\)|async)\\s+(?:self\\.)?${name})\\b`;
    const asMethod = `(?<=^\\s+(?:\\w+ )*${name})\\([^)]*\\)[^;\\n]*\\{`;
    const definition = new RegExp(`${name}(?:${afterKeyword}|${asMethod})`, "m");
    const sources = flow.program.matching(definition, name, from.language);
    if (sources.length > MAX_NAMESAKES) return [];
    const units = sources
      .filter(({ text }) => isTelling || flow.domain.isTelling(text))
      .flatMap(({ file }) => flow.program.unit(file) ?? []);
    return units
      .filter((unit) => !unit.isTest)
      .flatMap((unit) => unit.all("class"))
      .filter((fact) => ownMembers(flow, fact, name).length > 0);
  });
  return guessedMembers(flow, classes, name);
}

/** Of the members that a value has if it is of one of these classes, those that may lead to the domain's values. */
export function guessedMembers(flow: Flow, classes: Class[], name: string): Value[] {
  return classes
    .flatMap((fact) => classMember(flow, { kind: "class", fact }, name) ?? [])
    .filter((value) => carries(value) || literalFactOf(value, "function"));
}
