import { posix } from "node:path";
import escapeRegExp from "escape-string-regexp";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseYaml } from "yaml";
import { z } from "zod";
import { withoutBom } from "../../code/source.ts";
import { tried } from "../../run/errors.ts";
import { foldersUp, type ManifestFiles, parsing } from "../requirement.ts";

type Asked = { scope: string; name: string; ranges: string[] };
type Reader = (text: string, asked: Asked, checkout: ManifestFiles) => unknown;

const jsonOf = parsing((text): unknown => JSON.parse(text));
const yamlOf = parsing((text): unknown => parseYaml(text));

/** The release that a lockfile gives one package of a workspace. Nothing for a lockfile that cannot be read. */
export function lockedNpmRelease(
  checkout: ManifestFiles,
  lockfile: string,
  asked: Asked,
): string | undefined {
  const text = withoutBom(checkout.read(lockfile)).replaceAll("\r\n", "\n");
  const within = { ...asked, scope: posix.relative(posix.dirname(lockfile), asked.scope) || "." };
  const read = readers[posix.basename(lockfile)];
  // An alias's entry, and any of Bun's, has the package's name before its release.
  return tried(
    () =>
      /(?<=^|^[@/]?[a-z][^(@]*[@/])\d+\.\d+\.\d+(-[\w.]+)?/.exec(String(read?.(text, within, checkout)))?.[0],
  );
}

function at(value: unknown, ...path: string[]): unknown {
  return path.reduce(
    (node, key) => (node && Object.hasOwn(node, key) ? Reflect.get(node, key) : undefined),
    value,
  );
}

function packageLock(text: string, { scope, name }: Asked, checkout: ManifestFiles): unknown {
  const lock = jsonOf(checkout)(text);
  const installed = foldersUp(scope).map((dir) =>
    at(lock, "packages", posix.join(dir, "node_modules", name), "version"),
  );
  return installed.find(Boolean) ?? at(lock, "dependencies", name, "version");
}

/** Only the importer's own block is parsed: the whole file can take seconds. */
function pnpmLock(text: string, { scope, name }: Asked, checkout: ManifestFiles): unknown {
  const importers = text.lastIndexOf("\nimporters:");
  const block =
    importers === -1
      ? scope === "." && text.split("\npackages:")[0]
      : new RegExp(`^  ['"]?${escapeRegExp(scope)}['"]?:\\n((?:    .*\\n)+)`, "m").exec(
          text.slice(importers),
        )?.[1];
  const importer = yamlOf(checkout)(block || "");
  const entry = ["dependencies", "devDependencies", "optionalDependencies"]
    .map((section) => at(importer, section, name))
    .find(Boolean);
  return typeof entry === "string" ? entry : at(entry, "version");
}

/** Yarn 1 and Berry both head an entry with the ranges that it serves. */
function yarnLock(text: string, { name, ranges }: Asked): unknown {
  const wanted = ranges.flatMap((range) => [`${name}@${range}`, `${name}@npm:${range}`]);
  const entries = text.matchAll(
    new RegExp(`^("?${escapeRegExp(name)}@.*):\\n  version:? "?([^"\\n]+)`, "gm"),
  );
  return [...entries].find(([, head = ""]) =>
    head.split(", ").some((descriptor) => wanted.includes(descriptor.replaceAll('"', ""))),
  )?.[2];
}

function bunLock(text: string, { scope, name }: Asked): unknown {
  const lock: unknown = parseJsonc(text);
  const workspace = at(lock, "workspaces", scope === "." ? "" : scope, "name");
  const entry = at(lock, "packages", `${workspace}/${name}`) ?? at(lock, "packages", name);
  return at(entry, "0");
}

/** Deno shortens a range in its keys (`^17.7.0` to `^17.7`), and older formats repeat the name in the value. */
function denoLock(text: string, { name, ranges }: Asked): unknown {
  const lock: unknown = JSON.parse(text);
  const specifiers = z
    .record(z.string(), z.string())
    .parse(at(lock, "specifiers") ?? at(lock, "packages", "specifiers"));
  const short = (range: string): string => range.replace(/^[\^~]/, "").replace(/(\.0)+$/, "");
  const prefix = `npm:${name}@`;
  return Object.entries(specifiers)
    .find(
      ([key]) => key.startsWith(prefix) && ranges.map(short).includes(short(key.slice(prefix.length))),
    )?.[1]
    .replace(prefix, "");
}

const readers: Record<string, Reader> = {
  "package-lock.json": packageLock,
  "npm-shrinkwrap.json": packageLock,
  "pnpm-lock.yaml": pnpmLock,
  "yarn.lock": yarnLock,
  "bun.lock": bunLock,
  "deno.lock": denoLock,
};
