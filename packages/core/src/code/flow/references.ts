import { posix } from "node:path";
import { isTestFile } from "../test-files.ts";
import { HANDS_ON, VISITS } from "./builtins.ts";
import { descendsFrom, isCompound, ownerOf } from "./classes.ts";
import { holdsData, isOpenTable, isRegistered, isUsedInMarkup } from "./escapes.ts";
import type { Fact, FactOf } from "./facts/facts.ts";
import { isAssigned, usesOfVariable, variableOf } from "./facts/scopes.ts";
import { enclosingFact, parentOf, referenceName, unitOf } from "./facts/tree.ts";
import type { Unit } from "./facts/unit.ts";
import type { Source } from "./program.ts";
import { isSelf } from "./uses/trail.ts";
import { cutShort, type Flow, literalFactOf, UNKNOWN, type Value } from "./values.ts";

type Subject = FactOf<"function" | "class">;

/** A name in more files than this belongs to many things, and counts only in the files that can mean this one. */
const COMMON_NAME_FILES = 12;
/** The files that are parsed for one function's callers. Those in the rest are stated to be unknown. */
const MAX_FILES = 40;
/** Aliases of aliases: enough for an import, a re-export and a table of handlers. */
const MAX_REFERENCES = 400;

/** One search for references: the names that it has looked for, and the limits that it hit. */
type Progress = { searched: Set<string>; missed: Value[] };

/** The expressions that stand for a function or class: itself, and its uses under every name that it gets. */
export function referencesTo(flow: Flow, subject: Subject): Fact[] {
  return references(flow, subject).flatMap((value) => (value.kind === "literal" ? value.fact : []));
}

/** A value for each limit that kept `referencesTo` from finding them all, and for each way out of its sight. */
export function missedReferences(flow: Flow, subject: Subject): Value[] {
  return references(flow, subject).filter(({ kind }) => kind === "unknown");
}

function references(flow: Flow, subject: Subject): Value[] {
  const found = flow.once(subject.kind === "class" ? subject.members : subject.parameters, () => {
    const facts = new Set<Fact>([subject, ...(subject.kind === "class" ? selfCallsIn(subject) : [])]);
    const progress: Progress = { searched: new Set(), missed: [] };
    if (subject.kind === "function" && (isRegistered(flow, subject) || isOnPrototype(subject)))
      progress.missed.push(UNKNOWN);
    for (const fact of facts) {
      if (facts.size > MAX_REFERENCES) {
        progress.missed.push(cutShort(`a function on the way is used in more than ${MAX_REFERENCES} places`));
        break;
      }
      for (const next of nextReferences(flow, subject, fact, progress)) facts.add(next);
    }
    // One list, as the engine would cut a long answer short.
    const literals = [...facts].map((fact): Value => ({ kind: "literal", fact, frame: undefined }));
    return [{ kind: "many", of: [...literals, ...progress.missed] }];
  });
  return found.flatMap((value) => (value.kind === "many" ? value.of : value));
}

function isOnPrototype(fn: Fact): boolean {
  const owner = parentOf(fn);
  return owner?.kind === "class" && owner.isLoose === true;
}

/** Where a class makes an instance without its name: `cls(…)`, `new this(…)`, `new static(…)`. */
function selfCallsIn(owner: FactOf<"class">): Fact[] {
  return unitOf(owner)
    .all("call")
    .map(({ callee }) => callee)
    .filter((callee) => isSelf(callee) && !(callee.kind === "self" && callee.base))
    .filter((callee) => enclosingFact(callee, "class") === owner);
}

