import type { Move } from "../../run/record/change.ts";
import type { Schema, Side, Variants } from "../surface.ts";
import { fieldOn, isExpandable, isPage, variantsOf } from "../variants.ts";
import type { Walk } from "./path.ts";

/** Whether code that handles `old` handles `next` unchanged, null aside. Wrong answers here become wrong patches. */
export function sameValue(old: Schema, next: Schema, side: Side, open = new Set<Schema>()): boolean {
  if (open.has(old)) return true;
  const within = new Set(open).add(old);
  const [before, after] = [variantsOf(old), variantsOf(next)];
  // What is sent must be taken; what is given must be expected.
  const [source, sink] = side === "request" ? [before, after] : [after, before];
  const inOrder = (from: Schema, to: Schema): [Schema, Schema] =>
    side === "request" ? [from, to] : [to, from];
  if (before.any || after.any) return before.any === after.any;
  if (side === "response" && !sameKinds(before, after)) return false;
  return (
    [...source.scalars].every(([kind, from]) => {
      const to = sink.scalars.get(kind);
      return to !== undefined && sameScalar(...inOrder(from, to));
    }) &&
    source.arrays.every(({ items: from }) =>
      sink.arrays.some(({ items: to }) => from && to && sameValue(...inOrder(from, to), side, within)),
    ) &&
    source.objects.every((from) => sink.objects.some((to) => sameObject(...inOrder(from, to), side, within)))
  );
}

function sameKinds(a: Variants, b: Variants): boolean {
  return (
    a.scalars.size === b.scalars.size &&
    a.objects.length > 0 === b.objects.length > 0 &&
    a.arrays.length > 0 === b.arrays.length > 0
  );
}

function sameScalar(old: Schema, next: Schema): boolean {
  if (old.format !== next.format) return false;
  return old.values && next.values
    ? old.values.every((value) => next.values?.includes(value))
    : !old.values === !next.values;
}

function sameObject(old: Schema, next: Schema, side: Side, open: Set<Schema>): boolean {
  if (old.tag !== undefined || next.tag !== undefined) return old.tag === next.tag;
  if (old.rest && !(next.rest && sameValue(old.rest, next.rest, side, open))) return false;
  const asksMore = [...(next.fields ?? [])].some(
    ([name, field]) => field.required && field.only !== "response" && !old.fields?.get(name)?.required,
  );
  if (side === "request" && asksMore) return false;
  return [...(old.fields?.keys() ?? [])].every((name) => {
    const [before, after] = [fieldOn(old, name, side), fieldOn(next, name, side)];
    return !before || (after !== undefined && sameValue(before.schema, after.schema, side, open));
  });
}

/** What a read of the new path gives, against a read of the old field. */
export function yieldOf(old: Schema, { steps, fields, value }: Walk, side: Side): Move["yields"] {
  const [before, after] = [variantsOf(old), variantsOf(value)];
  if (side === "request") {
    // A group on the way that needs more than this one value cannot be built from it.
    const groups = fields
      .slice(0, -1)
      .map(({ schema }) => variantsOf(variantsOf(schema).arrays[0]?.items ?? schema).objects);
    const asksMore = groups.some((objects, index) =>
      objects.every((object) =>
        [...(object.fields ?? [])].some(([name, field]) => field.required && name !== steps[index + 1]?.name),
      ),
    );
    return !asksMore && sameValue(old, value, side) ? "same" : "reshaped";
  }
  const resources = before.objects.flatMap(({ tag }) => tag ?? []);
  const sameResource = after.objects.some(({ tag }) => tag !== undefined && resources.includes(tag));
  const isId = after.scalars.has("string") && after.scalars.size === 1 && after.arrays.length === 0;
  const behindExpand =
    steps.slice(0, -1).some((step) => step.expandable) ||
    fields.some((field) => !field.required && variantsOf(field.schema).objects.some(isPage));
  if (sameValue(old, value, side)) return behindExpand ? "needs-expand" : "same";
  if (isExpandable(value) && sameResource) return "needs-expand";
  if (isId && resources.length > 0 && after.objects.length === 0)
    return behindExpand ? "needs-expand" : "id-only";
  return "reshaped";
}
