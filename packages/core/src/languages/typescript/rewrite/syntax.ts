import type { Node } from "../../../code/parser.ts";
import { type Access, FIRST } from "../../../code/printer.ts";
import { memoizedWeakly } from "../../../run/collections.ts";
import {
  descendants,
  field,
  isField,
  outermost,
  partsOf,
  plainString,
  unparenthesized,
} from "../../rewrite-text.ts";

export const FUNCTIONS = [
  "function_declaration",
  "function_expression",
  "generator_function",
  "generator_function_declaration",
  "arrow_function",
  "method_definition",
];
export const CASTS = ["as_expression", "satisfies_expression", "type_assertion"];
export const WRAPPERS = ["parenthesized_expression", "non_null_expression", ...CASTS];
export const BLOCKS = ["statement_block", "program", "switch_case", "switch_default"];

export function accessOf(node: Node): Access | undefined {
  const receiver = field(node, "object");
  if (!receiver || receiver.type === "as_expression") return undefined;
  const optional = node.children.some((child) => child?.type === "optional_chain" || child?.type === "?.");
  const name = field(node, node.type === "member_expression" ? "property" : "index");
  if (!name) return undefined;
  if (node.type === "member_expression")
    return { node, receiver, name, key: name.text, form: "member", optional };
  const key = name.text === "0" ? FIRST : plainString(name);
  return key === undefined ? undefined : { node, receiver, name, key, form: "subscript", optional };
}

/** Whether a `?.` anywhere in the chain can cut it short. */
export function shortCircuits(node: Node | undefined): boolean {
  if (!node || !/^(member|subscript|call|non_null)_expression$/.test(node.type)) return false;
  const own = node.children.some((child) => child?.type === "optional_chain" || child?.type === "?.");
  return own || shortCircuits(partsOf(node)[0]);
}

/**
 * What is done with a value. `test`, `type-test`, `default` and `soft-member` treat null and undefined
 * alike. `exact` is a condition that tells them apart, or lets the falsy value out.
 */
export type ValueUse =
  "write" | "test" | "type-test" | "exact" | "default" | "soft-member" | "member" | "asserted" | "value";

export function useOf(read: Node): ValueUse {
  const node = outermost(read, WRAPPERS);
  const use = useIn(node);
  for (let at = read.parent; use !== "write" && at && at.id !== node.parent?.id; at = at.parent) {
    if (at.type === "non_null_expression") return "asserted";
  }
  return use;
}

function useIn(node: Node): ValueUse {
  const { parent } = node;
  switch (parent?.type) {
    case "assignment_expression":
    case "augmented_assignment_expression":
    case "for_in_statement":
    case "assignment_pattern":
      return isField(node, "left") ? "write" : "value";
    case "update_expression":
    case "array_pattern":
    case "pair_pattern":
      return "write";
    case "member_expression":
    case "subscript_expression":
      if (!isField(node, "object")) return "value";
      // The grammar reads `a as B.C.D` as `(a as B.C).D`.
      if (node.type === "as_expression") return "value";
      return parent.children.some((child) => child?.text === "?.") ? "soft-member" : "member";
    case "if_statement":
    case "while_statement":
    case "do_statement":
    case "ternary_expression":
      return isField(node, "condition") ? "test" : "value";
    case "unary_expression":
      return unaryUse(parent);
    case "binary_expression":
      return binaryUse(node, parent);
    case "arguments":
      return field(parent.parent, "function")?.text === "Boolean" ? "test" : "value";
    default:
      return "value";
  }
}

function unaryUse(unary: Node): ValueUse {
  const operator = field(unary, "operator")?.text;
  if (operator === "delete") return "write";
  if (operator === "!") return "test";
  if (operator !== "typeof") return "value";
  const compared = plainString(otherOperand(outermost(unary, WRAPPERS)));
  return compared === undefined || compared === "object" || compared === "undefined" ? "exact" : "type-test";
}

function binaryUse(node: Node, binary: Node): ValueUse {
  const operator = field(binary, "operator")?.text ?? "";
  const other = otherOperand(node);
  const tested = (): boolean =>
    useOf(binary) === "test" || outermost(binary, WRAPPERS).parent?.type === "jsx_expression";
  if (operator === "&&") {
    if (isField(node, "left")) return tested() ? "test" : "exact";
    if (useOf(binary) === "test") return "test";
    return useOf(binary) === "exact" ? "exact" : "value";
  }
  if (operator === "||" || operator === "??") {
    if (operator === "||" && useOf(binary) === "test") return "test";
    return isField(node, "left") || useOf(binary) === "default" ? "default" : "value";
  }
  if (!/^[=!]==?$/.test(operator)) return "value";
  if (isNullish(other)) return operator.length === 2 ? "test" : "exact";
  return other && ["string", "number", "true", "false"].includes(other.type) ? "type-test" : "value";
}

