import type { Move, Target } from "../../run/record/change.ts";
import { type Finding, fieldsAt, type Spot, sideOf } from "../diff/finding.ts";
import type { SurfaceDiff } from "../diff/operations.ts";
import { placesOf } from "../diff/places.ts";
import { objectNames } from "../object-names.ts";
import { inferReplacement, type Replacement } from "../replacement/fields.ts";
import { moveIn } from "../replacement/move.ts";
import { parsePath, walk } from "../replacement/path.ts";
import { wordsOf } from "../replacement/words.ts";
import type { Field, Schema, Surface } from "../surface.ts";
import { fieldText } from "../type-text.ts";
import { canBeAbsent } from "../variants.ts";
import { type Cause, type Draft, replacementSentence, sentences } from "./cause.ts";
import { causeKey, gistOf, originOf } from "./grouping.ts";
import { holderFinder, stands, takes } from "./probe.ts";
import { type Rule, ruleFor, WRITTEN_SIGNAL } from "./rule.ts";
import { happening, kindOf, prefixOf, subjectOf } from "./subject.ts";

type Judged = {
  finding: Finding;
  prefix: string;
  subject: string;
  rule: Partial<Rule>;
  replacement?: Replacement;
};

/** The changes of fields and parameters, one for each cause. */
export function valueChanges(diff: SurfaceDiff, findings: Finding[], rules: readonly Rule[]): Cause[] {
  const partial = partialFindings(diff, findings);
  const judged = findings.map((finding) => judge(finding, diff, rules, partial.has(finding)));
  // A field that replaces another is part of that change.
  const successors = new Set<Field | undefined>();
  for (const { finding, replacement } of judged)
    if (replacement && !replacement.doubtful && "pair" in finding.spot)
      for (const field of walk(finding.spot.pair.next, replacement.path)?.fields ?? []) successors.add(field);
  const groups = new Map<string, Judged[]>();
  for (const one of judged) {
    const { difference, spot } = one.finding;
    const { old, next } = fieldsAt(spot);
    if (
      one.rule.ignore ||
      (!old && next && successors.has(next) && (difference === "added" || replacesOne(one, judged)))
    )
      continue;
    const key = causeKey(one.finding, one.replacement, diff);
    groups.set(key, [...(groups.get(key) ?? []), one]);
  }
  return [...groups.values()].flatMap((group) => {
    const [leader] = group.sort(
      (a, b) =>
        Number(declares(b)) - Number(declares(a)) ||
        a.subject.length - b.subject.length ||
        (a.subject < b.subject ? -1 : 1),
    );
    return leader ? causeOf(leader, group, diff) : [];
  });
}

/** Among the schemas that inherit a field, the one that declares it. */
function declares({ finding: { spot } }: Judged): boolean {
  const { old, next } = fieldsAt(spot);
  return "pair" in spot && ((old ?? next)?.at?.includes(`/${spot.pair.old.name}/`) ?? false);
}

/** A new required parameter asks nothing new of callers only if it replaces one that they had to send. */
function replacesOne({ finding: { spot } }: Judged, all: Judged[]): boolean {
  return all.some(
    ({ finding, replacement }) =>
      "pair" in spot &&
      "pair" in finding.spot &&
      finding.spot.pair === spot.pair &&
      replacement?.path[0] === spot.field &&
      fieldsAt(finding.spot).old?.required,
  );
}

/** Findings that hold in some of the places of one old schema and not in others: it was split. */
function partialFindings({ schemas }: SurfaceDiff, findings: Finding[]): Set<Finding> {
  const alike = new Map<Schema, Map<string, Finding[]>>();
  for (const finding of findings) {
    const { spot } = finding;
    if ("root" in spot || schemas.pairsOf(spot.pair.old, spot.pair.side).length < 2) continue;
    const byGist = alike.get(spot.pair.old) ?? new Map<string, Finding[]>();
    alike.set(spot.pair.old, byGist.set(gistOf(finding), [...(byGist.get(gistOf(finding)) ?? []), finding]));
  }
  return new Set(
    [...alike].flatMap(([old, byGist]) =>
      [...byGist.values()]
        .filter((same) => same[0] && same.length < schemas.pairsOf(old, sideOf(same[0].spot)).length)
        .flat(),
    ),
  );
}

