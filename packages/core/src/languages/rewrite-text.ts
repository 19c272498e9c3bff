import { pascal, singular, snake, wordsOf } from "../code/names.ts";
import type { Node } from "../code/parser.ts";
import type {
  Entry,
  FileToRewrite,
  Literal,
  Lookup,
  Parameters,
  Printer,
  Range,
  Reading,
  Splice,
  Written,
} from "../code/printer.ts";
import type { Step } from "../run/record/change.ts";

/** In the comment of every helper that accepts both shapes. It is how a later run knows to leave one alone. */
export const EITHER_SHAPE = "either shape";
export const BOTH_SHAPES_COMMENT = `Reads ${EITHER_SHAPE}: a webhook's version is set on its endpoint.`;

/** What the value is called. A lone word such as `subscription` says too little, so its holder goes first. */
export function valueName(lookup: Lookup): string {
  const words = lookup.words.flatMap(wordsOf);
  return [...(words.length > 1 ? [] : [holderName(lookup)]), ...words].join("_");
}

/** Names for a helper, best first, for the case that one is taken. */
export function helperNames(verb: string, lookup: Lookup): string[] {
  const full = [holderName(lookup), ...lookup.words].join("_");
  return [`${verb}_${valueName(lookup)}`, `${verb}_${full}`, `read_${valueName(lookup)}`, `read_${full}`];
}

/** The lookup as its helper makes it: one helper serves a file's responses and its webhook payloads. */
export function forHelper<T extends Lookup>(lookup: T): T {
  return { ...lookup, old: lookup.old ?? lookup.oldNearby };
}

export function holderName(lookup: Lookup): string {
  return snake(lookup.holder.object.split(".").at(-1) ?? "") || "payload";
}

export function pathText(steps: readonly Step[]): string {
  return steps.map((step) => step.name + (step.list ? "[0]" : "")).join(".");
}

export function missingMessage(lookup: Lookup): string {
  const path = pathText(lookup.branches[0] ?? []);
  const where = lookup.selector
    ? `${path.replace("[0]", "[]")} for the chosen ${lookup.selector.path[0]}`
    : path;
  return `The ${holderName(lookup).replaceAll("_", " ")} has no ${where}`;
}

export const mayLack = (step: Step): boolean => step.nullable || step.optional;

/** Whether the path can end before its leaf. */
export function mayStop(steps: readonly Step[]): boolean {
  return steps.some((step, index) => step.list || (index < steps.length - 1 && mayLack(step)));
}

/** Helpers with equal keys have equal bodies. */
export function helperKey(lookup: Lookup, ...variant: unknown[]): string {
  return JSON.stringify([lookup.holder, lookup.branches, lookup.old, lookup.want, lookup.selector, variant]);
}

export const rangeOf = (node: Node): Range => ({ start: node.startIndex, end: node.endIndex });
export const replace = (node: Node, text: string): Splice => ({ ...rangeOf(node), text });
export const insert = (at: number, text: string, order = 0): Splice => ({ start: at, end: at, text, order });
export const covers = (node: Node, at: number): boolean => node.startIndex <= at && at < node.endIndex;
export const field = (node: Node | null | undefined, name: string): Node | undefined =>
  node?.childForFieldName(name) ?? undefined;
export const isField = (node: Node, name: string): boolean => field(node.parent, name)?.id === node.id;

export function partsOf(node: Node | null | undefined): Node[] {
  return node?.namedChildren.filter((child) => !child.type.endsWith("comment")) ?? [];
}

export function descendants(node: Node, types: string[]): Node[] {
  return node.descendantsOfType(types).filter((found): found is Node => !!found);
}

export function enclosing(node: Node, types: readonly string[]): Node | undefined {
  let at = node.parent;
  while (at && !types.includes(at.type)) at = at.parent;
  return at ?? undefined;
}

export function outermost(node: Node, wrappers: readonly string[]): Node {
  let at = node;
  while (at.parent && wrappers.includes(at.parent.type)) at = at.parent;
  return at;
}

export function unparenthesized(node: Node): Node {
  const [only, other] = partsOf(node);
  const bare = node.type.startsWith("parenthesized") && only && !other && node.namedChildCount === 1;
  return bare && only.type !== "sequence_expression" ? unparenthesized(only) : node;
}

