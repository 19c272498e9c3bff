import { isAddition } from "../code/flow/facts/additions.ts";
import type { Fact } from "../code/flow/facts/facts.ts";
import { parentOf, spelledPath, unitOf } from "../code/flow/facts/tree.ts";
import { holdersOf, withSpreads } from "../code/flow/members.ts";
import { isUntraced, limitAmong, literalFactOf, type Value } from "../code/flow/values.ts";
import { sameName } from "../code/names.ts";
import { apiObjectOf, payloadData } from "./api/data.ts";
import { type ApiValueOf, isApi } from "./api/values.ts";
import { mayGet } from "./backstop/reach.ts";
import { isPlausible } from "./hints/plausibility.ts";
import type { ChangeOn, Occurrence, Search } from "./search.ts";

import { isDistinctive } from "./spelling.ts";

type Origins = Pick<Occurrence, "provenances" | "doubt" | "typed" | "view" | "needsBothShapes">;

/**
 * What the values of a receiver prove about a read of a changed field. It is free of doubt only when every one
 * of them is accounted for. Nothing, if none of them can be the changed object.
 */
export function originsOf(
  search: Search,
  change: ChangeOn<"field">,
  receiver: Fact,
  values: Value[],
): Origins | undefined {
  const { catalog, flow } = search;
  const { objects, field } = change.target;
  const holders = holdersOf(flow, values, field);
  const hasField = (object: string): boolean => Object.hasOwn(catalog.fields(object), field);
  let isPayload = false;
  const data = holders.filter(isApi).flatMap((value): ApiValueOf<"data">[] => {
    if (value.role !== "payload") return value.role === "data" ? [value] : [];
    const resolved = payloadData(catalog, value, hasField);
    const { file, text } = unitOf(receiver);
    isPayload ||= !resolved && (!value.doubtful || [file, text].some(flow.domain.isTelling));
    return resolved ?? [];
  });
  const changed = data.filter((value) => objects.includes(apiObjectOf(value) ?? ""));
  const limit = limitAmong(holders);
  const name = nameOf(receiver);
  const stopped = limit && `The search for where ${name} comes from stopped at a limit: ${limit}.`;
  const untested = `No test of the event's type says which object ${name} is.`;

  if (changed.length === 0) {
    const counts = !unitOf(receiver).isTest || isDistinctive(field);
    if (isPayload && counts && objects.some((object) => catalog.isEventObject(object)))
      return { provenances: [{ from: "webhook" }], doubt: untested };
    const isListed =
      stopped ||
      (data.length === 0 &&
        (mayGet(search, change, receiver, holders) || isPlausible(search, change, receiver, holders)));
    return isListed
      ? { provenances: [], doubt: stopped ?? `It cannot be traced where ${name} comes from.` }
      : undefined;
  }

  const others = data.flatMap((value) => apiObjectOf(value) ?? []).filter((each) => !objects.includes(each));
  const namesake = others.find(hasField);
  const doubts = [
    changed.every((value) => value.doubtful) &&
      "Only the names on the way to this value suggest that it is the API's.",
    namesake && `This value can also be a \`${namesake}\`, whose \`${field}\` did not change.`,
    stopped,
    isPayload && untested,
    holders.some(isUnproven) &&
      `${name.replace(/^t/, "T")} can also be a value that is not traced to the API, such as a stored copy in the old shape.`,
  ];
  const typed = changed.every((value) => value.typed);
  return {
    provenances: changed.map((value) => value.provenance),
    typed,
    view: changed.find((value) => value.view)?.view,
    doubt: doubts.find((each) => typeof each === "string"),
    needsBothShapes:
      (others.length > 0 && !typed) ||
      holders.some(({ kind }) => kind === "class") ||
      withSpreads(flow, values, (entry) => entry.name === field).some((value) => isOwnLiteral(value, field)),
  };
}

function nameOf(receiver: Fact): string {
  const names = spelledPath(receiver).filter((each) => !each.startsWith("#"));
  return names.length > 0 ? `\`${names.join(".")}\`` : "this value";
}

/** It may be an object of any shape. Strings, numbers, lists and functions have no fields to read. */
function isUnproven(value: Value): boolean {
  if (value.kind === "declared") return !value.isPart;
  return isUntraced(value) || (value.kind === "plain" && value.heir !== undefined);
}

/** An object that production code spells out, and whose field therefore stays where it is. */
function isOwnLiteral(value: Value, field: string): boolean {
  const object = literalFactOf(value, "object");
  if (!object || isAddition(object) || unitOf(object).isTest) return false;
  if (object.type) return object.entries.some(({ name = "" }) => sameName(name, field));
  if (object.entries.some(({ name }) => name === field)) return true;
  // A copy is judged by what it spreads, and the rules see the stand-in of `found || {}` for themselves.
  if (object.entries.length === 0) return parentOf(object)?.kind !== "or";
  return object.entries.every(({ name }) => name !== undefined);
}
