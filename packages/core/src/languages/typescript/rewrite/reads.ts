import { camel, snake } from "../../../code/names.ts";
import type { Node } from "../../../code/parser.ts";
import type { FileToRewrite, Lookup, Reading, Refusal, Splice, Written } from "../../../code/printer.ts";
import {
  along,
  around,
  enclosing,
  fits,
  indentAt,
  insert,
  layOut,
  mayLack,
  mayStop,
  outermost,
  partsOf,
  rangeOf,
  replace,
  unparenthesized,
  valueName,
  withComments,
} from "../../rewrite-text.ts";
import { openedWith } from "./bodies.ts";
import { underDeadCast } from "./casts.ts";
import { guardsAmong } from "./guards.ts";
import { hasTypes, helperFor, isLoose, type Missing, pathAfter } from "./helper.ts";
import { type Hoist, hoistFrom, surelyFollows } from "./hoisting.ts";
import {
  CONDITIONS,
  constantFor,
  guardAmong,
  hoistingPoints,
  isDirect,
  losesNarrowing,
  TOLERANT,
  useOfRead,
} from "./narrowing.ts";
import { BLOCKS, rootOf, shortCircuits, standsAlone, useOf, type ValueUse, WRAPPERS } from "./syntax.ts";

export function reads(readings: Reading[], draft: FileToRewrite): Written {
  const splices: Splice[] = [];
  let rest = readings;
  for (const test of hoistingPoints(readings)) {
    const hoist = rest.includes(test) ? hoistFrom(test, rest, draft) : undefined;
    const absent = hoist && constantFor(hoist);
    if (!hoist || !absent) continue;
    splices.push(...hoisted(hoist, test, absent === "never" ? "throws" : absent, draft));
    rest = rest.filter((reading) => !hoist.readings.includes(reading));
  }
  if (hasTypes(draft) && losesNarrowing(rest)) {
    return {
      left: "A condition narrows this read's type, and the new read cannot be put in a constant ahead of it. Assign it to a variable, then run again.",
    };
  }
  for (const reading of rest) {
    const written = inPlace(reading, guardAmong(reading, rest), draft);
    if ("left" in written) return written;
    splices.push(...written.map((splice) => keptApart(splice, reading)));
  }
  return splices;
}

/** Without semicolons, a statement that begins with a parenthesis would call the line above. */
function keptApart(splice: Splice, reading: Reading): Splice {
  const statement = enclosing(reading.last.node, ["expression_statement"]);
  if (
    !splice.text.startsWith("(") ||
    statement?.startIndex !== splice.start ||
    statement.text.startsWith("(")
  )
    return splice;
  const above = partsOf(statement.parent).findLast((part) => part.endIndex <= splice.start);
  const joins = above && BLOCKS.includes(statement.parent?.type ?? "") && !above.text.endsWith(";");
  return joins ? { ...splice, text: `;${splice.text}` } : splice;
}

/** The whole read as text, for a place where the receiver is written again. */
export function readText(
  lookup: Lookup,
  receiver: Node,
  missing: Missing,
  draft: FileToRewrite,
): { before: string; after: string; splices: Splice[] } {
  const path = lookup.branches[0] ?? [];
  const lacking = mayStop(path) || path.some(mayLack);
  const soft = !raisesAtIndex(lookup, missing, draft);
  if (isDirect(lookup) && (missing !== "throws" || !lacking || !soft)) {
    const after =
      pathAfter(path, { soft, loose: isLoose(lookup, draft), selector: lookup.selector }, draft) +
      fallbackFor(lookup, missing);
    return { before: "", after, splices: [] };
  }
  const { name, splices } = helperFor(lookup, missing, receiver, draft);
  return { before: `${name}(`, after: ")", splices };
}

/** Only an empty list ends the path early, and reading a field of its first item then raises with no helper. */
function raisesAtIndex(lookup: Lookup, missing: Missing, draft: FileToRewrite): boolean {
  const path = lookup.branches[0] ?? [];
  const isPlain = !path.some(mayLack) && !path.at(-1)?.list && !lookup.selector;
  return missing === "throws" && isPlain && !isLoose(lookup, draft) && draft.trustsIndexes();
}