/** The text of a string literal with nothing to interpolate or escape. */
export function plainString(node: Node | undefined): string | undefined {
  return /^(["'`])([\w.\- ]*)\1$/.exec(node?.text ?? "")?.[2];
}

export function quoted(text: string, quote: string): string {
  return quote + text.replace(quote === "'" ? /['\\]/g : /["\\]/g, "\\$&") + quote;
}

export function lineStart(text: string, at: number): number {
  const start = at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1;
  return start === 0 && text.startsWith("\uFEFF") ? 1 : start;
}

/** Before the line's ending. */
export function lineEnd(text: string, at: number): number {
  const end = text.indexOf("\n", at);
  if (end === -1) return text.length;
  return text[end - 1] === "\r" ? end - 1 : end;
}

export function indentAt(text: string, at: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, at), lineEnd(text, at)))?.[0] ?? "";
}

export function startsLine(text: string, at: number): boolean {
  return text.slice(lineStart(text, at), at).trim() === "";
}

/** Lines that mark each level with a tab, in the file's own indentation and line ending. */
export function layOut(lines: readonly string[], margin: string, draft: FileToRewrite): string {
  const { indent, eol } = draft.style;
  return lines
    .map((line) => line && margin + line.replace(/^\t+/, (tabs) => indent.repeat(tabs.length)))
    .join(eol);
}

export function fits(line: string, draft: FileToRewrite, margin = ""): boolean {
  return layOut([line], margin, draft).replaceAll("\t", "  ").length <= draft.style.width;
}

const FILE_HEADER =
  /^#!|coding[:=]|frozen_string|@ts-(no)?check|@flow|@jsx|@(jest|vitest)-environment|<reference|-disable\s|-ignore-file|licen[cs]e|copyright/i;

/** The node, or the first of the comments that stand directly above it. A file's header stays first. */
export function withComments(node: Node, text: string, keeps: RegExp = /^/): Node {
  let top = node;
  for (let above = top.previousSibling; above?.type.endsWith("comment"); above = top.previousSibling) {
    const touches = above.endPosition.row + 1 >= top.startPosition.row;
    if (!touches || !startsLine(text, above.startIndex) || !keeps.test(above.text)) break;
    top = above;
  }
  const heads = !top.previousSibling && FILE_HEADER.test(text.slice(top.startIndex, node.startIndex));
  return heads ? node : top;
}

/** A definition above `node` and its comments, followed by `gap` empty lines. */
export function defineAbove(node: Node, lines: readonly string[], gap: number, draft: FileToRewrite): Splice {
  const at = withComments(node, draft.text).startIndex;
  const margin = indentAt(draft.text, at);
  const text = layOut(lines, margin, draft).slice(margin.length) + draft.style.eol.repeat(gap + 1) + margin;
  return insert(at, text, Number.MIN_SAFE_INTEGER);
}

/** A definition after the line on which `node` ends, with one empty line between. */
export function defineBelow(node: Node, lines: readonly string[], draft: FileToRewrite): Splice {
  const rest = draft.text.slice(node.endIndex, lineEnd(draft.text, node.endIndex));
  const at = /^\s*(#|\/\/|$)/.test(rest) ? node.endIndex + rest.length : node.endIndex;
  return insert(
    at,
    draft.style.eol.repeat(2) + layOut(lines, indentAt(draft.text, node.startIndex), draft),
    1,
  );
}

export function topLevel(node: Node): Node {
  let at = node;
  while (at.parent?.parent) at = at.parent;
  return at;
}

/** Replaces what `whole` has on each side of `kept`. The kept text is not touched, so edits inside it compose. */
export function around(whole: Node, kept: Node, before: string, after: string): Splice[] {
  // Among insertions at one offset, the widest opens first.
  const order = whole.startIndex - whole.endIndex;
  return [
    { start: whole.startIndex, end: kept.startIndex, text: before, order },
    { start: kept.endIndex, end: whole.endIndex, text: after },
  ].filter((splice) => splice.text !== "" || splice.start < splice.end);
}

/** The read as `receiver` + `path`. A chain that breaks its line before the old name still does. */
export function along(reading: Reading, path: string, draft: FileToRewrite, before = ""): Splice[] {
  const { receiver, form } = reading.first;
  const gap = form === "lenient" ? "" : gapAfter(receiver, reading.first.name, draft);
  const chained = /^(\.|\?|&|-)/.test(path);
  return around(reading.last.node, receiver, before, (chained ? gap : "") + path);
}

function gapAfter(receiver: Node, name: Node, draft: FileToRewrite): string {
  const between = draft.text.slice(receiver.endIndex, name.startIndex);
  return /^([\s\S]*\n[ \t]*)(?:\??\.|&\.|\??->)$/.exec(between)?.[1] ?? "";
}

/** The read as a call of a helper on its receiver. */
export function through(reading: Reading, helper: string, more = ""): Splice[] {
  return around(reading.last.node, unparenthesized(reading.first.receiver), `${helper}(`, `${more})`);
}

/** A lenient read of a field that only changed its name keeps its form. */
export function renamedInPlace(reading: Reading): Splice[] | undefined {
  const { first, last, branches, old } = reading;
  const [step, more] = branches[0] ?? [];
  if (!step || more || step.list || old || branches.length > 1 || first !== last) return undefined;
  return [replace(first.name, first.name.text.replace(first.key, step.name))];
}

/** The splices of each reading, unless one is refused. */
export function each<Item>(items: readonly Item[], write: (item: Item) => Written): Written {
  const written = items.map(write);
  return written.find((one) => "left" in one) ?? written.flatMap((one) => ("left" in one ? [] : one));
}

/** `target = value` as a literal of one entry, whose key begins where the receiver ends. */
export function assignmentAt(name: Node, type: string, accessOf: Printer["accessOf"]): Literal | undefined {
  const node = enclosing(name, [type]);
  const single = (side: Node | undefined): Node | undefined =>
    side?.type === "expression_list" && side.namedChildCount === 1 ? partsOf(side)[0] : side;
  const [target, value] = [single(field(node, "left")), single(field(node, "right"))];
  const access = target && accessOf(target);
  if (!node || !access || !value || !covers(access.name, name.startIndex)) return undefined;
  if (!node.children.some((child) => child?.type === "=")) return undefined;
  const range = { start: access.receiver.endIndex, end: value.endIndex };
  return { node, entries: [{ ...range, key: access.key, valueStart: value.startIndex, value }], open: false };
}

export function entryOf(node: Node, key: string | undefined, value: Node | undefined): Entry[] {
  return value && key !== undefined ? [{ ...rangeOf(node), key, valueStart: value.startIndex, value }] : [];
}

/** The quote around an entry's key, if it has one. */
export function keyQuote(entry: Entry, draft: FileToRewrite): string | undefined {
  return /^\[?(["'])/.exec(draft.text.slice(entry.start, entry.valueStart))?.[1];
}

/** Where one more item goes in a list whose last item is `last`, in that list's layout. */
export function appended(last: Range, item: string, draft: FileToRewrite, separator = ","): Splice {
  const { text, style } = draft;
  const end = lineEnd(text, last.end);
  const [rest, comma = "", comment] = /^(,?)\s*((?:\/\/|#).*)?$/.exec(text.slice(last.end, end)) ?? [];
  if (rest === undefined || !startsLine(text, last.start))
    return insert(last.end, `${separator && `${separator} `}${item}`, 1);
  const line = style.eol + indentAt(text, last.start) + item;
  if (!comment) return insert(last.end, separator + line, 1);
  // A comment stays with the entry that it is about.
  return comma || !separator
    ? insert(end, line + comma, 1)
    : { start: last.end, end, text: separator + rest + line };
}

/** A dotted path of which nothing is known but its lists (`[]`) and its expanded ids (`*`). */
export function stepsOf(path: string): Step[] {
  return (path.match(/[^.]+/g) ?? []).map((part) => ({
    name: part.replace(/\W/g, ""),
    nullable: false,
    optional: false,
    list: part.includes("[]"),
    expandable: part.includes("*"),
  }));
}

const HOLDS_ANY =
  /^(parenthesized_\w+|arguments?|argument_list|keyword_argument|keyed_element|literal_element|return\w*|pair|array_element_initializer|variable_declarator|assignment\w*|expression_list|if|if_statement|elif_clause|body_statement|interpolation|template_substitution)$/;

/** Whether an expression of any precedence can take the node's place. */
export const isStandalone = (node: Node): boolean => HOLDS_ANY.test(node.parent?.type ?? "");

/** A request's parameters on one line. `pair` writes a key with its value, and `null` is the id. */
export function parametersText(
  parameters: Parameters,
  form: { id: string; quote: string; open: string; close: string; pair(name: string, depth: number): string },
  depth = 0,
): string {
  const textOf = (value: Parameters[string]): string => {
    if (value === null) return form.id;
    if (typeof value === "string") return quoted(value, form.quote);
    if (Array.isArray(value)) return `[${value.map(textOf).join(", ")}]`;
    return form.open + parametersText(value, form, depth + 1) + form.close;
  };
  return Object.entries(parameters)
    .map(([name, value]) => form.pair(name, depth) + textOf(value))
    .join(", ");
}

/** A call on one line where that fits, and else with each argument on its own. */
export function callLines(
  start: string,
  args: readonly string[],
  end: string,
  draft: FileToRewrite,
  margin = "\t",
): string[] {
  const given = args.filter(Boolean);
  const whole = `${start}(${given.join(", ")})${end}`;
  return fits(margin + whole, draft) ? [whole] : [`${start}(`, ...given.map((arg) => `\t${arg},`), `)${end}`];
}

/** The class that has a resource's static methods: `invoicePayments` gives `InvoicePayment`. */
export const resourceClass = (method: readonly string[]): string => pascal(singular(method.at(-2) ?? ""));

/** The parts of a path up to its list, and after it. */
export function aroundList(steps: readonly Step[]): [Step[], Step[]] {
  const list = steps.findIndex((step) => step.list) + 1;
  return [steps.slice(0, list).map((step) => ({ ...step, list: false })), steps.slice(list)];
}
