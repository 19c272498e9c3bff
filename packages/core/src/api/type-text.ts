import type { Field, Schema } from "./surface.ts";
import { variantsOf } from "./variants.ts";

/** Past this many values an enum reads better as its kind. */
const MOST_VALUES = 8;
/** Arrays of arrays can be recursive. */
const DEEPEST = 3;

/** As TypeScript would write it, with objects by name only. */
export function typeText(schema: Schema, depth = 0): string {
  const { any, nullable, scalars, objects, arrays } = variantsOf(schema);
  if (any || depth > DEEPEST) return "unknown";
  const parts = [
    ...[...scalars.values()].flatMap(scalarText),
    ...objects.map((object) => objectText(object, depth)),
    ...arrays.map(({ items }) => `Array<${items ? typeText(items, depth + 1) : "unknown"}>`),
    ...(nullable ? ["null"] : []),
  ];
  return [...new Set(parts)].join(" | ") || "never";
}

export function fieldText(field: Field): string {
  return `${typeText(field.schema)}${field.required ? "" : " | undefined"}`;
}

function scalarText({ kind, values }: Schema): string[] {
  if (!values || values.length > MOST_VALUES) return [kind === "integer" ? "number" : kind];
  return values.map((value) => (kind === "string" ? JSON.stringify(value) : value));
}

function objectText(object: Schema, depth: number): string {
  const items = object.page && object.fields?.get("data")?.schema.items;
  return items ? `ApiList<${typeText(items, depth + 1)}>` : (object.name ?? "object");
}
