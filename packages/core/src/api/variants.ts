import type { Field, Operation, Schema, Side, Variants } from "./surface.ts";
import { mainSchema } from "./surface.ts";

const noScalars: Variants["scalars"] = new Map();

export function variantsOf(schema: Schema): Variants {
  if (schema.variants) return schema.variants;
  const variants: Variants = {
    any: false,
    nullable: false,
    scalars: noScalars,
    objects: [],
    arrays: [],
    outline: undefined,
  };
  // A set visits what is added while it is iterated, and each member once, so cycles end.
  const members = new Set([schema]);
  for (const member of members) {
    if (member.kind === "union") for (const inner of member.members ?? []) members.add(inner);
    else if (member.kind === "any") variants.any = true;
    else if (member.kind === "null") variants.nullable = true;
    else if (member.kind === "object") variants.objects.push(member);
    else if (member.kind === "array") variants.arrays.push(member);
    else if (member.kind !== "never")
      variants.scalars = new Map(variants.scalars).set(
        member.kind,
        either(variants.scalars.get(member.kind), member),
      );
  }
  schema.variants = variants;
  return variants;
}

function either(first: Schema | undefined, second: Schema): Schema {
  if (!first) return second;
  if (first.values && second.values)
    return {
      ...first,
      variants: undefined,
      values: [...new Set([...first.values, ...second.values])],
      open: first.open ?? second.open,
    };
  if (first.values || second.values) return first.values ? second : first;
  const limits = Object.entries(first.limits ?? {}).filter(([key, limit]) => second.limits?.[key] === limit);
  const format = first.format === second.format ? first.format : undefined;
  return { kind: first.kind, format, limits: Object.fromEntries(limits) };
}

/** An id that can be expanded to its resource. */
export function isExpandable(schema: Schema): boolean {
  const { scalars, objects } = variantsOf(schema);
  return scalars.has("string") && objects.some((object) => object.tag !== undefined);
}

export function isPage(object: Schema): boolean {
  return object.fields?.get("data")?.schema.kind === "array" && object.fields.has("has_more");
}

/** The element of the one array that this value can be. */
export function elementOf(schema: Schema): Schema | undefined {
  const { arrays } = variantsOf(schema);
  return arrays.length === 1 ? arrays[0]?.items : undefined;
}

export function fieldOn(object: Schema, name: string, side: Side): Field | undefined {
  const field = object.fields?.get(name);
  return field?.only === undefined || field.only === side ? field : undefined;
}

/** The field in whichever object the value can be. */
export function fieldIn(schema: Schema, name: string): Field | undefined {
  for (const object of variantsOf(schema).objects) {
    const field = object.fields?.get(name);
    if (field) return field;
  }
  return undefined;
}

export function canBeAbsent(field: Field): boolean {
  return !field.required || variantsOf(field.schema).nullable;
}

/** Everything that a call passes by name, as one object. */
export function inputOf(operation: Operation): Schema {
  const body = mainSchema(operation.body?.content);
  const groups = [operation.parameters, ...(body ? variantsOf(body).objects : [])];
  return { kind: "object", fields: new Map(groups.flatMap((group) => [...(group.fields ?? [])])) };
}
