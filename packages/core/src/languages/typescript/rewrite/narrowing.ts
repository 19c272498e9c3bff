import type { Lookup, Reading } from "../../../code/printer.ts";
import { groupBy, memoized, memoizedWeakly } from "../../../run/collections.ts";
import { enclosing, mayStop, outermost } from "../../rewrite-text.ts";
import { guardsAmong } from "./guards.ts";
import { type Hoist, variableKeyOf } from "./hoisting.ts";
import { chainFrom, FUNCTIONS, isReassigned, useOf, type ValueUse, WRAPPERS } from "./syntax.ts";

export const CONDITIONS: ValueUse[] = ["test", "type-test", "exact"];
export const TOLERANT: ValueUse[] = ["test", "type-test", "default", "soft-member"];

export const useOfRead = (reading: Reading): ValueUse => useOf(reading.last.node);
const useOfChain = (reading: Reading): ValueUse => useOf(chainFrom(reading.last.node));

/** One path gives the value, so it can be written in place. */
export const isDirect = (lookup: Lookup): boolean =>
  !lookup.old && !lookup.want && lookup.branches.length === 1;

const byVariable = memoizedWeakly((readings: readonly Reading[]) => groupBy(readings, variableKeyOf));
const guardsIn = memoizedWeakly((tests: readonly Reading[]) =>
  memoized((missing: "null" | "undefined") =>
    guardsAmong(
      tests.map((test) => test.last.node),
      missing,
    ),
  ),
);

/** The read whose test shows that this one has a value. */
export function guardAmong(reading: Reading, readings: readonly Reading[]): Reading | undefined {
  const { node } = reading.last;
  const tests =
    variableKeyOf(reading) === undefined ? [] : (byVariable(readings).get(variableKeyOf(reading)) ?? []);
  const other = tests.find((test) => test !== reading);
  const guard = other && guardsIn(tests)(other.absent === "null" ? "null" : "undefined")(node);
  const scope = enclosing(node, FUNCTIONS) ?? node.tree.rootNode;
  if (!guard || isReassigned(reading.first.receiver, scope, guard.endIndex, node.startIndex))
    return undefined;
  return tests.find((test) => test.last.node.id === guard.id);
}

/** The reads ahead of which a constant may go: a condition, or any read if a condition tests a member. */
export function hoistingPoints(readings: readonly Reading[]): Reading[] {
  const early = readings.some((test) => testsMember(test, readings));
  return readings.filter((reading) => early || CONDITIONS.includes(useOfRead(reading)));
}

/** `if (read.a) use(read.a)`, where the read becomes a call. */
function testsMember(test: Reading, readings: readonly Reading[]): boolean {
  const memberOf = ({ last: { node } }: Reading): string | undefined =>
    /^\w+/.exec(
      chainFrom(node)
        .text.slice(node.endIndex - chainFrom(node).startIndex)
        .replace(/^[!?.)]+/, ""),
    )?.[0];
  const member = memberOf(test);
  const inPlace =
    isDirect(test) &&
    (useOfRead(test) === "soft-member" || !mayStop(test.branches[0] ?? []) || !!guardAmong(test, readings));
  if (inPlace || member === undefined || !CONDITIONS.includes(useOfChain(test))) return false;
  return readings.some(
    (use) =>
      use.last.node.startIndex > test.last.node.startIndex &&
      memberOf(use) === member &&
      !TOLERANT.includes(useOfChain(use)),
  );
}

/** What the constant holds where there is no value, if the reads are better off with one. */
export function constantFor({ readings, statement, block }: Hoist): Lookup["absent"] | undefined {
  const [first] = readings;
  // Turning an expression into a block is a large edit, which only the types can call for.
  if (statement.id === block.id && !losesNarrowing(readings)) return undefined;
  if (!first || (isDirect(first) && !mayStop(first.branches[0] ?? []))) return undefined;
  if (readings.some((test) => testsMember(test, readings))) {
    // The first read raised for a missing value, so the constant may.
    if (useOfRead(first) === "member" || useOfRead(first) === "asserted") return "never";
    if (!CONDITIONS.includes(useOfRead(first)) && useOfRead(first) !== "soft-member") return first.absent;
  }
  // A constant that may be undefined cannot serve a use that no test protects.
  const safe = readings.every(
    (reading) => [...CONDITIONS, ...TOLERANT].includes(useOfRead(reading)) || guardAmong(reading, readings),
  );
  if (readings.every((reading) => reading.absent !== "never")) return first.absent;
  if (!safe || (isDirect(first) && first.selector === undefined)) return undefined;
  return first.absent === "null" ? "null" : "undefined";
}

/** TypeScript narrows a path of members, but not a call or `a ?? null`. */
export function losesNarrowing(readings: readonly Reading[]): boolean {
  const lost = (test: Reading): boolean => {
    const byType = /^typeof\b/.test(outermost(test.last.node, WRAPPERS).parent?.text ?? "");
    return (
      byType &&
      test.valueType?.includes(" | ") === true &&
      (!isDirect(test) || readings.some((one) => useOfRead(one) === "exact"))
    );
  };
  const needsType = readings.some(
    (other) => !CONDITIONS.includes(useOfRead(other)) && other.last.node.parent?.type !== "as_expression",
  );
  return readings.some((test) => test.typed && ((lost(test) && needsType) || testsMember(test, readings)));
}
