import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

const MAX_FILE_BYTES = 64 * 1024 * 1024;

/** A clone, bare or not, under any of the names that people give one. */
export function findClone(clones: string, repo: string): string | undefined {
  const names = [
    ...["+", "/", "__", "_", "-"].map((sign) => repo.replace("/", sign)),
    repo.split("/")[1] ?? repo,
  ];
  return names
    .flatMap((name) => [join(clones, name, "repo"), join(clones, name), join(clones, `${name}.git`)])
    .find((dir) => existsSync(join(dir, "HEAD")) || existsSync(join(dir, ".git")));
}

export function hasCommit(clone: string, commit: string): boolean {
  return spawnSync("git", ["cat-file", "-e", `${commit}^{commit}`], { cwd: clone }).status === 0;
}

/** Empty for a file that the commit does not have. */
export function fileAt(clone: string, commit: string, file: string): string {
  return spawnSync("git", ["show", `${commit}:${file}`], {
    cwd: clone,
    encoding: "utf8",
    maxBuffer: MAX_FILE_BYTES,
  }).stdout;
}

/** Leaves the clone as it is. */
export function checkOut(clone: string, commit: string, dir: string): void {
  execFileSync("git", ["clone", "--quiet", "--shared", "--no-checkout", "--", clone, dir], { stdio: "pipe" });
  execFileSync("git", ["checkout", "--quiet", commit], { cwd: dir, stdio: "pipe" });
}