/** What turns the soft path's own null or undefined into the one that the old read gave. */
function fallbackFor(lookup: Lookup, missing: Missing): string {
  const path = lookup.branches[0] ?? [];
  const leaf = path.at(-1);
  if (missing === "null" && (mayStop(path) || leaf?.optional)) return " ?? null";
  return missing === "undefined" && leaf?.nullable && !lookup.reshaped ? " ?? undefined" : "";
}

function hoisted(
  { statement, block, readings }: Hoist,
  test: Reading,
  missing: Missing,
  draft: FileToRewrite,
): Splice[] {
  const { receiver } = test.first;
  const uncast = readings.every((reading) => underDeadCast(reading, draft)) && underDeadCast(test, draft);
  const { before, after, splices } = readText(
    uncast ? { ...test, typed: true } : test,
    receiver,
    missing,
    draft,
  );
  const name = draft.local(
    [valueName(test), `${snake(rootOf(receiver)?.text ?? "")}_${test.words.join("_")}`].map(camel),
    block.type.startsWith("switch") ? (block.parent ?? block) : block,
  );
  const kept = uncast || (before ? unparenthesized(receiver) : receiver);
  const value = `${before}${kept.text}${after}${draft.style.semicolons ? ";" : ""}`;
  const uses = readings.map((reading) => replace(reading.last.node, name));
  if (statement.id === block.id)
    return [...splices, ...openedWith(block, [`const ${name} = ${value}`], draft), ...uses];
  const at = withComments(statement, draft.text, /@ts-|-disable-next-line|-ignore\b/).startIndex;
  const margin = indentAt(draft.text, at);
  const line = `const ${name} = ${value}`;
  const lines = fits(line, draft, margin) ? [line] : [`const ${name} =`, `\t${value}`];
  return [
    ...splices,
    insert(at - margin.length, layOut(lines, margin, draft) + draft.style.eol, -1),
    ...uses,
  ];
}

function inPlace(original: Reading, guard: Reading | undefined, draft: FileToRewrite): Splice[] | Refusal {
  const uncast = underDeadCast(original, draft);
  const use = useOfRead(original);
  const whole = wholeOf(original, use);
  const first = uncast ? { ...original.first, receiver: uncast } : original.first;
  const reading = {
    ...original,
    typed: original.typed || !!uncast,
    first,
    last: { ...original.last, node: whole },
  };
  const skips = shortCircuits(original.first.node);
  const relied =
    hasTypes(draft) && reading.reshaped && whole.id !== original.last.node.id
      ? unguardedMentions(reading)
      : [];
  if (relied.length > 0 && (skips || !relied.some((mention) => surelyFollows(mention, whole)))) {
    return {
      left: "The cast hid that the value can be null, and not every use of its variable tests for that. Add the test, then run again.",
    };
  }
  const missing = relied.length > 0 ? "throws" : missingFor(reading, use, skips, !!guard);
  if (isDirect(reading)) {
    const path = reading.branches[0] ?? [];
    const print = (soft: boolean): string =>
      pathAfter(
        path,
        {
          soft,
          loose: isLoose(reading, draft),
          optional: first.optional,
          subscripts: first.form === "subscript",
          selector: reading.selector,
        },
        draft,
      );
    const narrowed = guard && isDirect(guard) && useOfRead(guard) !== "exact" && !reading.selector;
    const certain = !mayStop(path) && !path.some(mayLack);
    // `order.buyer.id` raised for a null buyer, and a plain path that ends in a required field does too.
    const raisedBefore =
      original.first !== original.last && reading.absent === "never" && !path.slice(-1).some(mayLack);
    const unchecked = hasTypes(draft) ? use === "member" && !reading.typed : use === "member" || raisedBefore;
    const raisesItself = (unchecked && !reading.selector) || raisesAtIndex(reading, missing, draft);
    if (certain || (narrowed && !CONDITIONS.includes(use)) || (raisesItself && !skips)) {
      return along(reading, print(false), draft);
    }
    const fallback = TOLERANT.includes(use) || use === "member" ? "" : fallbackFor(reading, missing);
    if (missing !== "throws" && fallback === "") return along(reading, print(true), draft);
    if (missing !== "throws" && !(skips && missing === "null")) {
      const [open, close] = standsAlone(whole) ? ["", ""] : ["(", ")"];
      return along(reading, print(true) + fallback + close, draft, open);
    }
  }
  if (skips) return behindTest(reading, use, missing, draft);
  const { name, splices } = helperFor(reading, missing, whole, draft);
  return [...splices, ...around(whole, unparenthesized(first.receiver), `${name}(`, ")")];
}

