import type { Fact } from "../code/flow/facts.ts";
import { spelledPath, unitOf } from "../code/flow/tree.ts";
import { objectsIn } from "./catalog.ts";
import type { ChangeOn, Search } from "./search.ts";
import { isDistinctive, singular, wordsOf } from "./spelling.ts";

type Untraced = { receiver: Fact; paths: string[][]; isPayload: boolean };

/** Words by which a repository marks its own copy of an API's object. */
const OWN = /^(db|row|record|local|existing|stored|saved|our|my|model|entity)$/;
/** Names that say nothing of what they hold. */
const NEUTRAL = /^(data|object|obj|result|re|response|payload|body|value|first|last|json)$/;

/**
 * Whether a read whose receiver cannot be traced is worth a person's look. A list of every `x.type`
 * would go unread, so the names around it must point at the changed object.
 */
export function isPlausible(
  search: Search,
  change: ChangeOn<"field">,
  { receiver, paths, isPayload }: Untraced,
): boolean {
  const { catalog, flow } = search;
  const { objects, field } = change.target;
  const isEventObject = Object.values(catalog.atlas.events).some((shape) =>
    objectsIn(shape).some((name) => objects.includes(name)),
  );
  if (paths.length === 0 && !(isPayload && isEventObject)) return false;
  const spelled = [spelledPath(receiver), ...paths];
  const names = spelled.map(
    (path) =>
      path
        .map((name) => wordsOf(name).map(singular))
        .findLast((words) => !words.every((word) => NEUTRAL.test(word))) ?? [],
  );
  const fit = (object: string): number =>
    Math.max(0, ...names.map((words) => likeness(search, words, object)));
  const changed = Math.max(...objects.map(fit));
  const namesakes = catalog.owners(field).filter((object) => !objects.includes(object));
  const isOther = namesakes.some((object) => fit(object) > changed);
  if (isOther) return false;
  if (isPayload && isEventObject) return true;

  const isNamed = spelled.flat().some((name) => flow.domain.isTelling(name));
  const { file, text } = unitOf(receiver);
  const isNear = isNamed || flow.domain.isTelling(file) || flow.domain.isTelling(text);
  if (!isNamed && names[0]?.some((word) => OWN.test(word))) return false;
  if (isDistinctive(field)) return changed > 0 || (isNear && wordsOf(field).length > 2) || isNamed;
  return changed > 0 && (isNear || changed > 1);
}

/** How many words of a name agree with the object's, or with a field that leads to it. */
function likeness({ catalog }: Search, words: string[], object: string): number {
  const last = words.at(-1);
  if (!last) return 0;
  const spellings = [object.split(".").at(-1) ?? "", ...catalog.leads(object)].map((name) =>
    wordsOf(name).map(singular),
  );
  const scores = spellings.map((wanted, index) => {
    // `sub` and `inv` are short for what they begin.
    const has = (word: string): boolean =>
      words.some((each) => each === word || (each.length >= 3 && word.startsWith(each)));
    if (wanted.every(has)) return wanted.length;
    return index === 0 && has(wanted.at(-1) ?? "") ? 0.5 : 0;
  });
  return Math.max(...scores);
}
