import escapeRegExp from "escape-string-regexp";
import type { Releases } from "../../api/package/pair.ts";
import { instancePair } from "../../api/package/steps.ts";
import type { ExportTable } from "../../api/package/table.ts";
import type { Fact } from "../../code/flow/facts/facts.ts";
import { parentOf } from "../../code/flow/facts/tree.ts";
import type { Unit } from "../../code/flow/facts/unit.ts";
import { holdersOf } from "../../code/flow/members.ts";
import type { Program, Source } from "../../code/flow/program.ts";
import { type Domain, type Flow, isTracked } from "../../code/flow/values.ts";
import { type Node, withTree } from "../../code/parser.ts";
import { calleesOf, usesInCall, usesInValue } from "./calls.ts";
import { heldAmong, lacksDict, packageDomain } from "./domain.ts";
import { factFinder, keyedUses } from "./keyed.ts";
import { withLostClients } from "./lost-clients.ts";
import { usesOfImport, usesOfMember, usesOfSettings, usesOfSpy, usesOfTypeKey } from "./names.ts";
import { packageReach } from "./reach.ts";
import { untracedUses } from "./untraced.ts";
import { noRule, type PackageSearch, type PackageUse } from "./use.ts";

/** Text that an import of the package has. */
export function importPattern(tables: ExportTable[]): RegExp {
  const [first] = tables;
  if (first?.ecosystem !== "pypi") return new RegExp(`["'\`]${escapeRegExp(first?.name ?? "")}["'\`/]`);
  const tops = new Set(
    tables.flatMap(({ modules }) => Object.keys(modules).filter((each) => !each.includes("."))),
  );
  return new RegExp(`\\b(?:import|from)\\s[\\w, ]*?\\b(?:${[...tops].join("|")})\\b`);
}

const placeOf = ({ unit, at }: PackageUse): string => `${unit.file} ${at.start}`;

/** Every place where the code that `runsAgainst` the older release meets a difference of the newer. */
export async function findUses(
  program: Program,
  releases: Releases,
  runsAgainst: (file: string) => boolean,
): Promise<PackageUse[]> {
  const { before, after } = releases;
  const imports = importPattern([before, after]);
  const isOwn = ({ language, file }: Source): boolean =>
    language.ecosystem === after.ecosystem && runsAgainst(file);
  const seeds = program.matching(imports).filter(isOwn);
  const known = { ...releases, isOneRelease: before === after };
  const domainOf = (self: Flow): Domain =>
    packageDomain(self, known, ({ file }) => runsAgainst(file), imports);
  const { units, near, flow } = packageReach(program, domainOf, seeds);
  const search = { ...known, flow };
  const uses: PackageUse[] = [];
  for (const unit of units) uses.push(...(await usesIn(search, near, unit)));
  if (seeds[0] && !known.isOneRelease) {
    const addNew = (guessed: PackageUse[]): void => {
      const places = new Set(uses.map(placeOf));
      uses.push(...guessed.filter((use) => use.doubt && !places.has(placeOf(use))));
    };
    const lost = withLostClients(search, domainOf, isOwn);
    for (const unit of lost.units) addNew(await usesIn({ ...known, flow: lost.flow }, lost.flow, unit));
    addNew(untracedUses(search, seeds[0].language, runsAgainst));
  }
  const distinct = new Map(uses.map((use) => [`${placeOf(use)} ${use.breach.kind} ${use.breach.says}`, use]));
  return withSafeCopies(search, units, withBorrowedRenames([...distinct.values()]));
}

async function usesIn(search: PackageSearch, near: Flow, unit: Unit): Promise<PackageUse[]> {
  const { ecosystem } = search.after;
  const source = search.flow.program.sources.get(unit.file);
  const uses = [
    ...unit.all("import").flatMap((fact) => usesOfImport(search, fact)),
    ...unit
      .all("member")
      .filter(({ object, name }) => holdersOf(near, near.evaluate(object), name).some(isTracked))
      .flatMap((fact) => usesOfMember(search, fact)),
    ...unit
      .all("call")
      .flatMap((call) => [
        ...(calleesOf(near, call).some(isTracked) ? usesInCall(search, call) : []),
        ...usesOfSpy(search, call),
      ]),
    ...unit.all("object").flatMap((literal) => {
      const named = literal.type?.kind === "named" ? heldAmong(search.flow.evaluate(literal.type.name)) : [];
      return named.flatMap(({ pair }) => usesInValue(search, literal, instancePair(search, pair), 0));
    }),
  ];
  uses.push(...usesOfSettings(search, uses));
  if (!source || (ecosystem === "npm" && !/\w\[["']/.test(unit.text))) return uses;
  return withTree(source.grammar, unit.code, (root) => {
    if (ecosystem === "npm")
      return [
        ...uses,
        ...root
          .descendantsOfType("lookup_type")
          .flatMap((node) => usesOfTypeKey(search, node, factFinder(unit))),
      ];
    const keyed = keyedUses(search, unit, root);
    return [...uses, ...keyed].filter(
      ({ at }) => ecosystem !== "pypi" || !isGuarded(root.descendantForIndex(at.start)),
    );
  });
}

/** An import that has a second one to fall back on copes with either release. */
function isGuarded(node: Node | null): boolean {
  let statement = node;
  while (statement && !statement.type.endsWith("_statement")) statement = statement.parent;
  const holder = statement?.parent?.parent;
  const attempt = holder?.type === "except_clause" ? holder.parent : holder;
  if (!statement?.type.startsWith("import") || attempt?.type !== "try_statement") return false;
  return attempt.namedChildren.some(
    (clause) =>
      clause.type === "except_clause" &&
      clause.descendantsOfType(["import_statement", "import_from_statement"]).length > 0,
  );
}

/** A type that lists a client's methods has no notes of its own, and its keys follow the methods. */
function withBorrowedRenames(uses: PackageUse[]): PackageUse[] {
  const tailOf = ({ breach }: PackageUse): string => breach.subject.split(".").slice(-2).join(".");
  return uses.map((use) => {
    if (use.kind !== "subscript" || use.breach.kind !== "export-removed") return use;
    const twin = uses.find(
      (each) =>
        tailOf(each) === tailOf(use) && each.mend.rule === "path" && each.breach.replacement?.up === 0,
    );
    return twin?.mend.rule === "path"
      ? { ...use, breach: twin.breach, mend: { rule: "path", pair: twin.mend.pair } }
      : use;
  });
}

/** `to_dict()` makes plain dicts all the way down, so it is no answer where a copy's fields are read by name. */
function withSafeCopies(search: PackageSearch, units: Unit[], uses: PackageUse[]): PackageUse[] {
  const converts = ({ mend }: PackageUse): boolean => mend.rule === "keyed" && mend.to === "to_dict";
  const isReadByName = (fact: Fact): boolean =>
    fact.kind === "member" &&
    fact.form === "read" &&
    parentOf(fact)?.kind !== "call" &&
    heldAmong(search.flow.evaluate(fact.object)).some(({ via, pair }) => via && lacksDict(search, pair));
  if (!uses.some(converts) || !units.some((unit) => unit.all("member").some(isReadByName))) return uses;
  return uses.map((use) =>
    converts(use)
      ? {
          ...use,
          mend: noRule(
            "Other code reads fields by name from what may be this value, which a plain dict would break.",
          ),
        }
      : use,
  );
}
