import escapeRegExp from "escape-string-regexp";
import semver from "semver";
import { deprecationOf } from "../../api/package/read.ts";
import type { PackageId } from "../../api/package/table.ts";
import { positionAt, readSource } from "../../code/source.ts";
import { declaredSdks, requirementsOf } from "../../ecosystems/locked-sdk.ts";
import { languageOf } from "../../languages/registry.ts";
import type { Provider } from "../../providers/provider.ts";
import type { LoadedRepository } from "../../repository/repository.ts";
import { groupBy } from "../../run/collections.ts";
import type { Context } from "../../run/context.ts";
import { InputError, OutsideError } from "../../run/errors.ts";
import type { MovedPackage, ProviderRun, Result } from "../../run/record/run.ts";
import type { Client, LockedSdk } from "../../run/record/site.ts";
import { searchedOnce } from "../gate-cache.ts";
import { ignoredBecause } from "../gate-outcome.ts";
import { examine } from "./examine.ts";
import { type PackageReleases, releasesOf } from "./releases.ts";
import { type Ruled, resultsOfUses } from "./results.ts";

export type PackageSubject = {
  id: PackageId;
  /** The package itself, or the API whose SDK it is. Its name is the results' group. */
  provider: Provider;
  /** Only these manifests count, and their code was written for an earlier release. */
  moved?: MovedPackage[];
  /** Where a manifest's files go, and whether this run takes them there. */
  targetOf(
    sdk: LockedSdk,
    release: string,
    releases: PackageReleases,
  ): Promise<{ release: string | undefined; isMoving: boolean }>;
  /** The flags that would upgrade it. */
  upgradeWith: string;
  /** False for a use that the API's own changes account for. */
  keeps(use: Ruled): boolean;
  /** All that `keeps` goes by, as plain data. */
  keepsBy: unknown;
};

/** Each manifest that asks for the package is a client, whose version is the release that it installs. */
export type PackageClient = Client & { target: string | undefined; isMoving: boolean; writtenFor?: string };

export type GatedPackage = {
  clients: PackageClient[];
  results: Result[];
  gaps: ProviderRun["gaps"];
  notes: string[];
};

