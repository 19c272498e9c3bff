import { objectsIn } from "../../api/timeline/shapes.ts";
import type { Fact } from "../../code/flow/facts/facts.ts";
import { spelledPath, unitOf } from "../../code/flow/facts/tree.ts";
import { literalFactOf, type Value } from "../../code/flow/values.ts";
import { own } from "../api/catalog.ts";
import { typesAt } from "../api/event-types.ts";
import { handledTypes } from "../api/handlers.ts";
import type { ChangeOn, Search } from "../search.ts";
import { isDistinctive, looseWords } from "../spelling.ts";
import { typesNamedAround } from "./handler-names.ts";

/** Words by which a repository marks its own copy of an API's object. */
const OWN = /^(db|row|record|local|existing|stored|saved|our|my|model|entity)$/;
/** Names that say nothing of what they hold. */
const NEUTRAL = /^(data|object|obj|result|re|response|payload|body|value|first|last|json|current)$/;

/**
 * Whether the names around a read that cannot be traced point at the changed object. This only ever adds to what
 * the flow of values lists, and what it adds is uncertain.
 */
export function isPlausible(
  search: Search,
  change: ChangeOn<"field">,
  receiver: Fact,
  values: Value[],
): boolean {
  const { catalog, flow } = search;
  const holders = values.filter((value) => !literalFactOf(value, "null"));
  const { objects, field } = change.target;
  if (unitOf(receiver).isTest && !isDistinctive(field)) return false;

  const unknown = holders.flatMap((value) => {
    if (value.kind === "declared") return flow.domain.isTelling(value.name) ? [[value.name]] : [];
    return value.kind === "unknown" ? [value.path] : [];
  });
  const isRow = holders.some((value) => value.kind === "outside" && flow.domain.guesses.isStored(value.path));
  // Another library's value, or a dead end, is seldom the API's: only its exact name counts.
  const isWeak = unknown.length === 0;
  if (isWeak && (isRow || holders.length === 0 || !holders.every(({ kind }) => kind === "outside")))
    return false;

  const spelled = [spelledPath(receiver), ...unknown];
  const names = spelled.map(lastTellingWords);
  const fit = (object: string): number =>
    Math.max(0, ...names.map((words) => likeness(search, words, object)));
  const changed = Math.max(...objects.map(fit));
  const fitsBest = (): boolean =>
    !catalog.owners(field).some((object) => !objects.includes(object) && fit(object) > changed);

  const isNamed = spelled.flat().some((name) => flow.domain.isTelling(name));
  const { file, text } = unitOf(receiver);
  const isNear = isNamed || flow.domain.isTelling(file) || flow.domain.isTelling(text);
  if (!isNamed && (isRow || names[0]?.some((word) => OWN.test(word)))) return false;
  if (isWeak) return isNamedAfter(search, receiver, objects) && (isNear || isGlobal(holders)) && fitsBest();
  const types =
    names[0]?.length === 0
      ? (typesAt(search, receiver, handledTypes(search, receiver)) ?? typesNamedAround(catalog, receiver))
      : undefined;
  const isSuggested = isDistinctive(field)
    ? changed > 0 || (isNear && looseWords(field).length > 2) || isNamed
    : changed > 0 && (isNear || changed > 1);
  return (isSuggested || (types !== undefined && carries(search, types, objects))) && fitsBest();
}

/** Whether a variable has the very name of one of these objects: `invoice`, `shopInvoice`. */
function isNamedAfter({ catalog }: Search, receiver: Fact, objects: string[]): boolean {
  const words = lastTellingWords(spelledPath(receiver)).filter((word) => word !== catalog.usage.keyword);
  return objects.some((object) => looseWords(object).join() === words.join());
}

/** A name that no import gives is the repository's own, set up where it cannot be seen. */
function isGlobal(holders: Value[]): boolean {
  return holders.some(
    (value) => value.kind === "outside" && /^(global|globalThis)$/.test(value.path[0] ?? ""),
  );
}

function carries({ catalog }: Search, types: string[], objects: string[]): boolean {
  return types
    .flatMap((type) => objectsIn(own(catalog.apiShapes.events, type) ?? { kind: "scalar" }))
    .some((name) => objects.includes(name));
}

function lastTellingWords(path: string[]): string[] {
  return (
    path
      .map((name) => looseWords(name).filter((word) => !NEUTRAL.test(word)))
      .findLast((words) => words.length > 0) ?? []
  );
}

/** How many words of a name agree with the object's, or with a field that leads to it. */
function likeness({ catalog, flow }: Search, words: string[], object: string): number {
  const last = words.at(-1);
  if (!last) return 0;
  const spellings = flow.program.remember(`${catalog.usage.keyword} spells ${object}`, () =>
    [object.split(".").at(-1) ?? "", ...catalog.leads(object)].map(looseWords),
  );
  const scores = spellings.map((wanted, index) => {
    // `sub` and `inv` are short for what they begin.
    const has = (word: string): boolean =>
      words.some((each) => each === word || (/^.{3,4}$/.test(each) && word.startsWith(each)));
    if (wanted.every(has)) return wanted.length;
    return index === 0 && has(wanted.at(-1) ?? "") ? 0.5 : 0;
  });
  return Math.max(...scores);
}
