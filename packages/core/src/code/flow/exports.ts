import { posix } from "node:path";
import escapeRegExp from "escape-string-regexp";
import type { Fact, FactOf } from "./facts/facts.ts";
import { unitOf } from "./facts/tree.ts";
import type { Unit } from "./facts/unit.ts";
import { memberValues } from "./members.ts";
import { holdsWord } from "./program.ts";
import { type Flow, UNKNOWN, type Value, type ValueOf } from "./values.ts";
import { variableValues } from "./variables.ts";

const PASSES_ON = /export\s+(type\s+)?\*|module\.exports/;

export function importValues(flow: Flow, fact: FactOf<"import">): Value[] {
  const module = moduleValue(flow, unitOf(fact), fact.module);
  if (module.kind !== "module") {
    const isWhole = fact.name === undefined || fact.name === "default";
    return isWhole ? [module] : memberValues(flow, [module], fact.name ?? "", undefined);
  }
  // CommonJS's `module.exports = x` is what both `require` and a default import give.
  const whole = (): Value[] =>
    module.units.flatMap((unit) => passedOn(flow, unit)).filter(({ kind }) => kind !== "module");
  if (fact.name === undefined) return [module, ...whole()];
  const found = moduleMember(flow, module, fact.name);
  return found ?? (fact.name === "default" ? [module, ...whole()] : [{ kind: "unknown", path: [fact.name] }]);
}

