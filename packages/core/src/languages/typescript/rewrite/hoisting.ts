import type { Node } from "../../../code/parser.ts";
import type { FileToRewrite, Reading } from "../../../code/printer.ts";
import { memoizedWeakly } from "../../../run/collections.ts";
import { descendants, field, isField, rangeOf, startsLine } from "../../rewrite-text.ts";
import { BLOCKS, declarationOf, isReassigned, rootOf, shortCircuits } from "./syntax.ts";

/** Reads that one constant, declared before `statement`, can stand for. An arrow function's expression is its own block. */
export type Hoist = { statement: Node; block: Node; readings: Reading[] };

/** Equal for reads of one variable, and for all that no declaration is found for. Nothing, for any other receiver. */
export const variableKeyOf = memoizedWeakly(({ first }: Reading): number | undefined => {
  const root = rootOf(first.receiver);
  return root ? (declarationOf(root)?.id ?? 0) : undefined;
});

export function sameVariable(a: Reading, b: Reading): boolean {
  return variableKeyOf(a) !== undefined && variableKeyOf(a) === variableKeyOf(b);
}

/** From `test` to the end of its block, where reading early and once changes nothing. */
export function hoistFrom(
  test: Reading,
  readings: readonly Reading[],
  draft: FileToRewrite,
): Hoist | undefined {
  const statement = statementThatAlwaysRuns(test.last.node);
  const isBody = statement?.parent?.type === "arrow_function";
  const block = isBody ? statement : statement?.parent;
  if (!statement || !block || !rootOf(test.first.receiver)) return undefined;
  if (!isBody && !startsLine(draft.text, statement.startIndex)) return undefined;
  if (draft.holdsSite(rangeOf(test.first.receiver))) return undefined;
  const sameValue = (reading: Reading): boolean =>
    JSON.stringify([reading.branches, reading.want]) === JSON.stringify([test.branches, test.want]) &&
    (reading.absent === test.absent || reading.absent === "never");
  const covered = readings.filter(
    (reading) =>
      reading.last.node.startIndex >= statement.startIndex &&
      reading.last.node.endIndex <= block.endIndex &&
      sameVariable(reading, test) &&
      sameValue(reading),
  );
  // A test through `?.` also narrows its receiver, which a constant would not.
  if (covered.length < 2 || covered.some((reading) => shortCircuits(reading.first.node))) return undefined;
  const reassigned = isReassigned(test.first.receiver, block, statement.startIndex);
  return reassigned ? undefined : { statement, block, readings: covered };
}

/** Whether `use` runs whenever `earlier`, in a statement above it, has run. */
export function surelyFollows(use: Node, earlier: Node): boolean {
  const [first, then] = [statementThatAlwaysRuns(earlier), statementThatAlwaysRuns(use)];
  const block = first?.parent;
  if (!first || !block || then?.parent?.id !== block.id) return false;
  return !descendants(block, EXITS).some(
    (exit) => exit.startIndex >= first.endIndex && exit.endIndex <= then.startIndex,
  );
}

const EXITS = ["return_statement", "break_statement", "continue_statement", "throw_statement"];

function statementThatAlwaysRuns(read: Node): Node | undefined {
  for (let at = read; at.parent; at = at.parent) {
    if (BLOCKS.includes(at.parent.type)) return /statement$|declaration$/.test(at.type) ? at : undefined;
    if (at.parent.type === "arrow_function" && isField(at, "body")) return at;
    if (!alwaysEvaluates(at.parent, at)) return undefined;
  }
  return undefined;
}

function alwaysEvaluates(parent: Node, child: Node): boolean {
  switch (parent.type) {
    case "if_statement":
    case "ternary_expression":
      return isField(child, "condition");
    case "binary_expression":
      return isField(child, "left") || !/^(&&|\|\||\?\?)$/.test(field(parent, "operator")?.text ?? "");
    case "variable_declarator":
      return true;
    case "lexical_declaration":
    case "variable_declaration":
      return parent.firstNamedChild?.id === child.id;
    case "call_expression":
      return !shortCircuits(parent);
    default:
      return /^(parenthesized|unary|as|non_null|await|new|assignment|member)_expression$|^(return|expression)_statement$|^(arguments|object|pair|array|template_\w+)$/.test(
        parent.type,
      );
  }
}
