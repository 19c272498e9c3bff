import type { Node } from "../../parser.ts";
import type { Draft, Lookup, Reading, Refusal, Splice, Written } from "../printer.ts";
import {
  along,
  around,
  camel,
  fits,
  indentAt,
  insert,
  layOut,
  mayLack,
  mayStop,
  outermost,
  rangeOf,
  replace,
  unparenthesized,
  valueName,
  withComments,
} from "../printer-text.ts";
import { underDeadCast } from "./printer-casts.ts";
import { guardOf } from "./printer-guards.ts";
import { hasTypes, helperFor, type Missing, pathAfter } from "./printer-helper.ts";
import { type Hoist, hoistFrom, sameVariable } from "./printer-hoisting.ts";
import { rootOf, shortCircuits, standsAlone, type Use, useOf, WRAPPERS } from "./printer-syntax.ts";

const CONDITIONS: Use[] = ["test", "type-test", "exact"];
const TOLERANT: Use[] = ["test", "type-test", "default", "soft-member"];

const useOfRead = (reading: Reading): Use => useOf(reading.last.node);

/** One path gives the value, so it can be written in place. */
const isDirect = (lookup: Lookup): boolean => !lookup.old && !lookup.want && lookup.branches.length === 1;

export function reads(readings: Reading[], draft: Draft): Written {
  const splices: Splice[] = [];
  let rest = readings;
  for (const test of readings.filter((reading) => CONDITIONS.includes(useOfRead(reading)))) {
    const hoist = rest.includes(test) ? hoistFrom(test, rest, draft) : undefined;
    if (!hoist || !isWorthHoisting(hoist)) continue;
    splices.push(...hoisted(hoist, test, draft));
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
    splices.push(...written);
  }
  return splices;
}

function guardAmong(reading: Reading, readings: readonly Reading[]): Reading | undefined {
  const tests = readings.filter((other) => other !== reading && sameVariable(other, reading));
  const nodes = tests.map((test) => test.last.node);
  const guard = guardOf(reading.last.node, {
    nodes,
    missing: tests[0]?.absent === "null" ? "null" : "undefined",
  });
  return tests.find((test) => test.last.node.id === guard?.id);
}

function isWorthHoisting({ readings }: Hoist): boolean {
  const [first] = readings;
  const path = first?.branches[0] ?? [];
  if (!first || (isDirect(first) && !mayStop(path))) return false;
  if (readings.every((reading) => reading.absent !== "never")) return true;
  // A constant that may be undefined cannot serve a use that no test protects.
  const safe = readings.every(
    (reading) => [...CONDITIONS, ...TOLERANT].includes(useOfRead(reading)) || guardAmong(reading, readings),
  );
  return safe && (!isDirect(first) || first.price !== undefined);
}

/** TypeScript narrows a path of members, but not a call or `a ?? null`. */
function losesNarrowing(readings: readonly Reading[]): boolean {
  const lost = (test: Reading): boolean => {
    const byType = /^typeof\b/.test(outermost(test.last.node, WRAPPERS).parent?.text ?? "");
    return (
      byType && test.valueType?.includes(" | ") === true && (!isDirect(test) || useOfRead(test) === "exact")
    );
  };
  return readings.some(
    (test) =>
      test.typed &&
      lost(test) &&
      readings.some(
        (other) => !CONDITIONS.includes(useOfRead(other)) && other.last.node.parent?.type !== "as_expression",
      ),
  );
}

/** The whole read as text, for a place where the receiver is written again. */
export function readText(
  lookup: Lookup,
  receiver: Node,
  missing: Missing,
  draft: Draft,
): { before: string; after: string; splices: Splice[] } {
  const path = lookup.branches[0] ?? [];
  const lacking = mayStop(path) || path.some(mayLack);
  if (isDirect(lookup) && (missing !== "throws" || !lacking)) {
    const after = pathAfter(path, { soft: true, price: lookup.price }, draft) + fallbackFor(lookup, missing);
    return { before: "", after, splices: [] };
  }
  const { name, splices } = helperFor(lookup, missing, receiver, draft);
  return { before: `${name}(`, after: ")", splices };
}

/** What turns the soft path's own null or undefined into the one that the old read gave. */
function fallbackFor(lookup: Lookup, missing: Missing): string {
  const path = lookup.branches[0] ?? [];
  const leaf = path.at(-1);
  if (missing === "null" && (mayStop(path) || leaf?.optional)) return " ?? null";
  return missing === "undefined" && leaf?.nullable && !lookup.reshaped ? " ?? undefined" : "";
}

function hoisted({ statement, block, readings }: Hoist, test: Reading, draft: Draft): Splice[] {
  const missing = test.absent === "null" ? "null" : "undefined";
  const { receiver } = test.first;
  const uncast = readings.every((reading) => underDeadCast(reading, draft)) && underDeadCast(test, draft);
  const { before, after, splices } = readText(
    uncast ? { ...test, typed: true } : test,
    receiver,
    missing,
    draft,
  );
  const name = draft.local(
    camel(valueName(test)),
    block.type.startsWith("switch") ? (block.parent ?? block) : block,
  );
  const kept = uncast || (before ? unparenthesized(receiver) : receiver);
  const value = `${before}${kept.text}${after}${draft.style.semicolons ? ";" : ""}`;
  const at = withComments(statement, draft.text, /@ts-|-disable-next-line|-ignore\b/).startIndex;
  const margin = indentAt(draft.text, at);
  const line = `const ${name} = ${value}`;
  const lines = fits(line, draft, margin) ? [line] : [`const ${name} =`, `\t${value}`];
  return [
    ...splices,
    insert(at - margin.length, layOut(lines, margin, draft) + draft.style.eol, -1),
    ...readings.map((reading) => replace(reading.last.node, name)),
  ];
}

function inPlace(original: Reading, guard: Reading | undefined, draft: Draft): Splice[] | Refusal {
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
  const missing = missingFor(reading, use, skips, !!guard);
  if (isDirect(reading)) {
    const path = reading.branches[0] ?? [];
    const print = (soft: boolean): string =>
      pathAfter(
        path,
        { soft, optional: first.optional, subscripts: first.form === "subscript", price: reading.price },
        draft,
      );
    const narrowed = guard && isDirect(guard) && useOfRead(guard) !== "exact" && !reading.price;
    const certain = !mayStop(path) && !path.some(mayLack);
    const raisesItself = use === "member" && !reading.price && !(hasTypes(draft) && reading.typed);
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

/** The read with the casts and the `!` that its rewrite makes wrong or needless. */
function wholeOf(reading: Reading, use: Use): Node {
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

function missingFor(reading: Reading, use: Use, skips: boolean, guarded: boolean): Missing {
  const natural = reading.absent === "null" ? "null" : "undefined";
  if (TOLERANT.includes(use) || use === "exact" || skips) return natural;
  const needed = reading.absent === "never" || use === "member" || use === "asserted";
  return needed || (guarded && reading.last.node.parent?.type !== "as_expression") ? "throws" : natural;
}

/** `a?.b` gives undefined for a missing `a`, so the new read stands behind a test of `a`. */
function behindTest(reading: Reading, use: Use, missing: Missing, draft: Draft): Splice[] | Refusal {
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
