import { posix } from "node:path";
import { groupBy, once } from "../run/collections.ts";
import { readSource, withoutBom } from "./source.ts";

/** The repository as module resolution sees it. The root folder is `""`. */
export type FileTree = {
  files: readonly string[];
  has(file: string): boolean;
  /** The files directly in a folder. */
  inFolder(folder: string): readonly string[];
  /** The files with this last path segment. */
  named(name: string): readonly string[];
  read(file: string): string | undefined;
};

/** A language's resolver, made once per repository. */
export type ModuleReader = (tree: FileTree) => (fromFile: string, specifier: string) => readonly string[];

export function fileTree(repo: string, files: readonly string[]): FileTree {
  const all = new Set(files);
  const byFolder = once(() => groupBy(files, folderOf));
  const byName = once(() => groupBy(files, (file) => file.slice(file.lastIndexOf("/") + 1)));
  return {
    files,
    has: (file) => all.has(file),
    inFolder: (folder) => byFolder().get(folder) ?? [],
    named: (name) => byName().get(name) ?? [],
    read(file) {
      const text = all.has(file) ? readSource(repo, file) : undefined;
      return text === undefined ? undefined : withoutBom(text);
    },
  };
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function joinPath(...parts: string[]): string {
  const joined = parts.join("/");
  if (!/(?:^|\/)\.{0,2}(?:\/|$)/.test(joined)) return joined;
  const path = posix.join(".", joined).replace(/\/$/, "");
  return path === "." ? "" : path;
}

/** The folders that hold a path, nearest first, down to the root. */
export function foldersAbove(path: string): string[] {
  const folders = [folderOf(path)];
  for (let folder = folderOf(path); folder !== ""; folder = folderOf(folder)) folders.push(folderOf(folder));
  return folders;
}

/** The files whose path is `tail`, or ends in `/tail`. */
export function endingIn(tree: FileTree, tail: string): string[] {
  const name = tail.slice(tail.lastIndexOf("/") + 1);
  return tree.named(name).filter((file) => file === tail || file.endsWith(`/${tail}`));
}

/** The candidates that share the most leading folders with a file: in a monorepo, its own project's. */
export function nearest(fromFile: string, candidates: readonly string[]): readonly string[] {
  if (candidates.length < 2) return candidates;
  for (const folder of foldersAbove(fromFile)) {
    const inside = candidates.filter((file) => file.startsWith(`${folder}/`));
    if (inside.length > 0) return inside;
  }
  return candidates;
}