/** The uses of the read's variable that compile only if it cannot be null. */
function unguardedMentions({ mentions = [] }: Reading): Node[] {
  const guardOf = guardsAmong(mentions, "undefined");
  return mentions.filter((mention) => useOf(mention) === "member" && !guardOf(mention));
}

/** The read with the casts and the `!` that its rewrite makes wrong or needless. */
function wholeOf(reading: Reading, use: ValueUse): Node {
  const { node } = reading.last;
  if (reading.reshaped) {
    // The outermost parentheses may be those of an `if`.
    const wrapped = outermost(node, WRAPPERS);
    return unparenthesized(wrapped);
  }
  const asserted = use === "asserted" && node.parent?.type === "non_null_expression";
  return asserted && node.parent && !shortCircuits(node) && mayStop(reading.branches[0] ?? [])
    ? node.parent
    : node;
}

/** The value is cast to a type with undefined in it, or goes to a variable that is tested before each use. */
function takesUndefined({ last: { node }, mentions = [] }: Reading): boolean {
  if (node.parent?.type === "as_expression")
    return /\|\s*undefined\b/.test(partsOf(node.parent)[1]?.text ?? "");
  const guardOf = guardsAmong(mentions, "undefined");
  const copes = (mention: Node): boolean => TOLERANT.includes(useOf(mention)) || !!guardOf(mention);
  return node.parent?.type === "variable_declarator" && mentions.length > 0 && mentions.every(copes);
}

function missingFor(reading: Reading, use: ValueUse, skips: boolean, guarded: boolean): Missing {
  // A test of a child shares the helper that reads that child.
  const natural = reading.absent === "null" && !(use === "test" && reading.old?.[1]) ? "null" : "undefined";
  if (TOLERANT.includes(use) || use === "exact" || skips || takesUndefined(reading)) return natural;
  const needed = reading.absent === "never" || use === "member" || use === "asserted";
  return needed || (guarded && reading.last.node.parent?.type !== "as_expression") ? "throws" : natural;
}

/** `a?.b` gives undefined for a missing `a`, so the new read stands behind a test of `a`. */
function behindTest(
  reading: Reading,
  use: ValueUse,
  missing: Missing,
  draft: FileToRewrite,
): Splice[] | Refusal {
  const { receiver } = reading.first;
  const whole = reading.last.node;
  if (
    !rootOf(receiver) ||
    draft.holdsSite(rangeOf(receiver)) ||
    use === "member" ||
    !reading.first.optional
  ) {
    return {
      left: "This read is part of an optional chain whose receiver would have to be evaluated twice. Assign the receiver to a variable, then run again.",
    };
  }
  const { before, after, splices } = readText(reading, receiver, missing, draft);
  const read = before ? `${before}${unparenthesized(receiver).text}${after}` : `${receiver.text}${after}`;
  const operand = after.includes(" ?? ") ? `(${read})` : read;
  const text = use === "test" ? ` && ${operand}` : ` ? ${operand} : undefined`;
  const chained = use === "test" && /^(&&|\?)$/.test(whole.nextSibling?.text ?? "");
  const [open, close] = standsAlone(whole) || chained ? ["", ""] : ["(", ")"];
  return [...splices, ...around(whole, receiver, open, text + close)];
}
