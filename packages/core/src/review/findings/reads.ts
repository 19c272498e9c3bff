import type { Syntax } from "../../code/syntax.ts";
import type { Hunk } from "../../patch/hunks.ts";
import { memoizedWeakly } from "../../run/collections.ts";
import type { Change } from "../../run/record/change.ts";
import type { Finding } from "../../run/record/review.ts";
import type { Site } from "../../run/record/site.ts";
import { nodesIn, type PatchedFile, rangeOfLines } from "../patched-file.ts";
import { closest, isCall, isComment, isFunction, memberName, partsOf, within } from "../syntax.ts";
import { excerpt, type Finder, type Subject } from "./subject.ts";

const EMPTY = /^(null|undefined|void 0|None|nil|NaN|0|""|''|\[\]|\{\})$/;
const READ_KINDS: Site["kind"][] = ["read", "destructure", "subscript", "accessor"];

export const lostReads: Finder = (subject) =>
  subject.files
    .filter(({ isTest, now }) => !isTest && now)
    .flatMap((file) =>
      file.hunks.flatMap(
        (hunk) =>
          nulledRead(file, hunk) ??
          unreplacedSite(subject, file, hunk) ??
          deletedRead(subject, file, hunk) ??
          [],
      ),
    );

/** The name that `a.b`, `a["b"]` or `a.get("b")` reads, or that a pattern takes out. */
function fieldRead(node: Syntax): string | undefined {
  if (node.parent && isCall(node.parent) && node.field === "function") return undefined;
  if (node.field === "left" && node.parent?.type.includes("assignment")) return undefined;
  if (/^(subscript|subscript_expression|element_reference|index_expression)$/.test(node.type)) {
    return /\[\s*["':](\w+)["']?\s*\]$/.exec(node.text)?.[1];
  }
  if (isCall(node)) return /(?:\.get\(|^getattr\(\w+,)\s*["'](\w+)["'][^()]*\)$/.exec(node.text)?.[1];
  return memberName(node)?.text;
}

/** What a value is given to: a key, a variable, a named argument, or a function's result. */
function slotOf(node: Syntax): string | undefined {
  const { parent } = node;
  if (!parent || !node.named) return undefined;
  if (parent.type === "return_statement") {
    return `return ${closest(parent, isFunction)?.children.find(({ field }) => field === "name")?.text}`;
  }
  const isValue =
    ["value", "right"].includes(node.field) &&
    /pair|declarator|assignment|keyword_argument|short_var/.test(parent.type);
  return isValue ? partsOf(parent)[0]?.text : undefined;
}

/** Reads on the old lines whose field the new lines no longer name. */
function droppedReads(file: PatchedFile, hunk: Hunk): Syntax[] {
  const kept = wordsOf(nodesIn(file.now, hunk.after));
  const reads = nodesIn(file.old, hunk.before).filter((node) => fieldRead(node) !== undefined);
  return reads.filter((node) => !kept.has(fieldRead(node) ?? ""));
}

function wordsOf(nodes: readonly Syntax[]): Set<string> {
  return new Set(tally(nodes).keys());
}

const nodesWrittenIn = (file: PatchedFile): Syntax[] =>
  file.hunks.flatMap(({ after }) => nodesIn(file.now, after));
const textsWrittenIn = memoizedWeakly(
  (file: PatchedFile) => new Set(nodesWrittenIn(file).map(({ text }) => text)),
);
const wordsWrittenIn = memoizedWeakly((files: readonly PatchedFile[]) =>
  wordsOf(files.flatMap(nodesWrittenIn)),
);
const plainWordsOf = memoizedWeakly((words: Set<string>) => plain([...words].join(" ")));

/** How often each word stands in these nodes, outside comments. */
function tally(nodes: readonly Syntax[]): Map<string, number> {
  const counts = new Map<string, number>();
  const tokens = nodes.filter((node) => node.children.length === 0 && !isComment(node));
  for (const word of tokens.flatMap(({ text }) => text.match(/\w+/g) ?? []))
    counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}

/** The slot that took a read now takes nothing, or the lines are the same but for nothing in the read's place. */
function nulledRead(file: PatchedFile, hunk: Hunk): Finding | undefined {
  const dropped = droppedReads(file, hunk).filter(({ text }) => !textsWrittenIn(file).has(text));
  const [before, after] = [nodesIn(file.old, hunk.before), nodesIn(file.now, hunk.after)];
  const wasEmpty = new Set(before.filter(({ text }) => EMPTY.test(text)).map(slotOf));
  const squeezed = (text: string): string => text.replace(/\s+/g, "");
  const without = (text: string, offset: number, node: Syntax): string =>
    squeezed(`${text.slice(0, node.start - offset)}\0${text.slice(node.end - offset)}`);
  for (const empty of after.filter(({ text, named }) => named && EMPTY.test(text))) {
    const slot = slotOf(empty);
    const read = dropped.find((node) => {
      const isSameSlot = slot && !wasEmpty.has(slot) && closest(node, (outer) => slotOf(outer) !== undefined);
      if (
        isSameSlot &&
        slotOf(isSameSlot) === slot &&
        after.filter((other) => slotOf(other) === slot).length === 1
      )
        return true;
      return (
        without(hunk.before.text, hunk.before.start, node) ===
        without(hunk.after.text, hunk.after.start, empty)
      );
    });
    if (!read) continue;
    const message = `The read of ${excerpt(read.text)} is replaced by ${excerpt(empty.text)}. Read its replacement instead.`;
    return { rule: "nulled-read", severity: "error", message, file: file.file, line: empty.line };
  }
  return undefined;
}

/** A migration's site whose name is gone, though the patch names no part of the replacement. */
function unreplacedSite(
  { migrations, files, index }: Subject,
  file: PatchedFile,
  hunk: Hunk,
): Finding | undefined {
  const own = wordsOf(nodesIn(file.now, hunk.after));
  for (const { change, sites } of migrations) {
    const here = sites.filter(
      (site) =>
        site.file === file.file && READ_KINDS.includes(site.kind) && within(site, rangeOfLines(hunk.before)),
    );
    const name = here[0] && file.before?.slice(here[0].start, here[0].end);
    if (!change || !name || own.has(name) || isRespelled(change)) continue;
    const written = wordsWrittenIn(files);
    const wanted = replacementNames(change);
    const callsKnownCode = [...own].some(
      (word) => !hunk.before.text.includes(word) && index.definitionsNamed(word).length > 0,
    );
    // A new variable may be called like a key that the lines had already.
    const before = tally(nodesIn(file.old, hunk.before));
    const isRewritten = [...tally(nodesIn(file.now, hunk.after))].some(
      ([word, count]) => count > (before.get(word) ?? 0),
    );
    const namesIt = wanted.length === 0 || wanted.some((word) => plainWordsOf(written).includes(plain(word)));
    if (isRewritten && (namesIt || callsKnownCode)) continue;
    const message = `The read of \`${change.subject}\` is gone, and nothing reads ${change.replacement ? `\`${change.replacement}\`` : "a replacement"} in its place.`;
    return { rule: "deleted-read", severity: "error", message, file: file.file, line: hunk.after.line };
  }
  return undefined;
}

/** A package's replacement may be a shorter path or another spelling, with no new word in it. */
function isRespelled({ target, replacement, kind }: Change): boolean {
  return target.on === "export" && (replacement !== undefined || kind === "result-changed");
}

function replacementNames({ move, replacement }: Change): string[] {
  const paths = move ? [move.path, ...move.alternatives, ...Object.values(move.children)] : [];
  // A variable that held the old object may now hold its children's parent.
  const parents = Object.values(move?.children ?? {}).map((path) => path.slice(0, -1));
  return [
    ...[...paths, ...parents].flatMap((path) => path.at(-1)?.name ?? []),
    ...(replacement?.match(/\w+(?=\W*$)/) ?? []),
  ];
}

/** `current_period_end` is `CurrentPeriodEnd` in Go and `getCurrentPeriodEnd` in Java. */
function plain(word: string): string {
  return word.replaceAll("_", "").toLowerCase();
}

/** A field that was stored under a key or in a property is simply no longer stored. */
function deletedRead({ files, migrations }: Subject, file: PatchedFile, hunk: Hunk): Finding | undefined {
  const isHere = (site: Site): boolean => site.file === file.file && within(site, rangeOfLines(hunk.before));
  if (migrations.some(({ change, sites }) => change && isRespelled(change) && sites.some(isHere)))
    return undefined;
  const before = nodesIn(file.old, hunk.before);
  const oldWords = wordsOf(before);
  // Lines that say something new are a rewrite, and a function that goes takes its reads along.
  if (
    [...wordsOf(nodesIn(file.now, hunk.after))].some((word) => !oldWords.has(word)) ||
    before.some(isFunction)
  )
    return undefined;
  const written = wordsWrittenIn(files);
  const read = droppedReads(file, hunk).find(
    (node) =>
      !written.has(fieldRead(node) ?? "") &&
      closest(
        node,
        (outer) =>
          /^(pair|keyword_argument|keyed_element|assignment(_expression|_statement)?)$/.test(outer.type) &&
          within(outer, rangeOfLines(hunk.before)),
      ),
  );
  if (!read) return undefined;
  const message = `The read of ${excerpt(read.text)} is deleted, and nothing takes its place.`;
  return { rule: "deleted-read", severity: "warning", message, file: file.file, line: hunk.after.line };
}
