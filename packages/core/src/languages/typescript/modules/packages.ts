import { type FileTree, folderOf, foldersAbove, joinPath, nearest } from "../../../code/file-tree.ts";
import { type Json, objectOf, readJson, stringsOf } from "../../../code/json-file.ts";
import { groupBy, memoized } from "../../../run/collections.ts";
import { matchPattern } from "./aliases.ts";

const BUILD_FOLDER = /^(?:\.\/)?(?:dist|build|lib|out|esm|cjs)\/(?:(?:esm?|cjs|types|src)\/)?/;
const DEPENDENCY_FIELDS = ["dependencies", "devDependencies", "peerDependencies", "optionalDependencies"];

type Packages = {
  /** Paths for `name` or `name/subpath`, where a package of the repository has that name. */
  byName(fromFile: string, specifier: string): string[];
  /** Paths for `#name`, from the `imports` of the nearest package. */
  internal(fromFile: string, specifier: string): string[];
  /** Paths for the entry point of the package in a folder. */
  entries(folder: string): string[];
};

/** Packages are found by their manifests, not by workspace globs, so every package manager's layout works. */
export function workspacePackages(tree: FileTree): Packages {
  const manifest = memoized((file) => readJson(tree, file) ?? {});
  let manifestsByName: Map<string, string[]> | undefined;

  function named(fromFile: string, name: string): readonly string[] {
    manifestsByName ??= groupBy(["package.json", "deno.json"].flatMap(tree.named), (file) =>
      stringsOf(manifest(file).name).join(),
    );
    const own = manifestsByName.get(name);
    if (own) return nearest(fromFile, own).map(folderOf);
    return linkedAbove(folderOf(fromFile)).flatMap((folders) => folders.get(name) ?? []);
  }

  const linkedAbove = memoized((folder) =>
    foldersAbove(`${folder}/file`)
      .map((each) => linked(joinPath(each, "package.json")))
      .filter(({ size }) => size > 0),
  );

  const linked = memoized((file) => {
    const folders = new Map<string, string>();
    for (const field of DEPENDENCY_FIELDS) {
      for (const [name, range] of Object.entries(objectOf(manifest(file)[field]))) {
        const path = /^(?:file|link|portal):(.+)/.exec(stringsOf(range).join())?.[1];
        if (path) folders.set(name, joinPath(folderOf(file), path));
      }
    }
    return folders;
  });

  function inPackage(folder: string, subpath: string): string[] {
    const fields = {
      ...manifest(joinPath(folder, "deno.json")),
      ...manifest(joinPath(folder, "package.json")),
    };
    const bySubpath = Object.keys(objectOf(fields.exports)).some((key) => key.startsWith("."));
    const exported = targetsOf(bySubpath ? objectOf(fields.exports) : { ".": fields.exports }, `.${subpath}`);
    const usual =
      subpath === ""
        ? [...stringsOf([fields.source, fields.module, fields.main, fields.types]), "src/index", "index"]
        : [`.${subpath}`, `src${subpath}`];
    return withSources(folder, [...exported, ...usual]);
  }

  const pathsIn = memoized((folder) => memoized((subpath) => inPackage(folder, subpath)));

  return {
    byName(fromFile, specifier) {
      const [, name = "", subpath = ""] = /^((?:@[^/]+\/)?[^/]+)(.*)$/.exec(specifier) ?? [];
      return name === "" ? [] : named(fromFile, name).flatMap((folder) => pathsIn(folder)(subpath));
    },
    internal: (fromFile, specifier) =>
      (specifier.startsWith("#") ? foldersAbove(fromFile) : []).flatMap((folder) =>
        withSources(
          folder,
          targetsOf(objectOf(manifest(joinPath(folder, "package.json")).imports), specifier),
        ),
      ),
    entries: (folder) => (tree.has(joinPath(folder, "package.json")) ? inPackage(folder, "") : []),
  };
}

/** Every condition's target, where `resolve.exports` gives one: which applies depends on a build that has not run. */
function targetsOf(map: Json, key: string): string[] {
  const leaves = (value: unknown): string[] =>
    typeof value === "object" && value !== null ? Object.values(value).flatMap(leaves) : stringsOf(value);
  const match = matchPattern(map, key);
  return match ? leaves(match.value).map((target) => target.split("*").join(match.star)) : [];
}

/** A manifest names build output, which is not checked in: its source comes first. */
function withSources(folder: string, targets: string[]): string[] {
  return targets
    .flatMap((target) => {
      if (!BUILD_FOLDER.test(target)) return [target];
      const stem = target.replace(BUILD_FOLDER, "").replace(/(\.d)?\.[cm]?[jt]s$/, "");
      return [`src/${stem}`, target, stem];
    })
    .map((target) => joinPath(folder, target));
}