function moduleValue(flow: Flow, from: Unit, specifier: string): Value {
  if (specifier === "") return { kind: "module", specifier, from, files: [from.file], units: [from] };
  const files = flow.program.resolve(from.file, specifier).filter((file) => file !== from.file);
  const known = flow.domain.outside(specifier, from);
  // A file named after an SDK (`lib/shop.py`) does not hide it.
  if (known) return known;
  const isRelative = /^[.~#$]|^@\//.test(specifier);
  if (files.length === 0 && !(isRelative && from.language.name === "python")) {
    return isRelative ? { kind: "unknown", path: [specifier] } : { kind: "outside", path: ["", specifier] };
  }
  const isFolder = from.reader.exports === "folder";
  const module = { kind: "module" as const, specifier, from, files, units: [] };
  return isFolder ? module : { ...module, units: files.flatMap((file) => flow.program.unit(file) ?? []) };
}

export function moduleMember(flow: Flow, module: ValueOf<"module">, name: string): Value[] | undefined {
  const { from, specifier } = module;
  if (from.reader.exports === "folder") return definedIn(flow, module.files, name);
  for (const unit of module.units) {
    const found = exported(flow, unit, name);
    if (found) return found;
  }
  if (from.reader.exports === "explicit") return undefined;
  const inner = moduleValue(flow, from, specifier.endsWith(".") ? specifier + name : `${specifier}.${name}`);
  return inner.kind === "module" && inner.files.length > 0 ? [inner] : undefined;
}

function exported(flow: Flow, unit: Unit, name: string): Value[] | undefined {
  if (unit.reader.exports !== "explicit") return topLevel(flow, unit, name) ?? starImported(flow, unit, name);
  const named = unit.all("export").filter((each) => each.name === name);
  if (named.length > 0) return named.flatMap((each) => flow.evaluate(each.value));
  if (name === "default") return undefined;
  const stars = flow.program.remember(`${unit.file} may pass on ${name}`, () =>
    unit
      .all("export")
      .filter((each) => each.name === undefined)
      .filter(({ value }) => value.kind !== "import" || mayExport(flow, unit, value.module, name)),
  );
  const values = flow.guard(unit, () =>
    stars.flatMap(({ value }) => {
      return flow.evaluate(value).flatMap((each) => {
        if (each.kind === "module") return moduleMember(flow, each, name) ?? [];
        return each.kind === "outside" ? [] : memberValues(flow, [each], name, undefined);
      });
    }),
  );
  return values.length > 0 ? values : undefined;
}

/** Spares parsing every file behind a barrel. */
function mayExport(flow: Flow, from: Unit, specifier: string, name: string): boolean {
  const { program } = flow;
  const files = program.resolve(from.file, specifier);
  const mayHave = (file: string): boolean => {
    const source = program.sources.get(file);
    return source !== undefined && (program.holds(source, name) || program.holds(source, PASSES_ON));
  };
  return files.length === 0 || files.some(mayHave);
}

function passedOn(flow: Flow, unit: Unit): Value[] {
  const whole = unit.all("export").filter(({ name, value }) => name === undefined && !isStar(value));
  return whole.flatMap(({ value }) => flow.evaluate(value));
}

function isStar(value: Fact): boolean {
  return value.kind === "import" && !unitOf(value).text.startsWith("require", value.start);
}

function topLevel(flow: Flow, unit: Unit, name: string): Value[] | undefined {
  const variable = unit.scopes.get(unit.root)?.get(name);
  return variable && variableValues(flow, variable);
}

function starImported(flow: Flow, unit: Unit, name: string): Value[] | undefined {
  const values = flow.guard(unit, () =>
    unit.all("import-all").flatMap(({ module: specifier }) => {
      const module = moduleValue(flow, unit, specifier);
      if (module.kind === "module") return moduleMember(flow, module, name) ?? [];
      return module.kind === "tracked" && /^[A-Z]/.test(name)
        ? flow.domain.member(module, name, undefined)
        : [];
    }),
  );
  return values.length > 0 ? values : undefined;
}

function definedIn(flow: Flow, files: readonly string[], name: string): Value[] | undefined {
  for (const file of files) {
    const unit = holdsWord(flow.program.sources.get(file)?.text ?? "", name) && flow.program.unit(file);
    const found = unit && topLevel(flow, unit, name);
    if (found) return found;
  }
  return undefined;
}

/** A name that a file neither declares nor imports by name. */
export function sharedValues(flow: Flow, unit: Unit, name: string): Value[] | undefined {
  if (unit.reader.exports === "folder") {
    const found = definedIn(
      flow,
      flow.program.siblings(unit.file).map(({ file }) => file),
      name,
    );
    if (found) return found;
  }
  return starImported(flow, unit, name);
}

export function globalValues(flow: Flow, fact: FactOf<"global">): Value[] {
  const unit = unitOf(fact);
  const last = fact.candidates.at(-1) ?? "";
  for (const candidate of fact.candidates) {
    const known = flow.domain.outside(candidate, unit);
    if (known && candidate === last && !candidate.includes(".")) return [known];
    const values = factsNamed(flow, unit, candidate).flatMap((each) => flow.evaluate(each));
    if (values.length > 0) return values;
    if (known && (candidate === last || unit.language.name !== "ruby")) return [known];
  }
  return last === "" ? [UNKNOWN] : [{ kind: "outside", path: ["", ...last.split(".")] }];
}

/** The classes with this dotted name, and the values assigned to it. */
export function factsNamed(flow: Flow, from: Unit, qualified: string): Fact[] {
  return flow.program.remember(`${from.language.name} defines ${qualified}`, () => {
    const [name = "", owner] = qualified.split(".").reverse();
    const word = escapeRegExp(name);
    const definition = new RegExp(
      `\\b(?:class|module|interface|trait|enum|record|function|const)\\s+(?:[\\w:]*::)?${word}\\b|${word}\\s*(?:\\|\\|)?=[^=~>]|define\\(.${word}`,
    );
    return flow.program
      .matching(definition, name, from.language)
      .filter(({ file, text }) => !owner || text.includes(owner) || posix.dirname(file).includes(owner))
      .flatMap(({ file }) => {
        const unit = flow.program.unit(file);
        const classes = unit?.all("class") ?? [];
        const constants = classes
          .filter((each) => `${each.qualified}.${name}` === qualified)
          .flatMap((each) => each.members);
        return [
          ...classes.filter((each) => each.qualified === qualified),
          ...constants.flatMap(
            (each) => (each.name === name && each.value?.kind !== "class" && each.value) || [],
          ),
          ...(unit?.all("assign") ?? []).filter(
            ({ target }) => target.kind === "global" && target.candidates[0] === qualified,
          ),
        ];
      });
  });
}
