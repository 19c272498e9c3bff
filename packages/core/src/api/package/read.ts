import { ecosystems } from "../../ecosystems/registry.ts";
import { cached, readShipped } from "../../run/cache.ts";
import type { Checkout } from "../../run/checkout.ts";
import { memoizedWeakly } from "../../run/collections.ts";
import { OutsideError } from "../../run/errors.ts";
import { sha256 } from "../../run/hash.ts";
import type { Ecosystem } from "../../run/record/site.ts";
import type { ExportTable, PackageId } from "./table.ts";

/** Raise it, and run `npm run refresh-timelines`, when a table would hold something else. */
const FORMAT = 6;

type Declared = Omit<ExportTable, keyof PackageId | "release">;
type Reader = (name: string, release: string, context: Checkout) => Promise<Declared>;

/** Each loads on first need: the TypeScript compiler takes longer to load than a cached table to read. */
const readers: Partial<Record<Ecosystem, () => Promise<Reader>>> = {
  npm: async () => (await import("./npm/table.ts")).readNpmTable,
  pypi: async () => (await import("./python/table.ts")).readPythonTable,
  go: async () => (await import("./go/table.ts")).readGoTable,
};

export function hasTables(ecosystem: Ecosystem): boolean {
  return ecosystem in readers;
}

export function shippedTableName({ ecosystem, name }: PackageId, release: string): string {
  return `exports/${[FORMAT, ecosystem, name, release].map(encodeURIComponent).join("-")}`;
}

export function cachedTableName({ ecosystem, name }: PackageId, release: string): string {
  return `surfaces/exports-${FORMAT}-${sha256(ecosystem, name, release).slice(0, 24)}`;
}

/** What another thread made of a release: its table, the registry's failure, or nothing. */
export type Delivery = { table?: ExportTable; failure?: string };

/** By their names in the cache, the tables that another thread is reading. */
export const tablesUnderWay = memoizedWeakly((_context: Checkout) => new Map<string, Promise<Delivery>>());

export async function readTable(
  { ecosystem, name }: PackageId,
  release: string,
  context: Checkout,
): Promise<Declared> {
  context.progress(`Reading ${name} ${release}`);
  return (await (await readers[ecosystem]?.())?.(name, release, context)) ?? { modules: {}, types: [] };
}

async function delivered(
  id: PackageId,
  release: string,
  context: Checkout,
): Promise<ExportTable | undefined> {
  const underWay = tablesUnderWay(context).get(cachedTableName(id, release));
  if (underWay) context.progress(`Reading ${id.name} ${release}`);
  const { table, failure } = (await underWay) ?? {};
  // To ask again would double the wait for a registry that hangs.
  if (failure) throw Object.assign(new OutsideError("", ""), { message: failure });
  return table;
}

const tablesOf = memoizedWeakly((_context: Checkout) => new Map<string, Promise<ExportTable>>());

/** A release's export table, from its published files, of which none is run. A run loads each once. */
export function exportTable(id: PackageId, release: string, context: Checkout): Promise<ExportTable> {
  const name = cachedTableName(id, release);
  const table =
    tablesOf(context).get(name) ??
    delivered(id, release, context).then((read) => read ?? loadTable(id, release, context));
  tablesOf(context).set(name, table);
  return table;
}

async function loadTable(
  { ecosystem, name }: PackageId,
  release: string,
  context: Checkout,
): Promise<ExportTable> {
  const read =
    readShipped<Declared>(shippedTableName({ ecosystem, name }, release)) ??
    (await cached(context.cacheDir, cachedTableName({ ecosystem, name }, release), () =>
      readTable({ ecosystem, name }, release, context),
    ));
  if (Object.keys(read.modules).length === 0)
    throw new OutsideError(
      `${name} ${release} declares nothing that can be read.`,
      "Read its release notes by hand.",
    );
  const deprecated = await deprecationOf({ ecosystem, name }, release, context);
  return { ...read, ecosystem, name, release, deprecated: deprecated ?? read.deprecated };
}

/** A release is deprecated after it is published, so this is not kept with its table. */
export async function deprecationOf(
  { ecosystem, name }: PackageId,
  release: string,
  context: Checkout,
): Promise<string | undefined> {
  return ecosystems[ecosystem].registry.deprecation?.(name, release, context).catch(() => undefined);
}
