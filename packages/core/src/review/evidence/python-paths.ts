import type { Range } from "../../code/printer.ts";
import type { Syntax } from "../../code/syntax.ts";
import { childAt, overlaps, type Parsed, partsOf, within } from "../syntax.ts";

/** A changed read, and the paths that it follows, written with attributes. */
export type AttributePaths = Range & { paths: string[] };

/**
 * An SDK's object declares its fields as attributes, and gives no type for `object["field"]`. These are the reads in
 * `range` that use such keys, themselves or in one of the patch's `helpers`, as a checker can follow them.
 */
export function attributePaths(now: Parsed, range: Range, helpers: readonly Syntax[]): AttributePaths[] {
  const found = now.nodes
    .filter((node) => overlaps(node, range) && !helpers.some((helper) => within(node, helper)))
    .flatMap((node) => {
      const helper = helpers.find((each) => childAt(each, "name")?.text === childAt(node, "function")?.text);
      const isKeyed = receiverOf(node) !== undefined && withAttributes(node) !== node.text;
      const paths = helper ? throughHelper(now, helper, node) : isKeyed ? [withAttributes(node)] : [];
      return paths.length > 0 && node.field !== "left" ? [{ start: node.start, end: node.end, paths }] : [];
    });
  return found.filter((inner) => !found.some((outer) => outer !== inner && within(inner, outer)));
}

/** What it returns for the new shape. The old shape is returned from an `if`. */
function throughHelper(now: Parsed, helper: Syntax, call: Syntax): string[] {
  const parameter = /^\w+/.exec(partsOf(childAt(helper, "parameters"))[0]?.text ?? "")?.[0];
  const argument = partsOf(childAt(call, "arguments"))[0];
  const paths = now.nodes
    .filter((node) => node.type === "return_statement" && within(node, helper))
    .filter(({ parent }) => parent?.parent?.type !== "if_statement")
    .flatMap((node) => partsOf(node).filter((value) => receiverOf(value) !== undefined))
    .map(withAttributes);
  if (!argument || !paths.every((path) => path.startsWith(`${parameter}.`))) return [];
  return paths.map((path) => `(${withAttributes(argument)})${path.slice(parameter?.length)}`);
}

function receiverOf(node: Syntax): Syntax | undefined {
  return /^(attribute|subscript)$/.test(node.type) ? childAt(node, "object", "value") : undefined;
}

function withAttributes(node: Syntax): string {
  const receiver = receiverOf(node);
  if (!receiver) return node.text;
  const step = node.text.slice(receiver.end - node.start);
  return withAttributes(receiver) + step.replace(/^\s*\[\s*["']([A-Za-z_]\w*)["']\s*\]$/, ".$1");
}
