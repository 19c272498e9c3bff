import semver from "semver";
import type { PackageId } from "../../api/package/table.ts";
import { lockedSdk } from "../../ecosystems/locked-sdk.ts";
import { semverRange } from "../../ecosystems/range.ts";
import { releasesAfter } from "../../ecosystems/registry-clients.ts";
import type { LoadedRepository } from "../../repository/repository.ts";
import { memoized, once } from "../../run/collections.ts";
import type { Context } from "../../run/context.ts";
import type { LockedSdk } from "../../run/record/site.ts";

/** How many breaking releases back a name that is missing today is looked for. */
const MOST_EARLIER = 3;

/** The releases that may break a caller: majors, and before 1.0 minors. */
const lineOf = (release: string): number => semver.major(release) * 1e6 || semver.minor(release);

export type PackageReleases = {
  /** The manifest that a file gets the package from. */
  sdkOf(file: string): LockedSdk | undefined;
  /** The locked release, else the one that an install would take today. */
  installed(sdk: LockedSdk): Promise<string | undefined>;
  /** The oldest release that code may have been written for. */
  floor(sdk: LockedSdk): string | undefined;
  /** The newest release of the next major. */
  next(release: string): Promise<string | undefined>;
  /** The last release of each major before this one, nearest first. */
  earlier(release: string): Promise<string[]>;
};

export function releasesOf(
  { ecosystem, name }: PackageId,
  { repo, list }: Pick<LoadedRepository, "repo" | "list">,
  context: Context,
): PackageReleases {
  const all = once(() => releasesAfter(ecosystem, name, "0.0.0", context));
  // Go lists each major apart, so it is asked from the release in hand.
  const after = memoized((release) =>
    ecosystem === "go" ? releasesAfter(ecosystem, name, release, context) : all(),
  );
  const rangeOf = ({ range = "*" }: LockedSdk): string | undefined => semverRange(ecosystem, range);
  return {
    sdkOf: memoized((file) => lockedSdk(repo, list.files, file, ecosystem, name)),
    async installed(sdk) {
      const range = rangeOf(sdk);
      return (
        sdk.release ??
        (range === undefined ? undefined : (semver.maxSatisfying(await all(), range) ?? undefined))
      );
    },
    floor: (sdk) =>
      sdk.release || !sdk.range
        ? undefined
        : semver.minVersion(rangeOf(sdk) ?? "*")?.version.replace(/^0\.0\.0$/, "") || undefined,
    async next(given) {
      const release = semver.coerce(given)?.version ?? "0.0.0";
      const later = (await after(release)).filter((each) => semver.gt(each, release));
      const [first] = later.filter((each) => semver.major(each) > semver.major(release));
      if (first) return later.findLast((each) => semver.major(each) === semver.major(first));
      return semver.major(release) === 0 ? later.at(-1) : undefined;
    },
    async earlier(given) {
      const line = lineOf(semver.coerce(given)?.version ?? "0.0.0");
      const lasts = new Map(
        (await all()).filter((each) => lineOf(each) < line).map((each) => [lineOf(each), each]),
      );
      return [...lasts.values()].reverse().slice(0, MOST_EARLIER);
    },
  };
}
