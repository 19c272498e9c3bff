import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { commitAll, git } from "../../packages/core/src/run/testing/scratch.ts";
import { root } from "./command-line.ts";

// npm hands its own flags to scripts as variables, which would steer the npm that a test starts.
export const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_(registry|cache))/.test(name)),
);
export const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: "pipe" });
export const version = JSON.parse(readFileSync(join(root, "package.json"), "utf8")).version;

/** This work tree as a fresh repository of its own, for the length of a test file. */
export function projectCopy(): string {
  const project = mkdtempSync(join(tmpdir(), "driftpatch-project-"));
  beforeAll(() => {
    const files = git(root, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
    for (const file of files.filter((each) => each && existsSync(join(root, each))))
      cpSync(join(root, file), join(project, file));
    commitAll(project);
  });
  afterAll(() => rmSync(project, { recursive: true, force: true }));
  return project;
}
