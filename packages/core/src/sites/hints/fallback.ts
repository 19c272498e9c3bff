import { subclassesOf } from "../../code/flow/classes.ts";
import { leaves } from "../../code/flow/facts/conditions.ts";
import type { Fact, FactOf } from "../../code/flow/facts/facts.ts";
import { localUses, variableOf } from "../../code/flow/facts/scopes.ts";
import { enclosingFact, parentOf, statementsOf, unitOf, walk } from "../../code/flow/facts/tree.ts";
import { type Flow, literalFactOf } from "../../code/flow/values.ts";
import { memoized, memoizedWeakly } from "../../run/collections.ts";
import { apiObjectOf } from "../api/data.ts";
import { isApi } from "../api/values.ts";
import type { ChangeOn } from "../search.ts";
import { flat, isDistinctive } from "../spelling.ts";

/** The words by which a helper that Driftpatch wrote says what it is for. */
const BOTH_SHAPES = /either\s+(?:[#*/]+\s+)?shape/;
/** How far above a function its comment may begin. */
const COMMENT_REACH = 400;
/** Variables and helpers through which a replacement is still recognised. */
const MAX_HOPS = 4;
/** The field, flattened, in which an event says which shape it has. */
const EVENT_VERSION = "apiversion";

/** A `faint` replacement is one common word, such as `status`, which code reads for reasons of its own. */
type Pair = {
  isFaint: boolean;
  replaced(...facts: (Fact | undefined)[]): boolean;
  chooses(test: Fact): boolean;
};

type Skips = (read: FactOf<"member">) => boolean;

/**
 * Whether an old read is only one of two ways to a value, the other of which reads the replacement. That is `proven`
 * where the data chooses between them, and `possible` where something else does, such as a flag or a subclass.
 */
export function fallbackOf(
  flow: Flow,
  read: Fact,
  change: ChangeOn<"field">,
): "proven" | "possible" | undefined {
  const pair = pairsIn(flow)(change);
  if (!pair) return undefined;
  const fn = enclosingFact(read, "function");
  if (fn && isBothShapesHelper(fn) && pair.replaced(...fn.body)) return "proven";
  if (isAlternative(read, pair, MAX_HOPS)) return "proven";
  return isOtherArm(read, pair) || hasNewerSibling(flow, fn, pair) ? "possible" : undefined;
}

/** The read is all that one arm of a branch gives, and the other arm gives the same field from its new place. */
function isOtherArm(read: Fact, pair: Pair): boolean {
  if (pair.isFaint) return false;
  for (let child = read, at = parentOf(read); at && at.kind !== "function"; child = at, at = parentOf(at)) {
    if (at.kind === "branch" && child !== at.test)
      return isChosenBetween(at, child, false, { ...pair, chooses: () => true });
    const before = statementsOf(parentOf(at))?.findLast((each) => each.end <= at.start);
    if (at.kind === "return" && before && returnsReplacement(before, { ...pair, chooses: () => true }))
      return true;
    if (at.kind === "block" && at.body.length > 1) return false;
  }
  return false;
}

function isBothShapesHelper(fn: FactOf<"function">): boolean {
  const { text } = unitOf(fn);
  const above =
    text
      .slice(Math.max(0, fn.start - COMMENT_REACH), fn.start)
      .split(/\n\s*\n/)
      .at(-1) ?? "";
  return fn.parameters.length === 1 && BOTH_SHAPES.test(above + text.slice(fn.start, fn.end));
}

/** Each read asks about the statements around it, which are the same for all reads in a function. */
const pairsIn = memoizedWeakly((flow: Flow) => memoized((change: ChangeOn<"field">) => pairOf(flow, change)));

function pairOf(flow: Flow, { target, move, replacement }: ChangeOn<"field">): Pair | undefined {
  const written =
    replacement
      ?.split(".")
      .slice(1)
      .map((name) => name.replace("[]", "")) ?? [];
  const moved = move ? [move.path, ...move.alternatives, ...Object.values(move.children)] : [];
  const paths = [...moved.map((steps) => steps.map(({ name }) => name)), ...(move ? [] : [written])].filter(
    (path) => path.length > 0,
  );
  if (paths.length === 0) return undefined;
  const isOld = (fact: FactOf<"member">): boolean =>
    flat(fact.name).endsWith(flat(target.field)) &&
    flow
      .evaluate(fact.object)
      .some(
        (value) =>
          isApi(value) && (value.role === "payload" || target.objects.includes(apiObjectOf(value) ?? "")),
      );
  const ends = paths.map((path) => [path[0], path.at(-1)].map((name) => flat(name ?? "")));
  const wanted = new Set(ends.flat());
  const endsRead = memoized((fact: Fact) => namesRead(flow, fact, isOld).filter((name) => wanted.has(name)));
  const words = [target.field, ...paths.flatMap((path) => path.slice(0, 1))].map(flat);
  return {
    isFaint: paths.every((path) => path.length === 1 && !isDistinctive(path[0] ?? "")),
    replaced: (...facts) =>
      ends.some((names) =>
        names.every((name) => facts.some((fact) => fact && endsRead(fact).includes(name))),
      ),
    chooses: memoized((test: Fact) =>
      namesRead(flow, test, undefined).some((name) => name === EVENT_VERSION || words.includes(name)),
    ),
  };
}

/** The members that a fact reads, also through its variables and the repository's helpers. */
function namesRead(flow: Flow, root: Fact, skips: Skips | undefined): string[] {
  const names: string[] = [];
  const seen = new Set<Fact>();
  function visit(start: Fact, hops: number): void {
    if (seen.has(start) || hops > MAX_HOPS) return;
    seen.add(start);
    walk(start, (fact) => {
      if (fact.kind === "member" && !skips?.(fact)) names.push(flat(fact.name.replace(/^get(?=[A-Z])/, "")));
      if (fact.kind === "name") {
        for (const { value } of variableOf(fact)?.assignments ?? [])
          if (value && value.kind !== "class") visit(value, hops + 1);
      } else if (fact.kind === "call") {
        names.push(
          ...fact.args.flatMap((arg) =>
            arg.kind === "string" && /^[\w.]+$/.test(arg.value) ? arg.value.split(".").map(flat) : [],
          ),
        );
        const helpers = hops < 2 && fact.args.length > 0 ? flow.evaluate(fact.callee) : [];
        for (const helper of helpers)
          if (literalFactOf(helper, "function") && helper.kind === "literal") visit(helper.fact, hops + 2);
      }
      // What is asked of the API is not read from it.
      return fact.kind !== "object" || hops === 0;
    });
  }
  visit(root, 0);
  return names;
}

function isAlternative(read: Fact, pair: Pair, hops: number): boolean {
  let isNegated = false;
  for (let child = read, at = parentOf(read); at; child = at, at = parentOf(at)) {
    if (
      at.kind === "not" ||
      (at.kind === "equals" && [at.left, at.right].some(({ kind }) => kind === "null"))
    )
      isNegated = !isNegated;
    if (
      at.kind === "or" &&
      !(pair.isFaint && isNegated) &&
      pair.replaced(child === at.left ? at.right : at.left)
    )
      return true;
    if (pair.isFaint && at.kind !== "equals" && at.kind !== "cast") return false;
    if (at.kind === "branch" && isChosenBetween(at, child, isNegated, pair)) return true;
    if (at.kind === "assign" && hops > 0 && at.value === child) {
      const uses = localUses(child).slice(1);
      if (uses.some((use) => isAlternative(use, pair, hops - 1))) return true;
    }
    const earlier = statementsOf(at)?.filter((each) => each.end <= child.start) ?? [];
    if (earlier.some((each) => returnsReplacement(each, pair))) return true;
    if (at.kind === "block" && at.optional && leaves(at.body.at(-1)) && pair.replaced(...siblingsOf(at))) {
      if (/^\s*(try|begin|except|rescue|catch)/.test(unitOf(at).text.slice(parentOf(at)?.start))) return true;
    }
    if (at.kind === "function") break;
  }
  return false;
}

function siblingsOf(fact: Fact): Fact[] {
  return statementsOf(parentOf(fact))?.filter((each) => each !== fact) ?? [];
}

function isChosenBetween(branch: FactOf<"branch">, part: Fact, isNegated: boolean, pair: Pair): boolean {
  const after = siblingsOf(branch).filter((each) => each.start >= branch.end);
  const otherwise = branch.no ? [branch.no] : leaves(branch.yes) ? after : [];
  const gives = (arms: Fact[]): boolean => pair.replaced(...arms.flatMap(valuesGiven));
  if (part === branch.test)
    return isNegated ? gives([branch.yes]) : gives(otherwise) && !pair.replaced(branch.yes);
  if (pair.replaced(branch.test)) return true;
  return pair.chooses(branch.test) && gives(part === branch.yes ? otherwise : [branch.yes]);
}

/** What an arm yields, returns or stores. A call that is made for its effect gives nothing in the old read's place. */
function valuesGiven(arm: Fact): Fact[] {
  if (arm.kind === "branch") return [arm.test, arm.yes, ...(arm.no ? [arm.no] : [])].flatMap(valuesGiven);
  if (arm.kind !== "block") return [arm];
  const last = unitOf(arm).reader.implicitCalls ? arm.body.at(-1) : undefined;
  return arm.body.filter((each) => each.kind !== "call" || each === last).flatMap(valuesGiven);
}

/** `if (replacement) return replacement;` */
function returnsReplacement(statement: Fact, pair: Pair): boolean {
  if (statement.kind !== "branch" || !(pair.chooses(statement.test) || pair.replaced(statement.test)))
    return false;
  let returns = false;
  walk(statement.yes, (fact) => {
    returns ||= fact.kind === "return" && pair.replaced(fact.value);
    return fact.kind !== "function";
  });
  return returns;
}

/** There may be one class for each API version: a sibling's accessor of the same name reads the replacement. */
function hasNewerSibling(flow: Flow, fn: FactOf<"function"> | undefined, pair: Pair): boolean {
  const owner = fn && parentOf(fn);
  if (!fn?.name || owner?.kind !== "class" || fn.body.length > 2) return false;

  const { name } = fn;
  const open = owner.bases
    .flatMap((base) => flow.evaluate(base))
    .flatMap((base) => (base.kind === "class" ? [base.fact] : []));
  const siblings = open.flatMap((base) => subclassesOf(flow, base, name)).flatMap((each) => each.members);
  return siblings.some(
    (member) => member.name === name && member.value !== fn && pair.replaced(member.value),
  );
}
