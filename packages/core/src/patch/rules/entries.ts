import type {
  Entry,
  Literal,
  Range,
  Refusal,
  Retyping,
  Slot,
  Splice,
  Written,
} from "../../code/languages/printer.ts";
import {
  appended,
  enclosing,
  fits,
  indentAt,
  insert,
  lineEnd,
  lineStart,
  sameName,
  startsLine,
} from "../../code/languages/printer-text.ts";
import type { Step } from "../../run/record/change.ts";
import { applyReplacements } from "../edits.ts";
import { grouped, type Source } from "../rule.ts";

/** The value of `entry` goes to `path`. `replaces` is the entry of the literal that it comes out of. */
export type EntryMove = { entry: Entry; path: Step[]; replaces: Entry; keep?: boolean };

export type Moving = Source & {
  literal: Literal;
  retyping?: Retyping;
  /** Other edits of this rule. Those inside a value travel with it. */
  inner: Splice[];
  /** A value may join the elements of a list that is already written. */
  joinsLists: boolean;
};

type Moves = [EntryMove, ...EntryMove[]];

const inside = (splice: Range, range: Range): boolean =>
  splice.start >= range.start && splice.end <= range.end;
const valueRange = (entry: Entry): Range => ({ start: entry.valueStart, end: entry.end });

/** Moves entries of a literal below new keys: in place where they stand together, else by copying their values. */
export function moveEntries(moves: readonly EntryMove[], moving: Moving): Written {
  const { literal, draft } = moving;
  if (moves.some(({ path }) => path.at(-1)?.list !== false))
    return { left: "The replacement takes a list where this gives one value." };
  const splices: Splice[] = [];
  const copied: EntryMove[] = [];
  const removed = new Set<Entry>();
  for (const group of grouped(moves, ({ path }) => path[0]?.name)) {
    const [first] = group;
    const taken = literal.entries.some((entry) => sameName(entry.key, first.path[0]?.name ?? ""));
    const inPlace = !taken && standTogether(group, moving);
    if (!inPlace && group.some(({ entry }) => draft.holdsSite(valueRange(entry)))) {
      return { left: "Its value would have to move, and holds another site." };
    }
    const written = inPlace
      ? wrap(group, moving)
      : taken
        ? join(literal, group, 0, moving)
        : gather(group, moving);
    if ("left" in written) return written;
    splices.push(...written);
    if (inPlace) continue;
    copied.push(...group);
    for (const move of group)
      if (!move.keep && (taken || move.replaces !== first.replaces)) removed.add(move.replaces);
  }
  const staying = moving.inner.filter((splice) => !copied.some(({ entry }) => inside(splice, entry)));
  return [...splices, ...staying, ...removals([...removed], moving)];
}

function standTogether(group: Moves, { draft, literal }: Moving): boolean {
  const parent = (move: EntryMove): string =>
    move.path
      .slice(0, -1)
      .map((step) => step.name)
      .join(".");
  return group.every((move, index) => {
    const before = group[index - 1]?.entry;
    const between = before
      ? draft.text.slice(before.end, move.entry.start).replace(/(\/\/|#).*|\/\*[\s\S]*?\*\//g, "")
      : "";
    return (
      literal.entries.includes(move.entry) &&
      !move.keep &&
      parent(move) === parent(group[0]) &&
      /^[\s,]*$/.test(between)
    );
  });
}

function slotOf(moving: Moving, like: Entry, within: Step[], group: boolean): Slot {
  return { literal: moving.literal, like, within, group, retyping: moving.retyping };
}

const UNKNOWN_TYPE: Refusal = {
  left: "The type of the new parameter group cannot be told from the code here.",
};

/** How the entries of a group are set off: on one line, or each on its own. */
function spacing(
  moving: Moving,
  margin: string,
  broken: boolean,
): { open: string; between: string; close: string } {
  const { draft, printer, literal } = moving;
  if (!broken) {
    const tight = /^\{\S/.test(literal.node.text) ? "" : printer.padding;
    return { open: tight, between: printer.separator && `${printer.separator} `, close: tight };
  }
  const line = draft.style.eol + margin;
  const trailing = /,\s*[)\]}]$/.test(literal.node.text.slice(-200)) ? printer.separator : "";
  // A builder's last call stands level with the others.
  const closing = printer.separator ? line : line + draft.style.indent;
  return {
    open: line + draft.style.indent,
    between: printer.separator + line + draft.style.indent,
    close: trailing + closing,
  };
}

