import { posix } from "node:path";
import {
  exactRelease,
  filesNamed,
  type ManifestFiles,
  type ManifestReader,
  type Requirement,
  rangesIn,
} from "../requirement.ts";

const REQUIREMENTS = /(^|\/)([^/]*(requirements|constraints)[^/]*|requirements\/[^/]+)\.(txt|in)$/i;
const PROJECT = /(^|\/)(pyproject\.toml|Pipfile|setup\.py|setup\.cfg)$/;
const CLAUSE = String.raw`(?:===?|~=|!=|[<>]=?)[ \t]*[\w.*+!]+`;
const RANGE = String.raw`(?:\[[^\]\n]*\])?(?:[ \t]*\(?(?<range>${CLAUSE}(?:[ \t]*,[ \t]*${CLAUSE})*)\)?)?`;

export const manifests: ManifestReader = {
  decidesInstall:
    /(^|\/)(pyproject\.toml|setup\.(py|cfg)|Pipfile|[^/]*(requirements|constraints)[^/]*\.txt|requirements\/[^/]+\.txt)$/,
  requirements: (checkout, name) =>
    filesNamed(checkout, /\.(txt|in|toml|cfg)$|^(Pipfile|setup\.py)$/i).flatMap((file) => {
      if (REQUIREMENTS.test(file)) return inRequirements(checkout, file, name);
      return PROJECT.test(file) ? inProject(checkout, file, name) : [];
    }),
  // TOML writes a project's own version, and Python's, as it does a package's.
  namesIn: (file, text) =>
    REQUIREMENTS.test(file) || PROJECT.test(file)
      ? (text.match(/(?<=^\s*|["'])[a-z][\w.-]*/gim) ?? []).filter(
          (word) => !/^(?:(?:requires-)?python(?:_requires)?|(?:.*[-_])?version)$/i.test(word),
        )
      : [],
};

/** Package names ignore letter case, and `-`, `_` and `.` are one character. */
function anySpelling(name: string): string {
  return name.replace(/[-_.]+/g, "[-_.]+");
}

function inRequirements(checkout: ManifestFiles, manifest: string, name: string): Requirement[] {
  const scope = posix.dirname(manifest).replace(/(^|\/)requirements$/i, "") || ".";
  const line = new RegExp(`^\uFEFF?[ \\t]*${anySpelling(name)}${RANGE}(?=[ \\t]*(?:[;#\\\\]|--|$))`, "dgim");
  return rangesIn(checkout, manifest, line).map((found) => ({
    manifest,
    scope,
    ...found,
    release: exactRelease(found.range),
  }));
}

function inProject(checkout: ManifestFiles, manifest: string, name: string): Requirement[] {
  const spelt = anySpelling(name);
  const patterns = manifest.endsWith(".cfg")
    ? [`^[ \\t]+${spelt}${RANGE}(?=[ \\t]*(?:[;#]|$))`]
    : [
        `(?<=[\\[,]\\s*(?:#.*\\s+)*["'])${spelt}${RANGE}(?=[ \\t]*[;"'])`,
        `^["']?${spelt}["']?[ \\t]*=[ \\t]*(?:\\{[^}\\n]*version[ \\t]*=[ \\t]*)?["'](?<range>[\\d^~=<>*][^"'\\n]*)`,
      ];
  const scope = posix.dirname(manifest);
  const names = manifest.endsWith("Pipfile") ? ["Pipfile.lock"] : ["uv.lock", "poetry.lock", "pdm.lock"];
  const lockfile = checkout.nearest(scope, names);
  const locked = lockfile && lockedRelease(checkout.read(lockfile), spelt);
  const text = checkout.read(manifest);
  return patterns
    .flatMap((pattern) => rangesIn(checkout, manifest, new RegExp(pattern, "dgim")))
    .filter(({ range, written }) => range !== "" || inDependencyList(text.slice(0, written.start)))
    .map((found) => ({ manifest, scope, ...found, lockfile, release: locked || exactRelease(found.range) }));
}

/** A bare name may just as well be one of the project's keywords, or a linter's setting. */
function inDependencyList(before: string): boolean {
  const key = [...before.matchAll(/([\w-]+)["']?\s*[=:]\s*[[\n]/g)].at(-1)?.[1] ?? "";
  const table = [...before.matchAll(/^\[(.+)\]/gm)].at(-1)?.[1] ?? "";
  return /dependenc|require/i.test(`${key} ${table}`);
}

function lockedRelease(lock: string, spelt: string): string | undefined {
  const inToml = new RegExp(`^name = "${spelt}"\\r?\\nversion = "([^"]+)"`, "gim");
  const inPipfile = new RegExp(`"${spelt}": \\{[^}]*"version": "==([^"]+)"`, "gi");
  const releases = new Set([...lock.matchAll(inToml), ...lock.matchAll(inPipfile)].map((match) => match[1]));
  // uv can lock one release for each Python version.
  return releases.size === 1 ? [...releases][0] : undefined;
}