/** Finds what a package's releases do to the code, and settles every change that needs no patch. */
export async function gatePackage(
  subject: PackageSubject,
  repository: LoadedRepository,
  context: Context,
): Promise<GatedPackage> {
  const { id, provider, moved, upgradeWith, keepsBy } = subject;
  const { repo, list } = repository;
  const releases = releasesOf(id, repository, context);
  const gated: GatedPackage = { clients: [], results: [], gaps: [], notes: [] };
  const notExamined = (file: string, why: string, where = ""): void => {
    if (ignoredBecause(context.config, undefined, file)) return;
    const reason = `\`${id.name}\` was not examined${where}. ${why}`;
    gated.gaps.push({ file, reason, names: [] });
    gated.results.push({
      id: `${id.ecosystem}-${id.name}-not-examined-${gated.gaps.length}`,
      group: provider.name,
      title: `${id.name} was not examined${where.replaceAll("`", "")}`,
      sites: [],
      attempts: [],
      outcome: { outcome: "needs-human", reason },
    });
  };
  /** By manifest, the failure that ended its examination, and the release that was examined before that. */
  const stopped = new Map<string, { why: string; reached: string | undefined }>();
  const attempt = <T>(file: string, work: () => Promise<T>, reached?: string): Promise<T | undefined> =>
    work().catch((error) => {
      if (!(error instanceof OutsideError || error instanceof InputError)) throw error;
      stopped.set(file, { why: error.message, reached });
      return undefined;
    });

  const declared = declaredSdks(repo, list.files, id.ecosystem, id.name);
  for (const [at, sdk] of declared.entries()) {
    const move = moved?.find(({ manifest, to }) => manifest === sdk.manifest && to === (sdk.release ?? to));
    if (moved && !move) continue;
    const isOverruled =
      !sdk.release &&
      declared.some(
        (other) =>
          other.release && other.manifest.replace(/[^/]*$/, "") === sdk.manifest.replace(/[^/]*$/, ""),
      );
    if (isOverruled) continue;
    await attempt(sdk.manifest, async () => {
      const release = await releases.installed(sdk);
      if (!release) return notExamined(sdk.manifest, `\`${sdk.range}\` is no published release.`);
      const { release: target, isMoving = false } =
        (await attempt(sdk.manifest, () => subject.targetOf(sdk, release, releases), release)) ?? {};
      const written = requirementsOf(repo, list.files, id.ecosystem, id.name)[at]?.written;
      const line =
        written?.file === sdk.manifest
          ? positionAt(readSource(repo, sdk.manifest) ?? "", written.start).line
          : 1;
      // With no lockfile, an install may already take the target, while the code is still for the range's floor.
      const version =
        isMoving && target && !isBefore(release, target) ? (releases.floor(sdk) ?? release) : release;
      gated.clients.push({
        id: `${sdk.manifest}:${line}`,
        file: sdk.manifest,
        line,
        version,
        versionFrom: "sdk-default",
        pins: [],
        sdk: { ...sdk },
        sdkVersion: version,
        target: target && isBefore(version, target) ? target : undefined,
        isMoving,
        writtenFor: move?.from,
      });
    });
  }

  const deprecations = await Promise.all(
    gated.clients.map(({ version = "" }) => deprecationOf(id, version, context)),
  );
  return searchedOnce(
    {
      name: `${provider.name} ${id.ecosystem} ${id.name}`,
      subject: [gated, [...stopped], declared, deprecations, upgradeWith, keepsBy],
      search,
      isSettled: () => stopped.size === 0,
    },
    repository,
    context,
  );

  async function search(repository: LoadedRepository): Promise<GatedPackage> {
    const uses: Ruled[] = [];
    for (const clients of groupBy(gated.clients, ({ version, target, isMoving, writtenFor }) =>
      [version, target, isMoving, writtenFor].join(),
    ).values()) {
      const [{ version: release = "", target, isMoving, writtenFor, file: manifest }] = clients;
      const has = (file: string): boolean =>
        clients.some(
          ({ sdk }) =>
            sdk?.manifest === releases.sdkOf(file)?.manifest &&
            (id.ecosystem !== "go" || sdk?.release === releases.sdkOf(file)?.release),
        );
      const installed = { id, provider, releases, release, has, writtenFor };
      const found = await attempt(manifest, () => examine(installed, repository, context));
      const next = target ? { release: target, isMoving } : undefined;
      const ahead = found && next && (await attempt(manifest, () => found.towards(next), release));
      uses.push(...((ahead ?? found)?.uses.filter(subject.keeps) ?? []));
      gated.notes.push(...((ahead ?? found)?.notes ?? []));
    }
    for (const [file, { why, reached }] of stopped) notExamined(file, why, reached && ` past ${reached}`);
    for (const [file, why] of unreadImporters(id, repository)) notExamined(file, why, ` in \`${file}\``);
    return {
      ...gated,
      results: [
        ...gated.results,
        ...resultsOfUses(uses, id, provider.name, subject.upgradeWith, context.config),
      ],
    };
  }
}

/** The files that may import the package and could not be searched, each with the cause. */
function unreadImporters(
  { ecosystem, name }: PackageId,
  { repo, list, program }: LoadedRepository,
): [string, string][] {
  const word = ecosystem === "pypi" ? `${name.split(/[-_.]/)[0]}\\b` : `["']${escapeRegExp(name)}["'/]`;
  const imports = new RegExp(
    `(?:from|import|require)[\\s(]*${word}${ecosystem === "go" ? `|${word}` : ""}`,
    "i",
  );
  const notebooks = ecosystem === "pypi" ? list.files.filter((file) => file.endsWith(".ipynb")) : [];
  const unread: [string, string][] = [
    ...program.failures,
    ...list.unsearchable.map(({ file }): [string, string] => [file, "It is too large, or cannot be read."]),
    ...notebooks.map((file): [string, string] => [file, "Driftpatch does not read notebooks."]),
  ];
  return unread.filter(
    ([file]) =>
      (languageOf(file)?.language.ecosystem ?? "pypi") === ecosystem &&
      imports.test(readSource(repo, file) ?? ""),
  );
}

function isBefore(a: string, b: string): boolean {
  const [first, second] = [a, b].map((each) => semver.parse(each) ?? semver.coerce(each));
  return Boolean(first && second && semver.lt(first, second));
}
