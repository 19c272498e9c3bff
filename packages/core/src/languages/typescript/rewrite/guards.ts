import type { Node } from "../../../code/parser.ts";
import { field, isField, partsOf, plainString, unparenthesized } from "../../rewrite-text.ts";
import { bare, byNode, chainFrom, FUNCTIONS, isNullish } from "./syntax.ts";

type Tests = {
  /** The reads that may serve as a guard, by their ids. */
  reads: Map<number, Node>;
  /** The same, by the ids of the chains of members that they begin. */
  holders: Map<number, Node>;
  /** What such a read gives where there is no value. */
  missing: "null" | "undefined";
};

/** Gives the test among `nodes` that shows, wherever a node runs, that the tested read has a value. */
export function guardsAmong(
  nodes: readonly Node[],
  missing: Tests["missing"],
): (node: Node) => Node | undefined {
  const tests: Tests = {
    reads: new Map(nodes.map((test) => [test.id, test])),
    holders: new Map(nodes.toReversed().map((test) => [chainFrom(test).id, test])),
    missing,
  };
  const exitGuardsIn = byNode((block) =>
    exitsIn(block).flatMap((exit) => {
      const guard = proof(field(exit, "condition"), false, tests);
      return guard ? { guard, from: exit.endIndex } : [];
    }),
  );
  return (node) => {
    for (
      let at = node, { parent } = at;
      parent && !FUNCTIONS.includes(at.type);
      at = parent, { parent } = at
    ) {
      const { startIndex } = at;
      const guard =
        guardOfBranch(at, parent, tests) ??
        exitGuardsIn(parent).findLast(({ from }) => from <= startIndex)?.guard;
      if (guard) return guard;
    }
    return undefined;
  };
}

function guardOfBranch(branch: Node, parent: Node, tests: Tests): Node | undefined {
  if (parent.type === "if_statement" || parent.type === "ternary_expression") {
    if (isField(branch, "condition")) return undefined;
    return proof(field(parent, "condition"), isField(branch, "consequence"), tests);
  }
  const operator = parent.type === "binary_expression" ? field(parent, "operator")?.text : undefined;
  if ((operator !== "&&" && operator !== "||") || !isField(branch, "right")) return undefined;
  return proof(field(parent, "left"), operator === "&&", tests);
}

const exitsIn = byNode((block) =>
  partsOf(block).filter((each) => each.type === "if_statement" && exits(field(each, "consequence"))),
);

function exits(statement: Node | undefined): boolean {
  if (statement?.type === "statement_block") return exits(partsOf(statement).at(-1));
  return /^(return|throw|break|continue)_statement$/.test(statement?.type ?? "");
}

/** The test in `condition` that must have found a value if the condition came out as `outcome`. */
function proof(condition: Node | undefined, outcome: boolean, tests: Tests): Node | undefined {
  if (!condition) return undefined;
  const node = unparenthesized(condition);
  const testAt = (at: Node | undefined): Node | undefined => at && tests.reads.get(bare(at).id);
  // A member that has a value shows that its receiver has one.
  const holderAt = (at: Node | undefined): Node | undefined => at && tests.holders.get(bare(at).id);
  if (holderAt(node)) return outcome ? holderAt(node) : undefined;
  const operator = field(node, "operator")?.text ?? "";
  if (operator === "!") return proof(field(node, "argument"), !outcome, tests);
  const [left, right] = [field(node, "left"), field(node, "right")];
  if (operator === (outcome ? "&&" : "||"))
    return proof(left, outcome, tests) ?? proof(right, outcome, tests);
  if (!/^[=!]==?$/.test(operator)) return undefined;
  const equal = operator.startsWith("=") === outcome;
  for (const [side, other] of [
    [left, right],
    [right, left],
  ]) {
    const excluded = isNullish(other) && (operator.length === 2 || other?.text === tests.missing);
    if (excluded && !equal && testAt(side)) return testAt(side);
    if (isNullish(other) && operator.length === 2 && !equal && holderAt(side)) return holderAt(side);
    if (field(side, "operator")?.text !== "typeof") {
      if (equal && other?.type === "string" && holderAt(side)) return holderAt(side);
      continue;
    }
    const type = plainString(other) ?? "";
    if (/^(string|number|boolean)$/.test(type) && equal) return holderAt(field(side, "argument"));
    if (type === tests.missing && !equal) return testAt(field(side, "argument"));
  }
  return undefined;
}
