import type { PackageId } from "../api/package/table.ts";
import { declaredSdks } from "../ecosystems/locked-sdk.ts";
import type { GatedPackage, PackageSubject } from "../gate/package/package-gate.ts";
import { needsNewSdk } from "../gate/upgrade-plan.ts";
import { compareNumbered } from "../providers/api-source.ts";
import { packageNamed, providerNameOf, releaseNamed } from "../providers/package-name.ts";
import { apiOf, packagesIn, packagesOf } from "../providers/package-provider.ts";
import { providerNamed } from "../providers/registry.ts";
import { DECLARATIONS_ONLY } from "../report/bump.ts";
import { repositoryOf } from "../repository/repository.ts";
import type { Manifest } from "../run/config/manifest.ts";
import type { Context, Stage } from "../run/context.ts";
import { InputError } from "../run/errors.ts";
import type { MovedPackage, ProviderRun, Run } from "../run/record/run.ts";
import { clientSchema } from "../run/record/site.ts";
import { requestOf } from "../run/request.ts";

/** The version gate's second half: each API's SDK, and then the packages that are providers themselves. */
export const packageGate: Stage = async (run, context) => {
  const packages = await packagesOf(run, context);
  const { files } = await repositoryOf(context).list();
  let current = run;
  for (const { name } of context.config.watchPackages || run.bump ? run.providers : []) {
    const { manifest } = providerNamed(name, context.config);
    for (const id of packagesIn(manifest)) {
      const isOwnProvider = packages.some((each) => providerNameOf(each) === providerNameOf(id));
      const isUpgraded = run.providers.some((each) => each.name === name && each.upgrade);
      if (
        (isUpgraded || !isOwnProvider) &&
        isExamined(id, manifest) &&
        declaredSdks(context.repo, files, id.ecosystem, id.name).length > 0
      )
        current = await withSdkLayer(current, name, id, context);
    }
  }
  for (const id of packages) current = await withPackage(current, id, context);
  return current;
};

/** The config's own APIs may have clients that no public registry has. Listing `sdkChanges` asks for them. */
const isExamined = (id: PackageId, { sdkChanges }: Manifest): boolean => Boolean(apiOf(id) ?? sdkChanges);

async function gate(
  run: Run,
  subject: Omit<PackageSubject, "keeps" | "keepsBy">,
  context: Context,
): Promise<GatedPackage> {
  const { gatePackage } = await import("../gate/package/package-gate.ts");
  // An API of which only the models are known says nothing of its fields.
  const described = apiOf(subject.id);
  const api = run.providers.find(({ name }) => name === described?.name && !described.hooks.isModelsOnly);
  const wire = run.results.flatMap(({ group, change, sites }) =>
    group === api?.name && change?.target.on !== "export" ? sites : [],
  );
  const keeps: PackageSubject["keeps"] = ({ isData, unit, at, mend, breach }) =>
    !(api && isData) &&
    (mend.rule === "keyed" ||
      breach.kind === "sdk-changed" ||
      !wire.some(({ file, start, end }) => file === unit.file && start <= at.end + 1 && at.start <= end));
  return gatePackage(
    { ...subject, keeps, keepsBy: [api?.name, wire], moved: movedOf(run, subject.id) },
    await repositoryOf(context).load(),
    context,
  );
}

function movedOf({ bump }: Run, id: PackageId): MovedPackage[] | undefined {
  return bump?.packages.filter((each) => providerNameOf(each) === providerNameOf(id));
}

function withGated(run: Run, { results, notes }: GatedPackage, providers: ProviderRun[]): Run {
  const isNew = ({ id }: { id: string }): boolean => !run.results.some((each) => each.id === id);
  return {
    ...run,
    providers,
    results: [...run.results, ...results.filter(isNew)],
    notes: [...run.notes, ...notes],
  };
}

