import type { Range } from "../code/printer.ts";
import type { Syntax } from "../code/syntax.ts";
import { isTestFile } from "../code/test-files.ts";
import type { FileChange } from "../patch/edits.ts";
import { type Hunk, hunksOf, type LineSpan } from "../patch/hunks.ts";
import { firstWhere } from "../run/collections.ts";
import { isLockfile } from "../run/policy-paths.ts";
import { type Parsed, parse, within } from "./syntax.ts";

/** A changed file with both of its syntax trees. A side that does not exist, or is not code, has none. */
export type PatchedFile = FileChange & { hunks: Hunk[]; isTest: boolean; old?: Parsed; now?: Parsed };

export async function readPatch(changes: readonly FileChange[]): Promise<PatchedFile[]> {
  const files: PatchedFile[] = [];
  for (const change of changes.filter(({ file }) => !isLockfile(file))) {
    const [old, now] = [await parse(change.file, change.before), await parse(change.file, change.after)];
    files.push({ ...change, hunks: hunksOf(change), isTest: isTestFile(change.file), old, now });
  }
  return files;
}

export function rangeOfLines({ start, text }: LineSpan): Range {
  return { start, end: start + text.length };
}

/** The nodes that lie wholly on these lines. */
export function nodesIn(parsed: Parsed | undefined, span: LineSpan): Syntax[] {
  return nodesWithin(parsed?.nodes ?? [], rangeOfLines(span));
}

/** `nodes` are in source order, so a file with many hunks is not walked once for each. */
export function nodesWithin(nodes: readonly Syntax[], range: Range): Syntax[] {
  const from = (offset: number): number => firstWhere(nodes, ({ start }) => start >= offset);
  return nodes.slice(from(range.start), from(range.end + 1)).filter((node) => within(node, range));
}

/** The nodes of the patched side that have no counterpart before, where `keyOf` says which are alike. */
export function added(file: PatchedFile, keyOf: (node: Syntax) => string | undefined): Syntax[] {
  const spare = new Map<string, number>();
  for (const key of file.old?.nodes.map(keyOf) ?? [])
    if (key !== undefined) spare.set(key, (spare.get(key) ?? 0) + 1);
  const isChanged = (node: Syntax): boolean => {
    const hunk = file.hunks[firstWhere(file.hunks, ({ after }) => node.start < rangeOfLines(after).end)];
    return hunk !== undefined && node.end > hunk.after.start;
  };
  // Untouched nodes use up the old ones first, so that the one reported is the one that the patch wrote.
  const keyed = file.now?.nodes.filter((node) => keyOf(node) !== undefined) ?? [];
  return [...keyed.filter((node) => !isChanged(node)), ...keyed.filter(isChanged)].filter((node) => {
    const key = keyOf(node) ?? "";
    spare.set(key, (spare.get(key) ?? 0) - 1);
    return (spare.get(key) ?? 0) < 0;
  });
}

/** The patch read backwards: what it adds is what the patch removes. */
export function reversed(file: PatchedFile): PatchedFile {
  const hunks = file.hunks.map(({ before, after }) => ({ before: after, after: before }));
  return { ...file, before: file.after, after: file.before, old: file.now, now: file.old, hunks };
}
