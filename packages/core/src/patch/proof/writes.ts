import type { Fact } from "../../code/flow/facts/facts.ts";
import { variableOf } from "../../code/flow/facts/scopes.ts";
import { enclosingFact, isWithin, parentOf, referenceName } from "../../code/flow/facts/tree.ts";
import { trailsTo } from "../../code/flow/uses/backward.ts";
import { copies, type Use, usesFrom } from "../../code/flow/uses/forward.ts";
import { COPYING_METHODS, ITEM, isKey, isSelf, names, type Trail } from "../../code/flow/uses/trail.ts";
import { literalFactOf, stringFactsOf } from "../../code/flow/values.ts";
import type { Refusal } from "../../code/printer.ts";
import type { Step } from "../../run/record/change.ts";
import type { Site } from "../../run/record/site.ts";
import { type Proof, TOO_FAR, whereIs } from "./proof.ts";

/** Methods and functions that change which element of a list is its first. */
const REORDERS =
  names(`sort reverse pop shift unshift splice fill copyWithin clear remove insert prepend delete delete_at
  delete_if keep_if pull pullAt removeIf removeFirst removeAll retainAll add addFirst set swap rotate Slice SliceStable
  Sort Stable SortFunc SortStableFunc Reverse Delete DeleteFunc usort uasort rsort array_multisort array_splice
  array_unshift heapify heappop replace`);
const IN_PLACE = /!$|shuffle|in_?place|^pullAll/i;
const reorders = (name = ""): boolean => REORDERS.has(name) || IN_PLACE.test(name);
const SETS_KEYS = names(
  "assign update merge! delete pop remove unset set put setattr delattr deleteProperty",
);

type Writes = { writes: Fact[]; home: Fact | undefined };

export const keysOf = (steps: readonly Step[]): string[] =>
  steps.flatMap(({ name, list }) => (list ? [name, ITEM] : [name]));

/** Why the value at `path` below a receiver may no longer be the one that arrived, by the time that it is read. */
export function writeBefore(
  proof: Proof,
  receiver: Fact,
  path: string[],
  requests: Site["calls"] = [],
): Refusal | undefined {
  // All the mentions of one variable, or of one field in its class, have the same writes.
  const owner = receiver.kind === "member" && isSelf(receiver.object) && enclosingFact(receiver, "class");
  const subject = (receiver.kind === "name" && variableOf(receiver)) || owner || receiver;
  const found = proof.remember(subject, `writes to ${referenceName(receiver)} ${path}`, () =>
    writesTo(
      proof,
      receiver,
      path,
      requests.flatMap((request) => responseOf(proof, request, path)),
    ),
  );
  if (!found) return { left: TOO_FAR };
  const write = found.writes.find((each) => !runsAfter(each, receiver, found.home));
  const name = path.join(".").replaceAll(`.${ITEM}`, "[0]");
  return (
    write && {
      left: `${whereIs(write)} writes to \`${name}\` or its holder, so the new read may give another value.`,
    }
  );
}

/** The search may have followed a response by ways that cannot be retraced, so writes are sought from that end too. */
function responseOf(proof: Proof, request: NonNullable<Site["calls"]>[number], path: string[]): Trail[] {
  const fact = proof.callEndingAt({ file: request.file, start: request.end });
  return fact && request.path.length === 0 ? [{ fact, path }] : [];
}

/** `home` is the function that the value is made in and never leaves on its way to the receiver, if there is one. */
function writesTo(proof: Proof, receiver: Fact, path: string[], responses: Trail[]): Writes | undefined {
  const trails = trailsTo(proof.flow, { fact: receiver, path });
  if (!trails) return undefined;
  const uses = usesFrom(proof.flow, [...trails, ...responses]);
  if (uses.some(({ kind, at, fact }) => kind === "lost" && at === fact)) return undefined;
  const writes = [
    ...trails.filter((trail) => overrides(proof, trail)).map(({ fact }) => fact),
    ...uses.filter((use) => alters(proof, use, path.length)).map(({ at }) => at),
  ];
  const fn = enclosingFact(receiver, "function");
  const staysIn = ({ fact }: Trail): boolean =>
    enclosingFact(fact, "function") === fn &&
    !(fact.kind === "name" && variableOf(fact)?.parameter !== undefined && fact === receiver);
  return { writes, home: trails.every(staysIn) ? fn : undefined };
}

/** A copy that replaces the key or may lack it: `{ ...order, lines: other }`, `order.except(:lines)`, a pattern's rest. */
function overrides({ flow }: Proof, { fact, path: [key] }: Trail): boolean {
  const sets = (part: Fact): boolean =>
    flow
      .evaluate(part)
      .some((value) => literalFactOf(value, "object")?.entries.some(({ name = "" }) => isKey(name, key)));
  if (fact.kind === "object" && !fact.keywords) {
    const spread = fact.entries.findIndex(({ name, key }) => name === undefined && !key);
    const later = spread === -1 ? [] : fact.entries.slice(spread + 1);
    return later.some(({ name, value }) => (name === undefined ? sets(value) : isKey(name, key)));
  }
  if (fact.kind !== "call") return false;
  const isMethod = fact.callee.kind === "member" && COPYING_METHODS.has(fact.callee.name);
  const others = isMethod ? fact.args : copies(fact) ? fact.args.slice(1) : [];
  return others.some(
    (arg) => sets(arg) || arg.kind === "list" || (arg.kind === "string" && isKey(arg.value, key)),
  );
}

/** `depth` is the length of the path below the receiver. What holds the receiver itself may change freely. */
function alters({ flow }: Proof, use: Use, depth: number): boolean {
  const { path, copiedAt = Number.POSITIVE_INFINITY } = use;
  const [head] = path;
  if (head === undefined || path.length > depth || path.length >= copiedAt) return false;
  if (use.kind === "write")
    return use.name === undefined || isKey(use.name, head) || (head === ITEM && use.name === "length");
  const isFirstArgument = use.kind === "argument" && use.at.args[0] === use.fact;
  const call = isFirstArgument
    ? { name: referenceName(use.at.callee) ?? "", args: use.at.args.slice(1) }
    : use;
  if (!("args" in call)) return false;
  // Go converts a list to a type that can be sorted: `sort.Sort(byTotal(items))`.
  const outer = isFirstArgument ? parentOf(use.at) : undefined;
  if (head === ITEM)
    return reorders(call.name) || (outer?.kind === "call" && reorders(referenceName(outer.callee)));
  const values = SETS_KEYS.has(call.name) ? call.args.flatMap((arg) => flow.evaluate(arg)) : [];
  const keys = [
    ...stringFactsOf(values).map(({ value }) => value.split(".")[0]),
    ...values.flatMap((value) => literalFactOf(value, "object")?.entries.map(({ name }) => name) ?? []),
  ];
  return call.name === "clear" || keys.some((key) => isKey(key ?? "", head));
}

/** Later in the function that made the value, and in no loop with the read. */
function runsAfter(write: Fact, read: Fact, home: Fact | undefined): boolean {
  if (!home || enclosingFact(write, "function") !== home || write.start < read.end) return false;
  return !loopsAround(read).some((loop) => isWithin(write, loop));
}

/** The blocks of its function that may run a fact more than once. Facts do not tell a `try` from a loop. */
export function loopsAround(fact: Fact): Fact[] {
  const loops: Fact[] = [];
  for (let at = parentOf(fact); at && at.kind !== "function"; at = parentOf(at)) {
    if (at.kind === "block" && at.optional) loops.push(at);
  }
  return loops;
}
