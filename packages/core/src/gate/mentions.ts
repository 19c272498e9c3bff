import type { Span } from "../code/flow/facts.ts";
import { parentOf } from "../code/flow/tree.ts";
import type { Unit } from "../code/flow/unit.ts";
import { objectsIn } from "./catalog.ts";
import { eventsSpelled } from "./event-types.ts";
import { expandedFields } from "./requests.ts";
import { type Finding, placed, type Search } from "./search.ts";

const UNSENT = "This reads like an `expand` path, but it cannot be traced to a call.";

/** Strings that name a removed event, or read like an `expand` path. */
export function mentionsIn(search: Search, unit: Unit): Finding[] {
  const { flow, catalog } = search;
  const isNear = flow.domain.isTelling(unit.file) || flow.domain.isTelling(unit.text);
  const keys = unit
    .all("object")
    .flatMap((fact) => fact.entries.flatMap(({ name, at }) => (name && at ? { value: name, fact, at } : [])));
  const strings = unit.all("string").map((fact) => ({ value: fact.value, fact, at: fact }));
  const events = [...strings, ...keys].flatMap(({ value, fact, at }) => {
    const types =
      search.events.size > 0 && /^[\w.]+\.\w+$/.test(value) ? eventsSpelled(catalog, value, false) : [];
    return types
      .flatMap((type) => search.events.get(type) ?? [])
      .map((change): Finding => {
        const doubt = isNear ? undefined : "Nothing else in this file says that the event is this API's.";
        return { change, kind: "event", ...placed(fact, at), provenances: [{ from: "webhook" }], doubt };
      });
  });
  if (
    !catalog.usage.expandParameter ||
    !unit.text.toLowerCase().includes(catalog.usage.expandParameter) ||
    unit.isTest
  )
    return events;
  const listed = strings.filter(({ fact }) => parentOf(fact)?.kind === "list");
  return [...events, ...listed.flatMap(({ value, at }) => looseExpands(search, unit.file, value, at))];
}

/** In a settings file, the dotted strings below a key that speaks of expanding. */
export function settingsMentions(search: Search, file: string, text: string): Finding[] {
  const { expandParameter } = search.catalog.usage;
  const from = expandParameter ? text.toLowerCase().indexOf(expandParameter) : -1;
  if (from === -1) return [];
  return [
    ...text.matchAll(/(?<=^\s*-\s+["']?|[[,]\s*["']|^\s*"|>)[a-z_]+(?:\.[a-z_]+)+(?=["'<]|\s*(?:#.*)?$)/gm),
  ]
    .filter(({ index }) => index > from)
    .flatMap(({ 0: value, index }) =>
      looseExpands(search, file, value, { start: index, end: index + value.length }),
    );
}

/** With no call to start from, the first name is taken for any field that is spelled so. */
function looseExpands(search: Search, file: string, value: string, { start }: Span): Finding[] {
  const { catalog } = search;
  const [matched, prefix = "", first = "", rest = ""] =
    /^((?:data\.)?([a-z_]+)\.)([a-z_.]+)$/.exec(value) ?? [];
  if (!matched || Object.hasOwn(catalog.atlas.events, value)) return [];
  const objects = catalog
    .owners(first)
    .flatMap((owner) => objectsIn(catalog.fields(owner)[first] ?? { kind: "scalar" }));
  const of = [...new Set(objects)].map((name) => ({ kind: "object" as const, name }));
  return expandedFields(search, rest, { kind: "union", of }).map(({ change, at }) => {
    const offset = start + prefix.length;
    return {
      change,
      kind: "expand",
      file,
      at: { start: offset + at.start, end: offset + at.end },
      provenances: [],
      doubt: UNSENT,
    };
  });
}