function nextReferences(flow: Flow, subject: Subject, fact: Fact, { searched, missed }: Progress): Fact[] {
  const parent = parentOf(fact);
  const unit = unitOf(fact);
  const named = (name: string | undefined): Fact[] => {
    if (name === undefined || searched.has(`${unit.file} ${name}`)) return [];
    searched.add(`${unit.file} ${name}`);
    const sources = candidates(flow, subject, unit, name);
    if (sources.length > MAX_FILES)
      missed.push(cutShort(`\`${name}\` is used in more than ${MAX_FILES} files`));
    const units = sources.slice(0, MAX_FILES).flatMap(({ file }) => flow.program.unit(file) ?? []);
    if (subject.kind === "function" && units.some((each) => passesByName(each, name))) missed.push(UNKNOWN);
    const isExported =
      unit.reader.exports === "explicit" && parent?.kind !== "class" && parent?.kind !== "object";
    if (isExported && unit.references(name).some(isRoundabout)) missed.push(UNKNOWN);
    return units
      .flatMap((each) => each.references(name))
      .filter((each) => !isAssigned(each) && mayBe(flow, each, subject));
  };
  if (fact === subject && subject.kind === "function" && subject.owner) return named(subject.name);
  if (fact === subject && subject.kind === "class" && subject.qualified) return named(subject.name);
  switch (parent?.kind) {
    case "assign": {
      const { target } = parent;
      if (parent.value !== fact) return [];
      const variable = target.kind === "name" ? variableOf(target) : undefined;
      const isTabled =
        subject.kind === "function" &&
        (target.kind === "element" || (target.kind === "member" && isOpenTable(flow, target.object)));
      if (isTabled) missed.push(UNKNOWN);
      if (!variable) return named(referenceName(target));
      if (subject.kind === "function" && isUsedInMarkup(unit, variable.name)) missed.push(UNKNOWN);
      const isShared = variable.scope === unit.root && unit.reader.exports !== "explicit" && fact === subject;
      return [...usesOfVariable(variable), ...(isShared ? named(variable.name) : [])];
    }
    case "export":
      return parent.name === undefined || parent.name === "default"
        ? wholeImports(flow, unit)
        : named(parent.name);
    case "class":
      return named(parent.members.find((member) => member.value === fact)?.name);
    case "object": {
      const name = parent.entries.find((entry) => entry.value === fact)?.name;
      const isNamed = name !== undefined && /^\w+$/.test(name);
      if (subject.kind === "function" && (!isNamed || isOpenTable(flow, parent))) missed.push(UNKNOWN);
      return isNamed ? named(name) : [];
    }
    case "member":
      return /^(call|apply|bind|new)$/.test(parent.name) ? [parent] : [];
    case "call": {
      const isBound = parent.callee === fact && referenceName(fact) === "bind";
      const isWrapped =
        parent.callee !== fact &&
        fact.kind === "function" &&
        parentOf(parent)?.kind === "assign" &&
        !callsAtOnce(flow, parent);
      return isBound || isWrapped ? [parent] : [];
    }
    case "cast":
    case "or":
    case "branch":
      return [parent];
    case "list":
    case "return":
      if (subject.kind === "function" && fact !== subject && !unit.reader.implicitCalls) missed.push(UNKNOWN);
      return [];
    case "function":
      if (parent.parameters.some(({ initial }) => initial === fact)) missed.push(UNKNOWN);
      return [];
    default:
      return [];
  }
}

/** A file that calls its own export through `exports`, or from a merged namespace, may do so in ways that are not seen. */
function isRoundabout(fact: Fact): boolean {
  if (isAssigned(fact) || parentOf(fact)?.kind !== "call") return false;
  return fact.kind === "name"
    ? !variableOf(fact)
    : fact.kind === "member" && referenceName(fact.object) === "exports";
}

/** `items.map(fn)` and `pMap(items, fn)` give the function's results, and no wrapper of it. */
function callsAtOnce(flow: Flow, { callee, args: [first] }: FactOf<"call">): boolean {
  const name = referenceName(callee) ?? "";
  if (VISITS.has(name) || HANDS_ON.has(name) || /^(array_(map|filter)|sortBy)$/.test(name)) return true;
  return !!first && holdsData(flow, flow.evaluate(first));
}

