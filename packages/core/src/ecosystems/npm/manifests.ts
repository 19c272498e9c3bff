import { posix } from "node:path";
import escapeRegExp from "escape-string-regexp";
import { isScalar, parseDocument } from "yaml";
import { languageOf } from "../../languages/registry.ts";
import { jsonString } from "../json-place.ts";
import {
  exactRelease,
  filesNamed,
  foldersUp,
  type ManifestFiles,
  type ManifestReader,
  parsing,
  type Requirement,
  rangesIn,
} from "../requirement.ts";
import { lockedNpmRelease } from "./locked-release.ts";
import { lockfileOf, packageManagerIn } from "./package-manager.ts";
import { excludingPeers } from "./peers.ts";

const SECTIONS = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];
const IMPORT_MAP = /^(deno\.jsonc?|import[_-]?map\.json)$/i;

export const manifests: ManifestReader = {
  decidesInstall: /(^|\/)(package\.json|pnpm-workspace\.yaml)$/,
  requirements: (checkout, name) => [
    ...filesNamed(checkout, IMPORT_MAP).flatMap((file) =>
      specifiers(checkout, file, name, posix.dirname(file)),
    ),
    ...filesNamed(checkout, /^package\.json$/).flatMap((manifest) => inPackage(checkout, manifest, name)),
  ],
  namesIn: (file, text) =>
    /(^|\/)package\.json$/.test(file) || IMPORT_MAP.test(posix.basename(file))
      ? (text.match(/(?<=")[\w@./~-]+(?="\s*:)|(?<=npm:\/?)@?[\w./~-]+/g) ?? [])
      : [],
  ofSource(checkout, file, name, all) {
    const isImported = ({ alias = name, scope }: Requirement): boolean =>
      foldersUp(file).includes(scope) &&
      [`"${alias}"`, `'${alias}'`].some((each) => checkout.read(file).includes(each));
    const nearestFirst = all.some(({ alias }) => alias)
      ? all.toSorted((a, b) => b.scope.length - a.scope.length)
      : [];
    return specifiers(checkout, file, name, file)[0] ?? nearestFirst.find(isImported);
  },
  obstacles: excludingPeers,
  inSources: (checkout, manifest, name) =>
    isSource(manifest)
      ? checkout.files.filter(isSource).flatMap((file) => specifiers(checkout, file, name, file))
      : undefined,
};

function isSource(file: string): boolean {
  return languageOf(file)?.language.name === "typescript";
}

function inPackage(checkout: ManifestFiles, manifest: string, name: string): Requirement[] {
  const text = checkout.read(manifest);
  if (!text.includes(name)) return [];
  const prefix = `npm:${name}@`;
  const aliases = [...text.matchAll(new RegExp(`"([^"]+)"\\s*:\\s*"${escapeRegExp(prefix)}`, "g"))];
  const scope = posix.dirname(manifest);
  const lockfile = lockfileOf(checkout, scope);
  const keys = new Set([name, ...aliases.map(([, alias = name]) => alias)]);
  return SECTIONS.flatMap((section) =>
    [...keys].flatMap((key): Requirement[] => {
      const asked = jsonString(checkout, manifest, [[section, key]]);
      if (!asked) return [];
      const catalog = /^catalog:(.*)$/.exec(asked.range)?.[1];
      const whole = (catalog !== undefined && inCatalog(checkout, scope, catalog, key)) || asked;
      const skipped = whole.range.startsWith(prefix) ? prefix.length : 0;
      const range = whole.range.slice(skipped);
      const written = { ...whole.written, start: whole.written.start + skipped };
      const overrides = overridesOf(checkout, scope, key);
      const ranges = [asked.range, whole.range, ...overrides.map((each) => each.range)];
      const locked = lockfile && lockedNpmRelease(checkout, lockfile, { scope, name: key, ranges });
      const release = locked || exactRelease(overrides[0]?.range ?? range);
      const more = {
        ...(section === "peerDependencies" && { isPeer: true }),
        ...(key !== name && { alias: key }),
        ...(overrides.length > 0 && { overrides }),
      };
      return [{ manifest, scope, range, written, lockfile, release, ...more }];
    }),
  );
}

type Placed = Required<Pick<Requirement, "range" | "written">>;

/** npm's and Bun's `overrides`, Yarn's `resolutions`, and pnpm's two places. `$name` follows the dependency by itself. */
function overridesOf(checkout: ManifestFiles, scope: string, name: string): Placed[] {
  const paths = [
    ["overrides", name],
    ["overrides", name, "."],
    ["resolutions", name],
    ["resolutions", `**/${name}`],
    ["pnpm", "overrides", name],
  ];
  const { root } = packageManagerIn(checkout, scope);
  return [
    ...paths.map((path) => jsonString(checkout, posix.join(root, "package.json"), [path])),
    yamlString(checkout, posix.join(root, "pnpm-workspace.yaml"), [["overrides", name]]),
  ].flatMap((found) => (found && !/^(\$|catalog:)/.test(found.range) ? found : []));
}

const documentOf = parsing((text) => parseDocument(text));

function yamlString(checkout: ManifestFiles, file: string, paths: readonly string[][]): Placed | undefined {
  const document = documentOf(checkout)(checkout.read(file));
  const node = paths.map((path) => document.getIn(path, true)).find(isScalar);
  if (!node?.range) return undefined;
  const quote = node.type === "PLAIN" ? 0 : 1;
  const written = { file, start: node.range[0] + quote, end: node.range[1] - quote };
  return { range: node.source ?? String(node.value), written };
}

/** pnpm and Yarn keep catalogs in a YAML file, Bun in the root package.json. */
function inCatalog(
  checkout: ManifestFiles,
  scope: string,
  catalog: string,
  name: string,
): Placed | undefined {
  const paths = [["catalogs", catalog || "default", name]];
  if (catalog === "" || catalog === "default") paths.push(["catalog", name]);
  for (const folder of foldersUp(scope)) {
    const inBun = [...paths, ...paths.map((path) => ["workspaces", ...path])];
    const found =
      yamlString(checkout, posix.join(folder, "pnpm-workspace.yaml"), paths) ??
      yamlString(checkout, posix.join(folder, ".yarnrc.yml"), paths) ??
      jsonString(checkout, posix.join(folder, "package.json"), inBun);
    if (found) return found;
  }
  return undefined;
}

/** Deno's ways to name a release: `npm:stripe@17.7.0`, or a CDN's `https://…/stripe@17.7.0?target=deno`. */
function specifiers(checkout: ManifestFiles, file: string, name: string, scope: string): Requirement[] {
  const pattern = `["'](?:npm:/?|https://[^"'\\s@]+/)${escapeRegExp(name)}@(?<range>[^"'\\s/?]+)`;
  return rangesIn(checkout, file, new RegExp(pattern, "dg")).map(({ range, written }) => {
    const lockfile = checkout.nearest(posix.dirname(file), ["deno.lock"]);
    const locked = lockfile && lockedNpmRelease(checkout, lockfile, { scope, name, ranges: [range] });
    return {
      manifest: file,
      scope,
      range,
      written,
      lockfile: locked && lockfile,
      release: locked || exactRelease(range),
    };
  });
}