function judge(finding: Finding, diff: SurfaceDiff, rules: readonly Rule[], isPartial: boolean): Judged {
  const { spot, difference } = finding;
  const prefix = prefixOf(spot, diff, isPartial);
  const subject = subjectOf(finding, prefix);
  const rule = ruleFor(rules, kindOf(finding), subject);
  const judged = { finding, prefix, subject, rule };
  if ("root" in spot || (difference !== "removed" && difference !== "deprecated")) return judged;
  const { old, next, side, members } = spot.pair;
  const inferred = inferReplacement(spot.field, old, next, side);
  const replacement = writtenReplacement(rule, next, inferred) ?? inferred;
  // Code cannot be told apart from code that still rightly uses the old name.
  const survives =
    (isPartial && side === "response") ||
    (difference === "removed" &&
      old.tag === undefined &&
      members.some(({ fields }) => fields?.has(spot.field)));
  return {
    ...judged,
    replacement: replacement && survives ? { ...replacement, doubtful: true } : replacement,
  };
}

function writtenReplacement(
  { to, yields, children, caveat }: Partial<Rule>,
  holder: Schema,
  inferred?: Replacement,
): Replacement | undefined {
  if (to === undefined || !walk(holder, parsePath(to))) return undefined;
  return {
    path: parsePath(to),
    alternatives: inferred?.path.join(".") === to ? inferred.alternatives : undefined,
    yields,
    children:
      children && Object.fromEntries(Object.entries(children).map(([name, path]) => [name, parsePath(path)])),
    caveat,
    signal: WRITTEN_SIGNAL,
    written: true,
  };
}

function causeOf(leader: Judged, group: Judged[], diff: SurfaceDiff): Cause {
  const { finding, subject, rule } = leader;
  const { spot } = finding;
  const { old, next } = fieldsAt(spot);
  const deprecation = finding.difference === "deprecated" ? next?.deprecation : undefined;
  const others = [...new Set(group.map((one) => one.subject))].filter((other) => other !== subject);
  const also =
    others[0] &&
    `The same holds for \`${others[0]}\`${others.length > 1 ? ` and ${others.length - 1} more` : ""}.`;
  const target = targetOf(
    finding,
    group.map((one) => one.finding.spot),
    diff,
  );
  const changeWith = (holder: Schema | undefined): Draft => {
    const replaced = holder ? { ...replacementIn(holder, leader), ...valueInPlace(holder, leader) } : {};
    return {
      kind: kindOf(finding),
      breaking: finding.breaking,
      subject,
      description: sentences(
        happening(finding, subject),
        replacementSentence(replaced) ?? deprecation?.note,
        rule.advice,
        also,
      ),
      link: rule.link,
      sunset: deprecation?.sunset,
      before: old && fieldText(old),
      after: next && fieldText(next),
      wasNullable: old && canBeAbsent(old),
      target,
      ...replaced,
    };
  };
  const at = {
    side: next || !old ? "new" : "old",
    pointer: (next ?? old)?.at ?? ("root" in spot ? spot.root.at : undefined),
  } as const;
  const origin = originOf(finding);
  if ("root" in spot) {
    const change = changeWith(undefined);
    const { operation, event = "" } = spot.root;
    return {
      change,
      origin,
      at,
      changeIn: () => change,
      standsIn: (surface) => (operation ? surface.operations.has(operation) : surface.events.has(event)),
    };
  }
  // A member that a union lost has no successor; its replacement is among the other members.
  const holders = [spot.pair.next, ...spot.pair.members];
  const change = changeWith(
    holders.find((holder) => spot.pair.old === spot.pair.next && changeWith(holder).move) ?? spot.pair.next,
  );
  const probes = group.flatMap(({ finding: one }) =>
    "pair" in one.spot ? { finding: one, spot: one.spot, holdersIn: lazily(one.spot) } : [],
  );
  const holderIn = (surface: Surface): Schema | undefined => {
    const holders = probes[0]?.holdersIn(surface) ?? [];
    return holders.find((holder) => changeWith(holder).move) ?? holders[0];
  };
  return {
    change,
    origin,
    at,
    standsIn: (surface) =>
      probes.some((probe) => stands(probe.finding, probe.spot, probe.holdersIn(surface))),
    changeIn: (surface) => (leader.replacement || change.move ? changeWith(holderIn(surface)) : change),
  };
}

