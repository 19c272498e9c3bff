import type { Move } from "../../run/record/change.ts";
import type { Field, Schema, Side } from "../surface.ts";
import { elementOf, fieldIn, isPage, variantsOf } from "../variants.ts";
import { type Candidate, candidatesIn } from "./candidates.ts";
import { type Path, walk } from "./path.ts";
import { namedIn, sharedStems, stemsOf, wordsOf } from "./words.ts";
import { sameValue, yieldOf } from "./yields.ts";

/** Where a field went, before it is spelled out for any one version. */
export type Replacement = {
  path: Path;
  signal: string;
  /** It is shown as a suggestion, and drives no rewrite. */
  doubtful?: boolean;
  alternatives?: Path[];
  /** Given only where the two types do not tell. */
  yields?: Move["yields"];
  children?: Record<string, Path>;
  caveat?: string;
  written?: boolean;
};

type Loss = {
  name: string;
  field: Field;
  note: string;
  old: Schema;
  next: Schema;
  side: Side;
  candidates: Candidate[];
};

/** Many objects have these, so finding one nearby says little. */
const commonNames = new Set(
  "id name type status description metadata amount currency url email created value data object key code title state quantity count".split(
    " ",
  ),
);
/** Added to a name, these make it another value: `password_hash` is no `password`. */
const derivingWords =
  /^(?:ids?|urls?|uri|hash(?:ed)?|masked|encrypted|count|type|html|last\d|code|key|token|old|previous|next|backup|secondary|slug|prefix|suffix|base64|iso|utc|formatted|decimal|cents|ms)$/;

const searched = new WeakMap<Schema, { old: Schema; side: Side; candidates: Candidate[] }>();

/** Tries the signals from the strongest down. A doubtful answer stands only when no later signal is sure. */
export function inferReplacement(
  name: string,
  old: Schema,
  next: Schema,
  side: Side,
): Replacement | undefined {
  const field = old.fields?.get(name);
  if (!field) return undefined;
  let search = searched.get(next);
  if (search?.old !== old || search.side !== side)
    search = { old, side, candidates: candidatesIn(old, next, side) };
  searched.set(next, search);
  const note = (next.fields?.get(name) ?? field).deprecation?.note ?? "";
  const loss: Loss = {
    name,
    field,
    note,
    old,
    next,
    side,
    candidates: search.candidates.filter(({ path }) => path.length > 1 || path[0] !== name),
  };
  // While the old field remains, only its provider's word says what replaces it.
  const signals = next.fields?.has(name)
    ? [byNote]
    : [byNote, byRespelling, byMove, byPlural, byRegrouping, byRenaming, byShape];
  const answers = signals.flatMap((signal) => signal(loss) ?? []);
  return answers.find(({ doubtful }) => !doubtful) ?? answers[0];
}

function yieldAt({ field, next, side }: Loss, path: Path): Move["yields"] {
  const found = walk(next, path);
  return found ? yieldOf(field.schema, found, side) : "reshaped";
}

function newSiblings({ candidates }: Loss): Candidate[] {
  return candidates.filter(({ path, isNew }) => isNew && path.length === 1);
}

function byNote(loss: Loss): Replacement | undefined {
  for (const offered of namedIn(loss.note)) {
    const bare = (path: Path): string => path.join(".").replaceAll("[]", "");
    const named = loss.candidates.find(({ path }) => bare(path) === offered.replace(/\[\d*\]/g, ""));
    if (!named) continue;
    const signal = `its deprecation note names \`${offered}\``;
    // "Use `discounts`" means the field of the same name in it, or one of its elements.
    const inside = loss.candidates.find(
      ({ path, name }) => name === loss.name && bare(path.slice(0, -1)) === bare(named.path),
    );
    const element = [...named.path.slice(0, -1), `${named.name}[]`];
    const path =
      [named.path, inside?.path, element].find((one) => one && yieldAt(loss, one) !== "reshaped") ??
      named.path;
    const isNumber = [...variantsOf(loss.field.schema).scalars.keys()].some((kind) => kind !== "string");
    // The note says what to use, not that it means the same: `enabled` for `disabled`, cents for dollars.
    const rescaled =
      isNumber &&
      path.at(-1) !== loss.name &&
      (sharedStems(loss.name, named.name).length === 0 || changesUnit(loss.name, named.name));
    const split = loss.note.includes(`\`${offered}\` and \``);
    const caveat =
      path.at(-1) === loss.name
        ? undefined
        : `The provider names \`${offered}\` as the successor of \`${loss.name}\`; confirm that it means the same here.`;
    return {
      path,
      signal,
      caveat,
      yields:
        rescaled || split || (path.at(-1) !== loss.name && derives(loss.name, named.name))
          ? "reshaped"
          : undefined,
    };
  }
  return undefined;
}