function wrap(group: Moves, moving: Moving): Written {
  const { draft, printer } = moving;
  const { entry: first, path } = group[0];
  const last = group.at(-1)?.entry ?? first;
  const parents = path.slice(0, -1);
  const margin = indentAt(draft.text, first.start);
  const edges = (broken: boolean): [string, string] | undefined => {
    let [open, close] = ["", ""];
    for (const [depth, step] of parents.entries()) {
      const slot = slotOf(moving, first, parents.slice(0, depth), true);
      const brackets = printer.brackets(step, slot, draft);
      if (!brackets) return undefined;
      const space = spacing(moving, margin + draft.style.indent.repeat(depth), broken);
      open += printer.key(step, slot, draft) + brackets[0] + space.open;
      close = space.close + brackets[1] + close;
    }
    return [open, close];
  };
  const text = draft.text.slice(first.start, last.end);
  const broken =
    startsLine(draft.text, first.start) &&
    (text.includes("\n") || !fits(`${edges(false)?.join(text)},`, draft, margin));
  const [open, close] = edges(broken) ?? [];
  if (open === undefined || close === undefined) return UNKNOWN_TYPE;
  const keys = group.map((move, index) => rekeyed(move, index === 0 ? open : "", moving));
  const deeper = broken ? linesWithin({ start: first.start, end: last.end }, moving) : [];
  return [
    ...keys,
    ...deeper.map((at) => insert(at, draft.style.indent.repeat(parents.length), -2)),
    insert(last.end, close, 1),
  ];
}

function rekeyed({ entry, path }: EntryMove, before: string, moving: Moving): Splice {
  const leaf = path.at(-1);
  const key = leaf
    ? moving.printer.key(leaf, slotOf(moving, entry, path.slice(0, -1), false), moving.draft)
    : "";
  if (entry.start < entry.valueStart)
    return { start: entry.start, end: entry.valueStart, text: before + key };
  // A shorthand stays one if its name does.
  const text = leaf?.name === entry.key ? moving.draft.text.slice(entry.start, entry.end) : key + entry.key;
  return { start: entry.start, end: entry.end, text: before + text };
}

/** The starts of the range's later lines, less empty ones and those inside a string. */
function linesWithin(range: Range, { draft, printer }: Source): number[] {
  return [...draft.text.slice(range.start, range.end).matchAll(/\n(?=[ \t]*\S)/g)]
    .map((match) => range.start + match.index + 1)
    .filter((at) => {
      const node = draft.root.descendantForIndex(at - 1, at);
      return !node || !(printer.types.strings.includes(node.type) || enclosing(node, printer.types.strings));
    });
}

function valueText({ entry }: EntryMove, margin: string, moving: Moving): string {
  const { text } = moving.draft;
  if (entry.start === entry.valueStart) return entry.key;
  const range = valueRange(entry);
  const old = indentAt(text, entry.start);
  const shifts = linesWithin(range, moving)
    .filter((at) => text.startsWith(old, at))
    .map((at) => ({ start: at, end: at + old.length, text: margin }));
  const edits = [...moving.inner.filter((splice) => inside(splice, range)), ...shifts].map((splice) => ({
    kind: "replace" as const,
    file: moving.draft.path,
    start: splice.start - range.start,
    end: splice.end - range.start,
    text: splice.text,
  }));
  return applyReplacements(text.slice(range.start, range.end), edits);
}