/** Ruby and PHP hand a function to others as a string: `method(:total)`, `array_map('total', $rows)`. */
function passesByName(unit: Unit, name: string): boolean {
  if (!/^(ruby|php)$/.test(unit.language.name)) return false;
  return unit.all("string").some((fact) => {
    const holder = fact.value === name ? parentOf(fact) : undefined;
    const call = holder?.kind === "list" ? parentOf(holder) : holder;
    if (call?.kind !== "call") return false;
    const isMapped = holder?.kind === "list" || unit.language.name === "php";
    return isMapped
      ? !referenceName(call.callee)?.endsWith("_exists")
      : referenceName(call.callee) === "method";
  });
}

function searchable(from: Unit, sources: Source[]): Source[] {
  // What a test passes says nothing about the values in production.
  return sources.filter(({ file }) => file === from.file || !isTestFile(file));
}

export function moduleName(file: string): string {
  const { name, dir } = posix.parse(file);
  return /^(index|__init__|mod)$/.test(name) ? posix.basename(dir) : name;
}

/** The files that may use the subject under this name, the likeliest to pass it the domain's values first. */
function candidates(flow: Flow, subject: Subject, from: Unit, name: string): Source[] {
  const { program, domain } = flow;
  // A Ruby job is started by its class's name, with `perform_later` or the like.
  const job = name === "perform" && from.language.name === "ruby" ? ownerOf(flow, subject)?.name : undefined;
  const sources = program.remember(`${from.file} sees ${name} ${job}`, () =>
    searchable(from, program.holding(job ?? name, from.language)),
  );
  if (sources.length <= COMMON_NAME_FILES) return sources;
  const owner = ownerOf(flow, subject)?.name ?? "";
  return program.remember(`${from.file} ${owner} shares ${name} ${domain.sign}`, () =>
    narrowed(flow, sources, from, name, owner),
  );
}

function narrowed(
  { program, domain }: Flow,
  sources: Source[],
  from: Unit,
  name: string,
  owner: string,
): Source[] {
  const [isOwnName, module] = [isCompound(name), moduleName(from.file)];
  const owners = new Set(isOwnName || owner === "" ? [] : program.holding(owner, from.language));
  const mayMeanIt = (source: Source): boolean =>
    isOwnName || owners.has(source) || program.linkedFrom(source.file).has(from.file);
  const others = sources.filter(({ file }) => file !== from.file);
  const telling = new Set(others.filter((source) => program.holds(source, domain.sign)));
  const isNear = (source: Source): boolean =>
    telling.size <= COMMON_NAME_FILES || program.holds(source, module) || mayMeanIt(source);
  return [
    ...sources.filter(({ file }) => file === from.file),
    ...[...telling].filter(isNear),
    ...others.filter((source) => !telling.has(source) && mayMeanIt(source)),
  ];
}

function wholeImports(flow: Flow, unit: Unit): Fact[] {
  return searchable(unit, flow.program.holding(moduleName(unit.file), unit.language))
    .filter(({ file }) => flow.program.linkedFrom(file).has(unit.file))
    .flatMap(({ file }) => flow.program.unit(file)?.all("import") ?? [])
    .filter(({ name }) => name === undefined || name === "default")
    .filter((each) => flow.program.resolve(unitOf(each).file, each.module).includes(unit.file));
}

function mayBe(flow: Flow, fact: Fact, subject: Subject): boolean {
  const isIt = (value: Value): boolean =>
    (value.kind === "literal" || value.kind === "class") && value.fact === subject;
  const values = flow.evaluate(fact);
  if (values.some(isIt)) return true;
  const owner = subject.kind === "function" ? ownerOf(flow, subject) : undefined;
  if (!owner || fact.kind !== "member") return false;
  // A call through an interface, a base class or an untraced receiver may end in this method.
  return flow.evaluate(fact.object).some((holder) => {
    if (holder.kind === "class") return holder.open === true && descendsFrom(flow, owner, holder.fact);
    if (holder.kind === "declared") return owner.bases.some((base) => referenceName(base) === holder.name);
    return (
      holder.kind === "unknown" &&
      isCompound(fact.name) &&
      !values.some((each) => literalFactOf(each, "function"))
    );
  });
}
