import { type Release, readingAhead } from "../api/package/read-ahead.ts";
import type { PackageId } from "../api/package/table.ts";
import { declaredSdks } from "../ecosystems/locked-sdk.ts";
import { releasesOf } from "../gate/package/releases.ts";
import { packageNamed, providerNameOf } from "../providers/package-name.ts";
import { apiOf, packagesIn, packagesOf } from "../providers/package-provider.ts";
import { providerNamed } from "../providers/registry.ts";
import type { SourceFile } from "../repository/files.ts";
import { repositoryOf } from "../repository/repository.ts";
import type { Context, Stage } from "../run/context.ts";
import type { Run } from "../run/record/run.ts";
import { requestFor } from "./package-gate.ts";

/** Less code is searched before another thread has started. */
const BYTES_WORTH_A_THREAD = 1_000_000;

/** Reads the export tables that the stage is likely to ask for, while it searches a large repository. */
export function withTablesAhead(stage: Stage): Stage {
  return async (run, context) => {
    const { sources } = await repositoryOf(context).list();
    if (sources.reduce((sum, { size }) => sum + size, 0) < BYTES_WORTH_A_THREAD) return stage(run, context);
    const sdks = (context.config.watchPackages ? run.providers : [])
      .flatMap(({ name }) => packagesIn(providerNamed(name, context.config).manifest))
      .filter((id) => apiOf(id) && packageNamed(providerNameOf(id)));
    const ids = [...sdks, ...(await packagesOf(run, context))];
    const wanted = await Promise.all(ids.map((id) => likelyReleases(id, run, context)));
    return readingAhead(wanted.flat(), context, () => stage(run, context));
  };
}

/** The locked releases of a package that the code names, and each one's next major unless the run has another target. */
async function likelyReleases(id: PackageId, run: Run, context: Context): Promise<Release[]> {
  const [{ repo }, repository] = [context, repositoryOf(context)];
  const list = await repository.list();
  const locked = declaredSdks(repo, list.files, id.ecosystem, id.name).flatMap(
    ({ release }) => release ?? [],
  );
  const isNamed = ({ path }: SourceFile): boolean => repository.text(path)?.includes(id.name) === true;
  if (locked.length === 0 || !list.sources.some(isNamed)) return [];
  const { next } = releasesOf(id, { repo, list }, context);
  const looksAhead = requestFor(run, providerNameOf(id), context).to === "next";
  const pairs = await Promise.all(
    // The stage reports a registry that fails.
    locked.map(async (release) => [release, looksAhead && (await next(release).catch(() => undefined))]),
  );
  return pairs.flat().flatMap((release) => (release ? { id, release } : []));
}