async function withSdkLayer(run: Run, name: string, id: PackageId, context: Context): Promise<Run> {
  const provider = providerNamed(name, context.config);
  const entry = run.providers.find((each) => each.name === name);
  const isAsked = Boolean(entry?.upgrade) || requestOf(run.job, context.config, name).to === "sdk";
  const targetOf: PackageSubject["targetOf"] = async (sdk, release, releases) => {
    const moves = entry?.clients.some(
      (client) =>
        client.sdk?.manifest === sdk.manifest &&
        entry.upgrade?.moving.includes(client.id) &&
        needsNewSdk(client, provider, entry.target),
    );
    if (entry && moves)
      return {
        release: await provider.releases.releaseFor(id.ecosystem, entry.target, context),
        isMoving: true,
      };
    return {
      release: isAsked || !packageNamed(providerNameOf(id)) ? undefined : await releases.next(release),
      isMoving: false,
    };
  };
  const upgradeWith = provider.api.versioned ? "--upgrade" : `--provider ${providerNameOf(id)} --upgrade`;
  if (!entry?.upgrade && !packageNamed(providerNameOf(id))) return run;
  const gated = await gate(run, { id, provider, targetOf, upgradeWith }, context);
  return withGated(
    run,
    gated,
    run.providers.map((each) => (each === entry ? { ...each, gaps: [...each.gaps, ...gated.gaps] } : each)),
  );
}

/** A run's `--to` and `--upgrade` are for a package when it is the provider asked for, or the run has no API to mean. */
export function requestFor(run: Run, name: string, { config }: Context): { to: string; upgrade: boolean } {
  if (run.bump) return { to: "sdk", upgrade: false };
  const asked = run.job.kind === "migrate" ? run.job : undefined;
  const hasApi = run.providers.some((each) => !packageNamed(each.name));
  const own = config.providers[name];
  const { to, upgrade } = requestOf(
    asked?.provider || !hasApi ? run.job : { kind: "migrate", upgrade: asked?.upgrade },
    config,
    name,
  );
  const isSet =
    own?.to !== undefined || (asked?.to !== undefined && (asked.provider !== undefined || !hasApi));
  return {
    to: isSet && to !== "furthest" ? to : asked?.to === "sdk" ? "sdk" : "next",
    upgrade: upgrade && (own !== undefined || !hasApi),
  };
}

async function withPackage(run: Run, id: PackageId, context: Context): Promise<Run> {
  const name = providerNameOf(id);
  const provider = providerNamed(name, context.config);
  const { to, upgrade } = requestFor(run, name, context);
  const { files } = await repositoryOf(context).list();
  if (declaredSdks(context.repo, files, id.ecosystem, id.name).length === 0)
    throw new InputError(
      `No manifest in ${context.repo} asks for \`${id.name}\`.`,
      "Check the package's name and `--repo`.",
    );
  const exact =
    to === "next" || to === "sdk" || to === "latest"
      ? undefined
      : await releaseNamed(id, to, `${Number.parseInt(to.replace(/^v/, ""), 10) || 0}.0.0`, context);
  const targetOf: PackageSubject["targetOf"] = async (_, release, releases) => {
    const relative =
      to === "latest" ? () => releaseNamed(id, to, release, context) : () => releases.next(release);
    return { release: exact ?? (to === "sdk" ? undefined : await relative()), isMoving: upgrade };
  };
  const gated = await gate(
    run,
    { id, provider, targetOf, upgradeWith: `--provider ${name} --upgrade` },
    context,
  );
  const versions = [
    ...new Set(
      gated.clients.flatMap(({ writtenFor, version, target }) =>
        [writtenFor, version, target].flatMap((each) => each ?? []),
      ),
    ),
  ].sort(compareNumbered);
  const target =
    gated.clients.flatMap((client) => client.target ?? []).sort(compareNumbered)[0] ?? versions.at(-1) ?? to;
  const moving = gated.clients.filter((client) => client.target === target).map((client) => client.id);
  const entry: ProviderRun = {
    name,
    title: provider.title,
    versions,
    target,
    clients: gated.clients.map((client) => clientSchema.parse(client)),
    upgrade: upgrade && moving.length > 0 ? { moving, staying: [] } : undefined,
    severalItems: [],
    gaps: [...gated.gaps, ...(upgrade ? unexaminedApi(id, gated) : [])],
  };
  return withGated(run, { ...gated, notes: [...gated.notes, DECLARATIONS_ONLY] }, [...run.providers, entry]);
}

/** A release of such an SDK also chooses the version of its API. */
function unexaminedApi(id: PackageId, { clients }: GatedPackage): ProviderRun["gaps"] {
  const api = apiOf(id);
  const reason = `A new release may also change the version of ${api?.title}'s API, which \`--provider ${api?.name} --upgrade\` examines.`;
  return api?.api.versioned
    ? clients.filter(({ target }) => target).map(({ file }) => ({ file, reason, names: [] }))
    : [];
}