function differingWords(a: string, b: string): string[] {
  const [first, second] = [stemsOf(a), stemsOf(b)];
  return [
    ...first.filter((word) => !second.includes(word)),
    ...second.filter((word) => !first.includes(word)),
  ];
}

function changesUnit(a: string, b: string): boolean {
  return differingWords(a, b).some((word) =>
    /^(?:cent|dollar|m|ms|milli\w*|micro\w*|nano\w*|sec|second|minute|hour|day|byte|[kmg]b|percent|bp|not?|non|dis\w+|un\w+|ex\w+ing|net|gross)$/.test(
      word,
    ),
  );
}

function derives(a: string, b: string): boolean {
  return differingWords(a, b).some((word) => derivingWords.test(word));
}

function byRespelling(loss: Loss): Replacement | undefined {
  const match = newSiblings(loss).find(({ name }) => wordsOf(name).join("") === wordsOf(loss.name).join(""));
  return match && { path: match.path, signal: "a new field has the same name in another spelling" };
}

function byMove(loss: Loss): Replacement | undefined {
  const named = loss.candidates.filter(({ name, elsewhere }) => name === loss.name && !elsewhere);
  const fitting = named.filter((candidate) => fits(loss, candidate) && !isSideRoad(loss, candidate, named));
  const fresh = fitting.filter(({ isNew }) => isNew);
  const nearest = (list: Candidate[]): Candidate[] =>
    list.filter(({ path }) => path.length === list[0]?.path.length);
  const affinity = ({ path, holder }: Candidate): number =>
    sharedStems(loss.name, path.at(-2) ?? "").length * 100 + (holder.fields?.size ?? 0);
  const [best, ...others] = nearest(fresh.length > 0 ? fresh : fitting).sort(
    (a, b) => affinity(b) - affinity(a),
  );
  if (!best) {
    const changed = named.find(({ isNew }) => isNew);
    return (
      changed && {
        path: changed.path,
        doubtful: true,
        signal: "a new field below has the same name and another type",
      }
    );
  }
  if (best.isNew) {
    // Several homes are one answer only when they are the branches of a tagged choice.
    const fork = walk(loss.next, best.path.slice(0, -2))?.value;
    const tags = fork && variantsOf(fieldIn(fork, "type")?.schema ?? fork).scalars.get("string")?.values;
    const branches = [best, ...others].every(
      ({ path }) =>
        path.slice(0, -2).join() === best.path.slice(0, -2).join() && tags?.includes(path.at(-2) ?? ""),
    );
    const doubtful =
      (others.length > 0 && !branches) || (commonNames.has(loss.name) && !tookOthers(loss, best));
    return {
      path: best.path,
      alternatives: others.map(({ path }) => path),
      doubtful,
      signal: "a field of the same name and type is new below",
    };
  }
  // It was there all along, so only a distinctive name in a small part of this very object is more than chance.
  const sure =
    others.length === 0 &&
    best.path.length === 2 &&
    !commonNames.has(loss.name) &&
    best.holder.tag === undefined &&
    (best.holder.fields?.size ?? 0) <= 4;
  const structured = variantsOf(loss.field.schema).objects.some(({ tag }) => tag === undefined);
  if (!sure && (best.path.length > 2 || commonNames.has(loss.name))) return undefined;
  return {
    path: best.path,
    doubtful: !sure,
    yields:
      structured && loss.side === "response" && yieldAt(loss, best.path) === "reshaped"
        ? undefined
        : "reshaped",
    signal: "a part of the same object already has a field of this name and type",
  };
}

function fits(loss: Loss, { path }: Candidate): boolean {
  const value = walk(loss.next, path)?.value;
  if (!value) return false;
  return (
    yieldAt(loss, path) !== "reshaped" ||
    sameValue(loss.field.schema, value, loss.side) ||
    overlap(loss.field.schema, value) >= 0.3
  );
}

/** Of two ways to the same holder, one that can be null loses to one that is always there. */
function isSideRoad({ next }: Loss, candidate: Candidate, all: Candidate[]): boolean {
  const sure = ({ path }: Candidate): boolean =>
    walk(next, path.slice(0, -1))?.steps.every((step) => !step.nullable && !step.optional) ?? false;
  return !sure(candidate) && all.some((other) => other.holder === candidate.holder && sure(other));
}

/** Whether the new holder is made of what the old object lost, and not an unrelated newcomer that also has a `name`. */
function tookOthers({ old, next }: Loss, { holder }: Candidate): boolean {
  const names = [...(holder.fields?.keys() ?? [])];
  const taken = names.filter((name) => old.fields?.has(name) && !next.fields?.has(name));
  return taken.length > 1 || (!names.includes("id") && taken.length * 2 >= names.length);
}

