import escapeRegExp from "escape-string-regexp";
import semver from "semver";
import { deprecatedPackage, packageBreaches } from "../../api/package/diff.ts";
import type { Releases } from "../../api/package/pair.ts";
import { exportTable, hasTables } from "../../api/package/read.ts";
import type { ExportTable, PackageId } from "../../api/package/table.ts";
import type { Source } from "../../code/flow/program.ts";
import { apiOf } from "../../providers/package-provider.ts";
import type { Provider } from "../../providers/provider.ts";
import { watchedPackages } from "../../providers/watched.ts";
import type { LoadedRepository } from "../../repository/repository.ts";
import type { Context } from "../../run/context.ts";
import { InputError } from "../../run/errors.ts";
import { findUses, importPattern } from "../../sites/package/search.ts";
import { noRule, type PackageUse } from "../../sites/package/use.ts";
import { writtenUses } from "../../sites/package/written.ts";
import { brokenToday } from "./broken-today.ts";
import type { PackageReleases } from "./releases.ts";
import type { Ruled } from "./results.ts";
import { withSuccessors } from "./successor.ts";

/** The files that have one release of a package. */
export type Installed = {
  id: PackageId;
  provider: Provider;
  releases: PackageReleases;
  release: string;
  has(file: string): boolean;
  /** The release that the code was written for, where the caller knows. */
  writtenFor?: string;
};

type Target = { release: string; isMoving: boolean };
type Found = { uses: Ruled[]; notes: string[] };
type Examined = Found & { towards(target: Target): Promise<Found> };

/** What is broken today. `towards` adds what a later release would touch, and may fail by itself. */
export async function examine(
  installed: Installed,
  repository: LoadedRepository,
  context: Context,
): Promise<Examined> {
  const { id, release, writtenFor, has, provider } = installed;
  const { program } = repository;
  const today = (uses: PackageUse[], from: string): Ruled[] =>
    uses.map((use) => ({ from, ...use, to: release, when: "today" }));
  const isOwn = ({ language, file }: Source): boolean => language.ecosystem === id.ecosystem && has(file);
  const sourcesWith = (pattern: RegExp): Source[] => program.matching(pattern).filter(isOwn);
  const written = (from: string, to: string): PackageUse[] =>
    writtenBetween(installed, sourcesWith, from, to, repository);
  const uses = writtenFor ? today(written(writtenFor, release), writtenFor) : [];
  const ahead = (found: PackageUse[], { release: to, isMoving }: Target): Ruled[] =>
    found.map((use) => ({ ...use, from: release, to, when: isMoving ? "moving" : "ahead" }));
  const withWritten = (target: Target): Ruled[] => [
    ...ahead(written(release, target.release), target),
    ...uses,
  ];
  /** Where only the changelog says more of a later release. */
  const final = (notes: string[]): Examined => ({
    uses,
    notes,
    towards: async (target: Target) => ({ uses: withWritten(target), notes }),
  });
  if (id.name.startsWith("@types/"))
    throw new InputError("It only describes another package.", "The type checker shows what it breaks.");
  // A Python package's import names are known only from its files.
  const quoted = new RegExp(`["'\`]${escapeRegExp(id.name)}["'\`/]`);
  const isImported =
    id.ecosystem === "pypi" ? [...program.sources.values()].some(isOwn) : sourcesWith(quoted).length > 0;
  if (!hasTables(id.ecosystem)) return final([]);
  if (!isImported) {
    const note = `No source file imports \`${id.name}\`, so its releases were not compared.`;
    return final(writtenFor ? [note] : []);
  }

  const table = (each: string): Promise<ExportTable> => exportTable(id, each, context);
  const find = (releases: Releases): Promise<PackageUse[]> => findUses(program, releases, has);
  const between = async (releases: Releases): Promise<PackageUse[]> =>
    withSuccessors(await find(releases), releases, find, context);
  const current = await table(release);
  const importers = sourcesWith(importPattern([current]));
  uses.push(...today(deprecationUses(current, importers, provider, repository), release));
  const notesOf = (releases: Releases): string[] =>
    packageBreaches(releases).map(({ says }) => `\`${id.name}\` ${releases.after.release} ${says}.`);
  if (writtenFor) {
    const releases = { before: await table(writtenFor), after: current };
    uses.push(...today(await between(releases), writtenFor));
    return final(notesOf(releases));
  }
  const earlier = (): Promise<string[]> => installed.releases.earlier(release);
  uses.push(...today(await brokenToday(current, { table, find, earlier }), release));
  const isBroken = ({ unit, at }: PackageUse): boolean =>
    uses.some((use) => !use.breach.isCompatible && use.unit === unit && use.at.start === at.start);

  async function towards(target: Target): Promise<Found> {
    if (importers.length === 0 && !target.isMoving) return { uses: withWritten(target), notes: [] };
    const releases = { before: current, after: await table(target.release) };
    const touched = (await between(releases)).filter((use) => !isBroken(use));
    const all = [...withWritten(target), ...ahead(touched, target)];
    if (!target.isMoving) return { uses: all, notes: [] };
    // A name that no release declares is no change, and must not stand in an upgrade's way.
    return { uses: all.filter(({ isUnseen }) => !isUnseen), notes: notesOf(releases) };
  }
  return { uses, notes: [], towards };
}

/** The changelog's entries after one release and up to another. */
function writtenBetween(
  { id, provider }: Installed,
  sourcesWith: (pattern: RegExp) => Source[],
  from: string,
  to: string,
  { program }: LoadedRepository,
): PackageUse[] {
  const isBy = (since: string, release: string): boolean =>
    semver.lte(since, semver.coerce(release) ?? since);
  const rows = (provider.manifest.sdkChanges ?? apiOf(id)?.manifest.sdkChanges ?? []).filter(
    ({ ecosystem, since }) => ecosystem === id.ecosystem && !isBy(since, from) && isBy(since, to),
  );
  const word = provider.manifest.keyword ?? id.name.replace(/.*[/:]|-.*/g, "");
  const sources = rows.length > 0 ? sourcesWith(new RegExp(escapeRegExp(word), "i")) : [];
  const root = sources[0] && provider.usage.sdks[sources[0].language.name]?.root;
  return root ? writtenUses(program, sources, root, rows) : [];
}

/** The first import stands for the package. */
function deprecationUses(
  table: ExportTable,
  importers: Source[],
  { manifest }: Provider,
  { program }: LoadedRepository,
): PackageUse[] {
  const successor = watchedPackages.find(
    ({ packages }) => packages?.[table.ecosystem] === manifest.packages?.[table.ecosystem],
  )?.successors?.[table.ecosystem];
  const unit = (table.deprecated ?? successor) && importers[0] && program.unit(importers[0].file);
  if (!unit) return [];
  const start = unit.text.search(importPattern([table]));
  const breach = deprecatedPackage(table.name, table.deprecated ?? "Its publisher has moved on", successor);
  return [
    {
      unit,
      at: { start, end: start + 1 },
      kind: "mention",
      breach,
      mend: noRule(`\`${table.name}\` ${breach.says}.`),
    },
  ];
}
