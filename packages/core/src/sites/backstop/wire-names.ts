import type { Unit } from "../../code/flow/facts/unit.ts";
import { isTestFile } from "../../code/test-files.ts";
import { EITHER_SHAPE, indentAt } from "../../languages/rewrite-text.ts";
import type { Change } from "../../run/record/change.ts";
import { type Occurrence, placed, type Search } from "../search.ts";
import { isDistinctive } from "../spelling.ts";

/** A Go struct's field with its JSON name, and a Java field with Gson's or Jackson's. */
const WIRE_NAME: Partial<Record<string, RegExp>> = {
  go: /(?<field>\w+)[ \t]+\S+[ \t]+`[^`\n]*\bjson:"(?<name>\w+)/dg,
  java: /@(?:SerializedName|JsonProperty)\("(?<name>\w+)"\)[^;=,)]*?(?<field>\w+)\s*[;=,)]/dg,
};

const DECODES = /\b(Unmarshal|NewDecoder|fromJson|readValue)\(/;
/** `Order["total"]`, and the keys of `Pick<Order, "id" | "total">`. */
const TYPE_KEYS =
  /\b(?:(?:Pick|Omit)<\s*([A-Z][\w.]*)\s*,[\s|]*|([A-Z]\w*\.[A-Z][\w.]*)\[)((?:["']\w+["'][\s|]*)+)/dg;

/** The changed names by which a TypeScript type is cut from the SDK's. The facts keep no place for them. */
export function typeKeysIn({ catalog, fields }: Search, unit: Unit): Occurrence[] {
  if (!/\.[cm]?tsx?$/.test(unit.file)) return [];
  return [...unit.text.matchAll(TYPE_KEYS)].flatMap(({ 1: picked, 2: indexed, 3: keys = "", indices }) => {
    const [root = "", ...path] = (picked ?? indexed ?? "").split(".");
    const object = path.length > 0 && root.toLowerCase() === catalog.usage.keyword && catalog.objectAt(path);
    return [...keys.matchAll(/\w+/g)].flatMap(({ 0: name, index }) => {
      const start = (indices?.[3]?.[0] ?? 0) + index;
      const place = placed(unit.root, { start, end: start + name.length });
      const doubt = "This type names a field that the SDK's type loses.";
      return (fields[name] ?? [])
        .filter(({ target }) => object && target.value === undefined && target.objects.includes(object))
        .map(
          (change): Occurrence => ({
            change,
            kind: "mention",
            ...place,
            provenances: [{ from: "type" }],
            doubt,
          }),
        );
    });
  });
}

/**
 * The changed names under which a type of the repository's is filled from JSON. No read names such a
 * field, so the name itself is listed, unless code sets the field and the JSON is therefore its own.
 */
export function wireNamesIn({ flow, fields, reach }: Search, unit: Unit): Occurrence[] {
  const pattern = WIRE_NAME[unit.language.name];
  if (!pattern || unit.isTest) return [];
  return [...unit.text.matchAll(pattern)].flatMap(({ groups: { field = "", name = "" } = {}, indices }) => {
    const changes = (fields[name] ?? []).filter(
      ({ target }) =>
        isDistinctive(name) ||
        (DECODES.test(unit.text) && target.objects.some((object) => reach.leaves(unit, object))),
    );
    if (changes.length === 0) return [];
    const sets = new RegExp(`\\b${field}:\\s|\\.${field}\\s*=[^=]|\\.set${field}\\(`, "i");
    const isSet = [...flow.program.sources.values()].some(
      ({ file, language, text }) => language === unit.language && !isTestFile(file) && sets.test(text),
    );
    const [start = 0, end = 0] = indices?.groups?.name ?? [];
    const doubt = `This fills \`${field}\` from JSON, and it cannot be traced whose JSON that is.`;
    return (isSet ? [] : changes)
      .filter((change) => change.target.value === undefined && !hasMoved(unit.text, start, change))
      .map(
        (change): Occurrence => ({
          change,
          kind: "accessor",
          ...placed(unit.root, { start, end }),
          provenances: [],
          doubt,
        }),
      );
  });
}

/** Whether the Go struct around this tag has the replacement's path, and the tag is its end or is read only beside it. */
function hasMoved(text: string, at: number, { move }: Change): boolean {
  const struct = text.slice(Math.max(0, text.lastIndexOf("\ntype ", at)), text.indexOf("\n}", at));
  const path = move?.path.map(({ name }) => name) ?? [];
  if (path.length < 2 || !path.every((name) => struct.includes(`json:"${name}`))) return false;
  return indentAt(text, at).length === path.length || text.includes(EITHER_SHAPE);
}
