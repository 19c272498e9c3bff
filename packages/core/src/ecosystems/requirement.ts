import { posix } from "node:path";
import { readSource } from "../code/source.ts";
import { memoized, memoizedWeakly } from "../run/collections.ts";
import type { Edit } from "../run/record/fix.ts";
import type { Ecosystem } from "../run/record/site.ts";

/** One place where a repository asks for a package. */
export type Requirement = {
  manifest: string;
  /** The folder whose code gets the package from here; `.` for the root. */
  scope: string;
  /** As written; empty when any release will do. */
  range: string;
  /** Where the range stands, which a catalog or a property can put in another file. Absent when nowhere. */
  written?: { file: string; start: number; end: number };
  /** The name under which it is installed and imported, where that is not the package's. */
  alias?: string;
  /** The ranges that force a release on the whole install, and so must move with this one. */
  overrides?: Required<Pick<Requirement, "range" | "written">>[];
  /** It says which releases a library accepts from those who install it. */
  isPeer?: boolean;
  lockfile?: string;
  /** From the lockfile, or from a range that allows one release only. */
  release?: string;
};

/** One requirement that moves to a release. */
export type SdkMove = { ecosystem: Ecosystem; package: string; release: string; requirement: Requirement };

export type ManifestFiles = {
  files: readonly string[];
  /** Empty for a missing file. */
  read(file: string): string;
  /** The first of these names in the folder or the nearest folder above it. */
  nearest(folder: string, names: readonly string[]): string | undefined;
};

export type ManifestReader = {
  /** Besides lockfiles, the files whose change calls for a new install. */
  decidesInstall: RegExp;
  requirements(checkout: ManifestFiles, name: string): Requirement[];
  /** Words among which stands each package that this manifest asks for. */
  namesIn?(file: string, text: string): string[];
  /** For a source file that names the release itself, in an import. */
  ofSource?(checkout: ManifestFiles, file: string, name: string, all: Requirement[]): Requirement | undefined;
  /** Where `manifest` is such a source file: the requirements of all of them. */
  inSources?(checkout: ManifestFiles, manifest: string, name: string): Requirement[] | undefined;
  /** Why the move cannot be installed as it is, each as a sentence with its cure. */
  obstacles?(checkout: ManifestFiles, move: SdkMove): string[];
  /** Where each major is a package of its own: the edits that name the new one. */
  renameMajor?(checkout: ManifestFiles, move: SdkMove): Edit[];
};

/** The nearest folder, from `dir` upwards, that holds one of these files. */
export function packageFolder(repo: string, manifests: readonly string[], dir: string): string | undefined {
  return foldersUp(dir).find((folder) =>
    manifests.some((name) => readSource(repo, posix.join(folder, name)) !== undefined),
  );
}

export function manifestFilesOf(repo: string, files: readonly string[]): ManifestFiles {
  const load = memoized((file) => readSource(repo, file));
  return {
    files,
    read: (file) => load(file) ?? "",
    nearest: (folder, names) =>
      foldersUp(folder)
        .flatMap((each) => names.map((name) => posix.join(each, name)))
        .find((file) => load(file) !== undefined),
  };
}

/** The folder and those above it, ending with `.`. */
export function foldersUp(folder: string): string[] {
  const parent = posix.dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUp(parent)];
}

/** A run asks for some fifty packages, and each would go through all files again. */
const namedIn = memoizedWeakly((_checkout: ManifestFiles) => new Map<string, string[]>());

export function filesNamed(checkout: ManifestFiles, name: RegExp): readonly string[] {
  const named =
    namedIn(checkout).get(`${name}`) ??
    checkout.files.filter((file) => name.test(file.slice(file.lastIndexOf("/") + 1)));
  namedIn(checkout).set(`${name}`, named);
  return named;
}

/** Parses each text of a checkout once. */
export function parsing<T>(parse: (text: string) => T): (checkout: ManifestFiles) => (text: string) => T {
  return memoizedWeakly((_checkout: ManifestFiles) => memoized(parse));
}

/** Each match's `range` group and its place. The pattern needs the `d` and `g` flags. */
export function rangesIn(
  checkout: ManifestFiles,
  file: string,
  pattern: RegExp,
): Required<Pick<Requirement, "range" | "written">>[] {
  return [...checkout.read(file).matchAll(pattern)].map((match) => {
    const after = match.index + match[0].length;
    const [start, end] = match.indices?.groups?.range ?? [after, after];
    return { range: match.groups?.range ?? "", written: { file, start, end } };
  });
}

/** The release that a range names, when it allows no other. */
export function exactRelease(range: string): string | undefined {
  return /^(?:={1,3}\s*)?v?(\d+\.\d+\.\d+(?:[-.]?[a-z][\w.]*)?)$/i
    .exec(range.trim())?.[1]
    ?.match(/.*(?<!\.x)$/)?.[0];
}
