import type { Fact, Span } from "../code/flow/facts/facts.ts";
import { unitOf } from "../code/flow/facts/tree.ts";
import type { Unit } from "../code/flow/facts/unit.ts";
import type { Flow } from "../code/flow/values.ts";
import { append } from "../run/collections.ts";
import type { Change, Target } from "../run/record/change.ts";
import type { Site } from "../run/record/site.ts";
import type { Catalog } from "./api/catalog.ts";
import type { Provenance } from "./api/values.ts";

export type ChangeOn<On extends Target["on"]> = Change & { target: Target & { on: On } };

/** A place that touches a change, before the gate has judged it. */
export type Occurrence = Pick<Site, "kind" | "view"> & {
  change: Change;
  file: string;
  at: Span;
  /** Where its values come from. For a request, who sends it. */
  provenances: Provenance[];
  /** Why it is uncertain. */
  doubt?: string | undefined;
  typed?: boolean;
  /** It is only deprecated, but this request fails with it. */
  fails?: boolean;
  /** It stands beside a read of the replacement, so it keeps working. */
  isFallback?: boolean;
  /** Objects of the repository's own reach it too, and keep the old shape. */
  needsBothShapes?: boolean;
  /** For an SDK method, its path as written. */
  method?: string[];
};

/**
 * Where the API's objects get to, for the places at which following one value backwards finds nothing. Each answer
 * follows only as much code as it needs.
 */
export type Reach = {
  /** Whether a file's code has the object in hand, or one that has it in a field. */
  isHeldIn(unit: Unit, object: string): boolean;
  /** Whether a file gives it whole to code that the repository does not have, or reads it by keys that are not known. */
  leaves(unit: Unit, object: string): boolean;
  /** Whether any file gives it away so, or one that has it in a field. A front end or a template may get it. */
  isHandedOut(object: string): boolean;
  /** Whether any file puts it whole into a database's column of this name, or into any. */
  isStored(object: string, column?: string): boolean;
};

/** One provider's changes, by the names that code would touch. */
export type Search = {
  flow: Flow;
  /** A cheaper flow that sees only the searched files. It says "unknown" where `flow` may know better. */
  near?: Flow | undefined;
  catalog: Catalog;
  reach: Reach;
  changes: Change[];
  /** By field name. A plain object, for `Catalog.nameAmong`; it has no prototype. */
  fields: Record<string, ChangeOn<"field">[]>;
  parameters: Map<string, { change: ChangeOn<"parameter">; path: string[] }[]>;
  operations: ChangeOn<"operation">[];
  events: Map<string, ChangeOn<"event">[]>;
  /** Whether the code may call the API over plain HTTP. */
  sendsHttp: boolean;
};

/** A search before its files are chosen. */
export type UnscopedSearch = Omit<Search, "reach">;

export function indexChanges(
  changes: Change[],
): Pick<Search, "changes" | "fields" | "parameters" | "operations" | "events"> {
  const fields: Search["fields"] = Object.create(null);
  const parameters: Search["parameters"] = new Map();
  const events: Search["events"] = new Map();
  const operations: Search["operations"] = [];
  for (const change of changes) {
    const { target } = change;
    if (target.on === "field")
      fields[target.field] = [...(fields[target.field] ?? []), { ...change, target }];
    else if (target.on === "event") append(events, target.event, { ...change, target });
    else if (target.on === "operation") operations.push({ ...change, target });
    else if (target.on === "parameter") {
      for (const { operation, path } of target.places)
        append(parameters, operation, { change: { ...change, target }, path });
    }
  }
  return { changes, fields, parameters, operations, events };
}

/** Asks the cheap flow first, and follows values through the whole repository only if that finds something. */
export function screened<Item>(search: Search, find: (search: Search) => Item[]): Item[] {
  return search.near && find({ ...search, flow: search.near }).length === 0 ? [] : find(search);
}

export function placed(fact: Fact, at: Span = fact): Pick<Occurrence, "file" | "at"> {
  return { file: unitOf(fact).file, at: { start: at.start, end: at.end } };
}