/** The entries that put these values at their paths from `depth` on, as text. */
function printed(
  moves: readonly EntryMove[],
  depth: number,
  margin: string,
  mayBreak: boolean,
  moving: Moving,
): string[] | undefined {
  const { printer, draft } = moving;
  const texts = grouped(moves, ({ path }) => path[depth]?.name).map((group) => {
    const { path, replaces } = group[0];
    const step = path[depth];
    if (!step) return undefined;
    const slot = slotOf(moving, replaces, path.slice(0, depth), depth < path.length - 1);
    if (!slot.group)
      return group.length === 1
        ? printer.key(step, slot, draft) + valueText(group[0], margin, moving)
        : undefined;
    const brackets = printer.brackets(step, slot, draft);
    const laidOut = (broken: boolean): string | undefined => {
      const inner = printed(group, depth + 1, margin + draft.style.indent, broken, moving);
      const space = spacing(moving, margin, broken);
      return (
        inner &&
        brackets &&
        printer.key(step, slot, draft) +
          brackets[0] +
          space.open +
          inner.join(space.between) +
          space.close +
          brackets[1]
      );
    };
    const flat = laidOut(false);
    return mayBreak && flat && (flat.includes("\n") || !fits(`${flat},`, draft, margin))
      ? laidOut(true)
      : flat;
  });
  return texts.every((text) => text !== undefined) ? texts : undefined;
}

/** A new group where the first of its entries stood. */
function gather(group: Moves, moving: Moving): Written {
  const { draft } = moving;
  const [{ replaces, keep }] = group;
  const [text] =
    printed(group, 0, indentAt(draft.text, replaces.start), startsLine(draft.text, replaces.start), moving) ??
    [];
  if (text === undefined) return UNKNOWN_TYPE;
  return [keep ? appended(replaces, text, draft) : { start: replaces.start, end: replaces.end, text }];
}

/** Into the groups that are already written on the way. */
function join(literal: Literal, moves: readonly EntryMove[], depth: number, moving: Moving): Written {
  const { printer, draft } = moving;
  const splices: Splice[] = [];
  const fresh: EntryMove[] = [];
  for (const group of grouped(moves, ({ path }) => path[depth]?.name)) {
    const step = group[0].path[depth];
    const { value } = literal.entries.find((entry) => sameName(entry.key, step?.name ?? "")) ?? {};
    if (!step || !value) {
      fresh.push(...group);
      continue;
    }
    const holders = (step.list ? (moving.joinsLists && printer.elementsOf(value)) || [] : [value]).map(
      printer.literalOf,
    );
    if (holders.length === 0 || depth === group[0].path.length - 1 || !printer.separator)
      return alreadySet(step);
    for (const holder of holders) {
      const written = holder ? join(holder, group, depth + 1, moving) : alreadySet(step);
      if ("left" in written) return written;
      splices.push(...written);
    }
  }
  if (fresh.length === 0) return splices;
  const last = literal.entries.at(-1);
  const at = last?.start ?? literal.node.startIndex;
  const texts = printed(fresh, depth, indentAt(draft.text, at), !!last && startsLine(draft.text, at), moving);
  if (!texts || (!last && literal.open)) return UNKNOWN_TYPE;
  if (!last) return [...splices, insert(at + 1, printer.padding + texts.join(", ") + printer.padding)];
  return [...splices, ...texts.map((text) => appended(last, text, draft))];
}

function alreadySet(step: Step): Refusal {
  return { left: `\`${step.name}\` is set here too, and the two cannot be merged safely.` };
}

/** Each run of entries goes with one separator: the one after it, or before it at the literal's end. */
function removals(entries: Entry[], { draft: { text }, printer }: Moving): Splice[] {
  const runs: Range[] = [];
  for (const { start, end } of entries.sort((a, b) => a.start - b.start)) {
    const run = runs.at(-1);
    if (run && /^[\s,]*$/.test(text.slice(run.end, start))) run.end = end;
    else runs.push({ start, end });
  }
  return runs.map(({ start, end }) => {
    const rest = text.slice(end, lineEnd(text, end));
    if (startsLine(text, start) && rest.trim() === printer.separator) {
      return { start: lineStart(text, start), end: text.indexOf("\n", end) + 1, text: "" };
    }
    const after = printer.separator ? /^,[ \t]*(?=[^\s)\]}])/.exec(rest)?.[0] : undefined;
    const before = after ? "" : (/,?\s*$/.exec(text.slice(Math.max(0, start - 200), start))?.[0] ?? "");
    return { start: start - before.length, end: end + (after?.length ?? 0), text: "" };
  });
}
