import { basename, dirname, extname } from "node:path/posix";
import type { CodeIndex } from "../../code/index/code-index.ts";
import { impactOf } from "../../code/index/impact.ts";
import { repoMap } from "../../code/index/repo-map.ts";
import type { Definition } from "../../code/index/symbols.ts";
import { isTestFile } from "../../code/test-files.ts";
import type { Excerpts } from "./excerpts.ts";
import { tagged } from "./quoting.ts";

/** A file that the work is probably about, with its likeliest definitions first. */
export type Target = { path: string; symbols: readonly Definition[] };

/** Shares of the budget. A part that leaves some of its share hands it to the next. */
const TARGET_SHARES = [0.26, 0.14, 0.08, 0.06, 0.06];
const UNTIL_TESTS = 0.72;
const UNTIL_USED = 0.83;
const UNTIL_CALLERS = 0.91;
/** One long neighbour must not crowd out the others. */
const NEIGHBOUR_SHARE = 0.04;
const SYMBOLS_PER_TARGET = 3;
const MAX_TEST_FILES = 2;
const MANIFESTS = ["package.json", "pyproject.toml", "go.mod", "Gemfile", "composer.json", "pom.xml"];

/** Fills what is left of `excerpts`: targets, their tests, what they use, their callers, and the map. */
export function gatherContext(index: CodeIndex, excerpts: Excerpts, located: readonly Target[]): void {
  const budget = excerpts.left();
  const roomUntil = (share: number): number => excerpts.left() - budget * (1 - share);
  const targets = located.slice(0, TARGET_SHARES.length);
  let reached = 0;
  for (const [rank, target] of targets.entries()) {
    reached += TARGET_SHARES[rank] ?? 0;
    addTarget(excerpts, target, "may need the change", roomUntil(reached));
  }

  for (const [rank, test] of testsOf(index, targets).entries()) {
    addTarget(excerpts, test, "tests that code", roomUntil(UNTIL_TESTS) / (rank === 0 ? 1.5 : 1));
  }
  const manifest = nearest(index, targets[0]?.path ?? "", MANIFESTS);
  if (manifest) excerpts.add(manifest, "the manifest", undefined, budget * NEIGHBOUR_SHARE);

  const leading = targets.flatMap((target) => target.symbols.slice(0, SYMBOLS_PER_TARGET));
  const addNeighbours = (
    of: (symbol: Definition) => readonly Definition[],
    verb: string,
    until: number,
  ): void => {
    for (const symbol of leading) {
      for (const neighbour of of(symbol).filter(({ file }) => !isTestFile(file))) {
        const room = Math.min(roomUntil(until), budget * NEIGHBOUR_SHARE);
        excerpts.addDefinition(neighbour, `${verb} ${symbol.qualifiedName}`, room);
      }
    }
  };
  addNeighbours(index.usedBy, "used by", UNTIL_USED);
  addNeighbours(index.callersOf, "calls", UNTIL_CALLERS);

  const focus = targets.map((target) => target.path);
  const tokens = Math.floor(0.95 * Math.min(excerpts.left(), budget * (1 - UNTIL_USED)));
  excerpts.addNote(tagged("map", repoMap(index, { tokens, focus })));
}

/** The whole file if it fits in `room` tokens, else its likeliest definitions and its outline. */
export function addTarget(excerpts: Excerpts, { path, symbols }: Target, why: string, room: number): void {
  if (excerpts.add(path, why, undefined, room)) return;
  const floor = excerpts.left() - room;
  for (const symbol of symbols) excerpts.addDefinition(symbol, why, excerpts.left() - floor - room / 4);
  excerpts.addOutline(path, why, excerpts.left() - floor);
}

/** Tests that name the targets' symbols or are named after their files come before those that only import them. */
function testsOf(index: CodeIndex, targets: readonly Target[]): Target[] {
  const scores = new Map<string, number>();
  const using = new Map<string, Definition[]>();
  const credit = (file: string, amount: number): void =>
    void scores.set(file, (scores.get(file) ?? 0) + amount);
  for (const [rank, { path, symbols }] of targets.entries()) {
    const weight = 1 / (rank + 1);
    const stem = basename(path, extname(path)).toLowerCase();
    for (const test of impactOf(index, [{ file: path }]).tests) {
      const isNamesake =
        basename(test)
          .toLowerCase()
          .replace(/^test_|[._-]?(test|spec)s?(?=\.)|\.\w+$/g, "") === stem;
      credit(test, weight * (isNamesake ? 3 : index.dependenciesOf(test).includes(path) ? 0.5 : 0.01));
    }
    for (const symbol of symbols.slice(0, SYMBOLS_PER_TARGET)) {
      const references = index.referencesTo(symbol).filter(({ file }) => isTestFile(file));
      for (const file of new Set(references.map((reference) => reference.file))) credit(file, weight);
      for (const { file, within } of references)
        if (within) using.set(file, [...(using.get(file) ?? []), within]);
    }
  }
  const ranked = [...scores].sort((a, b) => b[1] - a[1]).map(([file]) => file);
  // With no related test, any one shows how tests are written here.
  const files =
    ranked.length > 0 ? ranked.slice(0, MAX_TEST_FILES) : index.files.filter(isTestFile).slice(0, 1);
  return files.map((path) => ({
    path,
    symbols: [...(using.get(path) ?? []), ...index.definitionsIn(path).slice(-2)],
  }));
}

function nearest(index: CodeIndex, file: string, names: readonly string[]): string | undefined {
  const folder = dirname(file);
  const found = names
    .map((name) => (folder === "." ? name : `${folder}/${name}`))
    .find((path) => index.list.files.includes(path));
  return found ?? (folder === "." ? undefined : nearest(index, folder, names));
}
