import { type Node, parserMemory } from "./parser.ts";
import { Syntax } from "./syntax.ts";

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

function word(words: Int32Array, at: number): number {
  return words[at] as number;
}

/** `slice` is the production's range of the field entries. */
function fieldOf(
  words: Int32Array,
  slice: number,
  entries: number,
  { place, inheritedField }: Frame,
): number {
  for (let at = slice & 0xffff, end = at + (slice >>> 16); at < end; at += 1) {
    const entry = word(words, entries + at);
    // The high half is the child's place, under a flag that is set for a hidden child's own fields.
    if (entry >>> 16 === place) return entry & 0xffff;
  }
  return inheritedField;
}

function newFrame(slot: number, outer: Frame | undefined): Frame {
  return { slot, lastSlot: slot, production: 0, place: 0, parent: undefined, inheritedField: 0, outer };
}

/** The tree's named nodes in source order, parents first. With `tokens`, its keywords and punctuation too. */
export function nodesOf(root: Node, source: string, { tokens = false } = {}): Syntax[] {
  const words = new Int32Array(parserMemory.buffer);
  const halves = new Uint16Array(parserMemory.buffer);
  const bytes = new Uint8Array(parserMemory.buffer);
  const { types, fields } = root.tree.language;
  const language = (root.tree.language as unknown as [number])[0] >> 2;
  const aliasesPerProduction = word(words, language + ALIASES_PER_PRODUCTION) & 0xffff;
  const aliases = word(words, language + ALIAS_SEQUENCES) >> 1;
  const metadata = word(words, language + SYMBOL_METADATA);
  const slices = word(words, language + FIELD_SLICES) >> 2;
  const entries = word(words, language + FIELD_ENTRIES) >> 2;

  const nodes: Syntax[] = [];
  let frame: Frame | undefined = newFrame(root.id >> 2, undefined);
  let offset = 0;
  let row = 0;
  while (frame) {
    if (frame.slot > frame.lastSlot) {
      frame = frame.outer;
      continue;
    }
    const head = word(words, frame.slot);
    const tail = word(words, frame.slot + 1);
    const inline = (head & 1) === 1;
    const data = head >> 2;
    const flags = inline ? head >> 1 : word(words, data + FLAGS);
    const start = offset + (inline ? (tail >> 16) & 0xff : word(words, data + PADDING_BYTES));
    const startRow = row + (inline ? (tail >> 8) & 0xf : word(words, data + PADDING_ROWS));
    const end = start + (inline ? tail >>> 24 : word(words, data + SIZE_BYTES));
    const endRow = startRow + (inline ? 0 : word(words, data + SIZE_ROWS));
    const childCount = inline ? 0 : word(words, data + CHILD_COUNT);

    const extra = (flags & EXTRA) !== 0;
    const { production } = frame;
    const alias =
      extra || production === 0
        ? 0
        : (halves[aliases + production * aliasesPerProduction + frame.place] as number);
    const visible = alias !== 0 || (flags & VISIBLE) !== 0;
    const named = alias === 0 ? (flags & NAMED) !== 0 : bytes[metadata + alias * 3 + 1] === 1;
    const fieldId =
      extra || !(childCount > 0 || named || tokens)
        ? 0
        : production === 0
          ? frame.inheritedField
          : fieldOf(words, word(words, slices + production), entries, frame);
    let parent: Syntax | undefined = frame.parent;
    if (visible && (named || tokens)) {
      const symbol = alias || (inline ? (head >> 8) & 0xff : word(words, data + SYMBOL) & 0xffff);
      const type = symbol === ERROR_SYMBOL ? "ERROR" : (types[symbol] ?? "");
      parent = new Syntax(type, fields[fieldId] ?? "", named, parent, source);
      parent.start = start >> 1;
      parent.end = end >> 1;
      parent.line = startRow + 1;
      parent.endLine = endRow + 1;
      nodes.push(parent);
    }

    frame.slot += 2;
    if (!extra) frame.place += 1;
    if (childCount === 0) {
      offset = end;
      row = endRow;
      continue;
    }
    // A last child takes over its parent's frame. Most subtrees are only children.
    if (frame.slot <= frame.lastSlot) frame = newFrame(0, frame);
    frame.slot = data - childCount * 2;
    frame.lastSlot = data - 2;
    frame.production = word(words, data + PRODUCTION) >>> 16;
    frame.place = 0;
    frame.parent = parent;
    frame.inheritedField = visible ? 0 : fieldId;
  }
  return nodes;
}