/** Most causes are never followed into another surface. */
function lazily(spot: Parameters<typeof holderFinder>[0]): ReturnType<typeof holderFinder> {
  let find: ReturnType<typeof holderFinder> | undefined;
  return (surface) => {
    find ??= holderFinder(spot);
    return find(surface);
  };
}

function replacementIn(holder: Schema, { finding: { spot }, prefix, replacement }: Judged): Partial<Draft> {
  const { old } = fieldsAt(spot);
  const moved = old && replacement && moveIn(holder, old, replacement, sideOf(spot));
  const leaf = moved?.found.fields.at(-1);
  if (!replacement || !moved || !leaf) return {};
  const text = prefix + replacement.path.join(".");
  if (replacement.doubtful) return { suggestion: text, signal: replacement.signal };
  return {
    replacement: text,
    signal: replacement.signal,
    after: fieldText({ ...leaf, schema: moved.found.value }),
    move: moved.move,
  };
}

function valueInPlace(
  holder: Schema,
  { finding: { value, spot, gained = [] }, subject, rule }: Judged,
): Partial<Draft> {
  if (value === undefined || "root" in spot) return {};
  const respelled = gained.find((other) => wordsOf(other).join("") === wordsOf(value).join(""));
  const textOf = (other: string): string => subject.slice(0, subject.length - value.length) + other;
  const sure = rule.to ?? respelled;
  if (sure === undefined)
    return gained.length === 1 && gained[0]
      ? { suggestion: textOf(gained[0]), signal: "it is the one new value" }
      : {};
  if (!takes(holder.fields?.get(spot.field), sure)) return {};
  const signal = rule.to ? WRITTEN_SIGNAL : "a new value is the same in another spelling";
  const move: Move = {
    path: [],
    alternatives: [],
    children: {},
    parameters: {},
    value: sure,
    yields: rule.yields ?? "same",
    source: rule.to ? "written" : "inferred",
    signal,
  };
  return { replacement: textOf(sure), signal, move };
}

function targetOf(finding: Finding, spots: Spot[], { old }: SurfaceDiff): Target {
  const { spot, value } = finding;
  if ("root" in spot) {
    const operations = spots.flatMap((one) => ("root" in one ? (one.root.operation ?? []) : []));
    return spot.root.event === undefined
      ? { on: "operation", operations: [...new Set(operations)], methods: [] }
      : { on: "event", event: spot.root.event };
  }
  if (spot.pair.side === "response") {
    const holders = new Set(spots.flatMap((one) => ("pair" in one ? one.pair.old : [])));
    const type = old.declaredMethods !== undefined && holders.size === 1 ? spot.pair.old.name : undefined;
    return {
      on: "field",
      objects: [...holders].flatMap((holder) => objectNames(old).get(holder) ?? []),
      field: spot.field,
      value,
      type,
    };
  }
  const found = spots
    .flatMap((one) => placesOf(one))
    .map(({ root, path }) => ({ operation: root.operation ?? "", path }));
  const places = [...new Map(found.map((place) => [JSON.stringify(place), place])).values()];
  const { old: before, next } = fieldsAt(spot);
  const operations = [...new Set(places.map(({ operation }) => operation))];
  // Headers and path variables are not passed by name, so every call may be affected.
  if (((before ?? next)?.in ?? "query") !== "query") return { on: "operation", operations, methods: [] };
  if (finding.difference !== "required") return { on: "parameter", places, value };
  // What breaks is the code that passes the holder without it.
  const nested = places.filter(({ path }) => path.length > 1);
  if (nested.length === places.length)
    return {
      on: "parameter",
      places: nested.map(({ operation, path }) => ({ operation, path: path.slice(0, -1) })),
      requires: spot.field,
    };
  return {
    on: "operation",
    operations,
    methods: [],
    requires: nested.length === 0 ? spot.field : undefined,
  };
}