export const isNullish = (node: Node | undefined): boolean => /^(null|undefined)$/.test(node?.text ?? "");

export function otherOperand(node: Node): Node | undefined {
  if (node.parent?.type !== "binary_expression") return undefined;
  return field(node.parent, isField(node, "left") ? "right" : "left");
}

/** Whether `a ?? b` or `a ? b : c` can stand in this node's place with no parentheses. */
export function standsAlone(node: Node): boolean {
  if (node.parent?.type === "assignment_expression") return isField(node, "right");
  return /^(arguments|variable_declarator|pair|return_statement|parenthesized_expression|array|template_substitution|jsx_expression|arrow_function)$/.test(
    node.parent?.type ?? "",
  );
}

export function bare(node: Node): Node {
  if (!WRAPPERS.includes(node.type)) return node;
  const inner = node.type === "type_assertion" ? partsOf(node)[1] : partsOf(node)[0];
  return inner ? bare(inner) : node;
}

/** The variable at the start of a chain of plain reads, which can be evaluated again with no effect. */
export function rootOf(expression: Node): Node | undefined {
  const node = bare(expression);
  if (node.type === "identifier" || node.type === "this") return node;
  const access = accessOf(node);
  return access && rootOf(access.receiver);
}

/** Computes once for each node of a tree. Each step in the parser's tree is a call into WebAssembly. */
export function byNode<T>(compute: (node: Node) => T): (node: Node) => T {
  const knownIn = memoizedWeakly((_tree: Node["tree"]) => new Map<number, T>());
  return (node) => {
    const known = knownIn(node.tree);
    if (!known.has(node.id)) known.set(node.id, compute(node));
    return known.get(node.id) as T;
  };
}

/** The declarator or parameter that a variable refers to. */
export function declarationOf(variable: Node): Node | undefined {
  for (let scope = variable.parent; scope; scope = scope.parent) {
    const found = declaredIn(scope).get(variable.text);
    if (found) return found;
  }
  return undefined;
}

const declaredIn = byNode((scope) => {
  const bound = declarationsIn(scope).flatMap((declaration) => {
    const pattern = field(declaration, "name") ?? field(declaration, "pattern") ?? declaration;
    const names = [pattern, ...descendants(pattern, ["identifier", "shorthand_property_identifier_pattern"])];
    return names.map(({ text }) => [text, declaration] as const);
  });
  return new Map(bound.reverse());
});

function declarationsIn(scope: Node): Node[] {
  if (FUNCTIONS.includes(scope.type) || scope.type === "catch_clause") {
    const single = field(scope, "parameter");
    return single ? [single] : partsOf(field(scope, "parameters"));
  }
  if (scope.type === "for_in_statement") return [field(scope, "left")].filter((left) => left !== undefined);
  return partsOf(scope)
    .map((statement) => field(statement, "declaration") ?? statement)
    .filter((statement) => /^(lexical|variable)_declaration$/.test(statement.type))
    .flatMap(partsOf);
}

/** The read with the members that are read from it: `read.a?.b`. */
export function chainFrom(read: Node): Node {
  const receiver = outermost(read, WRAPPERS);
  const access = receiver.parent && accessOf(receiver.parent);
  return access?.receiver.id === receiver.id ? chainFrom(access.node) : read;
}

/** Whether something in `scope`, from the offset `from` to `to`, gives the chain `receiver` another value. */
export function isReassigned(receiver: Node, scope: Node, from: number, to = scope.endIndex): boolean {
  const chain = `${bare(receiver).text.replaceAll("?.", ".")}.`;
  const root = rootOf(receiver)?.text ?? chain;
  return descendants(scope, ["assignment_expression", "augmented_assignment_expression"]).some((write) => {
    const target = field(write, "left");
    if (!target || write.endIndex <= from || write.endIndex > to) return false;
    return target.type.endsWith("_pattern")
      ? target.text.includes(root)
      : chain.startsWith(`${bare(target).text}.`);
  });
}

export function localOf(value: Node): Node | undefined {
  const declarator = outermost(value, WRAPPERS).parent;
  const name = field(declarator, "name");
  const plain = declarator?.type === "variable_declarator" && !field(declarator, "type");
  return plain && name?.type === "identifier" ? unparenthesized(name) : undefined;
}