function byPlural(loss: Loss): Replacement | undefined {
  const stem = stemsOf(loss.name).join();
  const plural = loss.candidates.find(({ path, name }) => path.length === 1 && stemsOf(name).join() === stem);
  const element = plural && [`${plural.name}[]`];
  if (element && yieldAt(loss, element) !== "reshaped")
    return {
      path: element,
      yields: plural.isNew || yieldAt(loss, element) !== "same" ? undefined : "reshaped",
      signal: "a list with its plural name holds the same type",
    };
  const listed = elementsOf(loss.field.schema);
  const resources = listed ? variantsOf(listed).objects.flatMap(({ tag }) => tag ?? []) : [];
  const single = loss.candidates.filter(({ path, name, holder }) => {
    const value = holder.fields?.get(name)?.schema;
    return (
      path.length === 1 &&
      stemsOf(name).join().endsWith(stem) &&
      value &&
      variantsOf(value).objects.some(({ tag }) => tag && resources.includes(tag))
    );
  });
  return single.length === 1 && single[0]
    ? {
        path: single[0].path,
        yields: "reshaped",
        signal: "a field with its singular name holds one of the same resource",
      }
    : undefined;
}

function elementsOf(schema: Schema): Schema | undefined {
  return elementOf(variantsOf(schema).objects.find(isPage)?.fields?.get("data")?.schema ?? schema);
}

/** `subscription_items` as `subscription_details.items`, `shipping_address` as `shipping.address`. */
export function regrouped(name: string, candidates: Candidate[]): Candidate[] {
  const words = wordsOf(name).join(" ");
  return candidates.filter(({ path: [group = "", leaf = "", deeper], elsewhere }) => {
    const prefix = wordsOf(group).filter(
      (word, index) => index === 0 || !/^(?:details|info|data|options|settings)$/.test(word),
    );
    return (
      leaf !== "" &&
      deeper === undefined &&
      !elsewhere &&
      !group.endsWith("[]") &&
      [...prefix, ...wordsOf(leaf)].join(" ") === words
    );
  });
}

function byRegrouping(loss: Loss): Replacement | undefined {
  const [match, rival] = regrouped(loss.name, loss.candidates);
  return match && { path: match.path, doubtful: rival !== undefined, signal: "its prefix became a group" };
}

function byRenaming(loss: Loss): Replacement | undefined {
  const { name, field, old, next, side } = loss;
  const twins = newSiblings(loss).filter(({ path }) => yieldAt(loss, path) === "same");
  const rivals = [...(old.fields ?? [])].filter(
    ([other, { schema }]) =>
      other !== name && !next.fields?.has(other) && sameValue(schema, field.schema, side),
  );
  const described = twins.filter(
    (twin) => field.meaning !== undefined && next.fields?.get(twin.name)?.meaning === field.meaning,
  );
  if (described.length === 1 && described[0] && !rivals.some(([, rival]) => rival.meaning === field.meaning))
    return {
      path: described[0].path,
      doubtful: changesUnit(name, described[0].name),
      signal: "a new field has the same type and description",
    };
  const related = twins.filter((twin) => sharedStems(name, twin.name).length * 2 >= stemsOf(name).length);
  const twin =
    related.length === 1 ? related[0] : twins.length === 1 && rivals.length === 0 ? twins[0] : undefined;
  if (!twin) return undefined;
  const shared = sharedStems(name, twin.name).length;
  const { scalars, objects } = variantsOf(field.schema);
  const extended =
    shared === Math.min(stemsOf(name).length, stemsOf(twin.name).length) && scalars.has("string");
  const structured = objects.some((object) => (object.fields?.size ?? 0) > 2) && shared > 0;
  const sure =
    twins.length === 1 && rivals.length === 0 && (extended || structured) && !derives(name, twin.name);
  const caveat = `That \`${name}\` became \`${twin.name}\` is inferred from their names and types; confirm that they mean the same.`;
  return {
    path: twin.path,
    doubtful: !sure,
    caveat,
    signal: `the one new field of its type ${shared > 0 ? "has a like name" : "has another name"}`,
  };
}

/** The share of the old object's fields that the new one has, looking through lists. */
function overlap(old: Schema, next: Schema | undefined): number {
  if (!next || !elementOf(old) !== !elementOf(next)) return 0;
  const names = variantsOf(elementOf(old) ?? old).objects.flatMap(({ fields }) => [
    ...(fields?.keys() ?? []),
  ]);
  const kept = names.filter((name) => fieldIn(elementOf(next) ?? next, name));
  return kept.length < 2 ? 0 : kept.length / names.length;
}

function byShape(loss: Loss): Replacement | undefined {
  const [match, rival] = newSiblings(loss).filter(
    ({ name }) =>
      sharedStems(name, loss.name).length > 0 &&
      overlap(loss.field.schema, loss.next.fields?.get(name)?.schema) >= 0.5,
  );
  return (
    match && {
      path: match.path,
      doubtful: rival !== undefined,
      yields: "reshaped",
      signal: "a new field has a like name and most of its fields",
    }
  );
}
