import { type Node, parserMemory } from "../parser.ts";
import type { Syntax } from "./syntax.ts";

// Visiting every node through web-tree-sitter's cursor costs as much as parsing; reading the tree from the
// parser's memory costs a tenth of that. The offsets below are those of tree-sitter's C structs, in 32-bit
// words. The package's version is pinned, and the test beside this file compares every node with the cursor's.

/** `SubtreeHeapData` in subtree.h. A node's children lie just before it, two words each. */
const PADDING_BYTES = 1;
const PADDING_ROWS = 2;
const SIZE_BYTES = 4;
const SIZE_ROWS = 5;
const CHILD_COUNT = 9;
const SYMBOL = 10;
const FLAGS = 11;
const PRODUCTION = 16;
/** Bits of `FLAGS`. An inline leaf has them one place up, behind the bit that marks it as inline. */
const VISIBLE = 1;
const NAMED = 2;
const EXTRA = 4;
/** `TSLanguage` in parser.h. */
const ALIASES_PER_PRODUCTION = 9;
const FIELD_SLICES = 16;
const FIELD_ENTRIES = 17;
const SYMBOL_METADATA = 18;
const ALIAS_SEQUENCES = 21;
const ERROR_SYMBOL = 0xffff;

/** A subtree whose children are being read. Hidden rules have frames but no nodes. */
type Frame = {
  slot: number;
  lastSlot: number;
  production: number;
  /** The child's place in the grammar's rule, which comments do not take. */
  place: number;
  parent: Syntax | undefined;
  inheritedField: number;
  outer: Frame | undefined;
};

/** The tree's named nodes in source order, parents first. They outlive the tree. */
export function namedNodes(root: Node): Syntax[] {
  const words = new Int32Array(parserMemory.buffer);
  const halves = new Uint16Array(parserMemory.buffer);
  const bytes = new Uint8Array(parserMemory.buffer);
  const word = (at: number): number => words[at] as number;
  const { types, fields } = root.tree.language;
  const language = (root.tree.language as unknown as [number])[0] >> 2;
  const aliasesPerProduction = word(language + ALIASES_PER_PRODUCTION) & 0xffff;
  const aliases = word(language + ALIAS_SEQUENCES) >> 1;
  const metadata = word(language + SYMBOL_METADATA);
  const slices = word(language + FIELD_SLICES) >> 2;
  const entries = word(language + FIELD_ENTRIES) >> 2;

  function fieldOf({ production, place, inheritedField }: Frame): number {
    const slice = word(slices + production);
    for (let at = slice & 0xffff, end = at + (slice >>> 16); at < end; at += 1) {
      // The high half is the child's place, under a flag that is set for a hidden child's own fields.
      if (word(entries + at) >>> 16 === place) return word(entries + at) & 0xffff;
    }
    return inheritedField;
  }

  const nodes: Syntax[] = [];
  const slot = root.id >> 2;
  let frame: Frame | undefined = {
    slot,
    lastSlot: slot,
    production: 0,
    place: 0,
    parent: undefined,
    inheritedField: 0,
    outer: undefined,
  };
  let offset = 0;
  let row = 0;
  while (frame) {
    if (frame.slot > frame.lastSlot) {
      frame = frame.outer;
      continue;
    }
    const head = word(frame.slot);
    const tail = word(frame.slot + 1);
    const inline = (head & 1) === 1;
    const data = head >> 2;
    const flags = inline ? head >> 1 : word(data + FLAGS);
    const start = offset + (inline ? (tail >> 16) & 0xff : word(data + PADDING_BYTES));
    const startRow = row + (inline ? (tail >> 8) & 0xf : word(data + PADDING_ROWS));
    const end = start + (inline ? tail >>> 24 : word(data + SIZE_BYTES));
    const endRow = startRow + (inline ? 0 : word(data + SIZE_ROWS));
    const childCount = inline ? 0 : word(data + CHILD_COUNT);

    const extra = (flags & EXTRA) !== 0;
    const { production } = frame;
    const alias =
      extra || production === 0
        ? 0
        : (halves[aliases + production * aliasesPerProduction + frame.place] as number);
    const visible = alias !== 0 || (flags & VISIBLE) !== 0;
    const named = alias === 0 ? (flags & NAMED) !== 0 : bytes[metadata + alias * 3 + 1] === 1;
    const fieldId = extra || !(childCount > 0 || named) ? 0 : fieldOf(frame);
    let parent: Syntax | undefined = frame.parent;
    if (visible && named) {
      const symbol = alias || (inline ? (head >> 8) & 0xff : word(data + SYMBOL) & 0xffff);
      const node: Syntax = {
        type: symbol === ERROR_SYMBOL ? "ERROR" : (types[symbol] ?? ""),
        field: fields[fieldId] ?? "",
        start: start >> 1,
        end: end >> 1,
        line: startRow + 1,
        endLine: endRow + 1,
        parent,
        previous: parent?.last,
        next: undefined,
        first: undefined,
        last: undefined,
      };
      if (parent) {
        if (parent.last) parent.last.next = node;
        else parent.first = node;
        parent.last = node;
      }
      nodes.push(node);
      parent = node;
    }

    frame.slot += 2;
    if (!extra) frame.place += 1;
    if (childCount === 0) {
      offset = end;
      row = endRow;
    } else {
      frame = {
        slot: data - childCount * 2,
        lastSlot: data - 2,
        production: word(data + PRODUCTION) >>> 16,
        place: 0,
        parent,
        inheritedField: visible ? 0 : fieldId,
        outer: frame,
      };
    }
  }
  return nodes;
}
