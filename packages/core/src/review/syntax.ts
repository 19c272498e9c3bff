import type { LanguageName } from "../code/language.ts";
import type { Range } from "../code/printer.ts";
import type { Syntax } from "../code/syntax.ts";
import { nodesOf } from "../code/tree-memory.ts";
import { withFileTree } from "../languages/registry.ts";
import { MAX_SOURCE_BYTES } from "../repository/files.ts";

/** `nodes` is every node, parents first, in source order. */
export type Parsed = { language: LanguageName; nodes: Syntax[]; isValid: boolean };

export async function parse(file: string, text: string | undefined): Promise<Parsed | undefined> {
  if (text === undefined || text.length > MAX_SOURCE_BYTES) return undefined;
  return withFileTree(file, text, (root, language) => ({
    language: language.name,
    nodes: nodesOf(root, text, { tokens: true }),
    isValid: !root.hasError,
  }));
}

export function childAt(node: Syntax | undefined, ...fields: string[]): Syntax | undefined {
  return node?.children.find((child) => fields.includes(child.field));
}

export function partsOf(node: Syntax | undefined): Syntax[] {
  return node?.children.filter((child) => child.named && !isComment(child)) ?? [];
}

/** The node itself, or the nearest one around it, that fits. */
export function closest(node: Syntax | undefined, fits: (node: Syntax) => boolean): Syntax | undefined {
  let at = node;
  while (at && !fits(at)) at = at.parent;
  return at;
}

export function within(inner: Range, outer: Range): boolean {
  return inner.start >= outer.start && inner.end <= outer.end;
}

export function overlaps(a: Range, b: Range): boolean {
  return a.start < b.end && b.start < a.end;
}

export function isComment(node: Syntax): boolean {
  return node.type.endsWith("comment");
}

export function isFunction({ type, named }: Syntax): boolean {
  return (
    named &&
    /^(arrow_function|func_literal|lambda(_expression)?|method|(generator_|anonymous_)?function(_expression)?|(generator_)?(function|method)_(declaration|definition))$/.test(
      type,
    )
  );
}

export function isCall({ type }: Syntax): boolean {
  return /^(call|call_expression|new_expression|method_invocation|(function|member|scoped)_call_expression)$/.test(
    type,
  );
}

/** For `a.b`, the node of `b`. */
export function memberName(node: Syntax): Syntax | undefined {
  const isMember =
    /^(member_expression|attribute|selector_expression|field_access|(nullsafe_)?member_access_expression)$/.test(
      node.type,
    );
  return isMember ? childAt(node, "property", "attribute", "field", "name") : undefined;
}
