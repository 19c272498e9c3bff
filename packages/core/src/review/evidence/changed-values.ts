import { diffArrays } from "diff";
import type { Syntax } from "../../code/syntax.ts";
import { nodesIn } from "../patched-file.ts";
import { childAt, closest, isCall, isComment, isFunction } from "../syntax.ts";
import type { ChangedLines } from "./places.ts";

/** The diff's time grows with the square of this. Past it, every token counts as changed. */
const MAX_TOKEN_EDITS = 2000;

const RECORD = /^(object|dictionary|hash|literal_value)$/;
const ENTRY = /^(pair|keyword_argument|keyed_element)$/;
/** Breaking one of these changes nothing. */
const ALREADY_NOTHING = /^(null|undefined|None|nil|false|False)$/;
const LOGGER = /^((this|self)\.)?_?(console|log|logger|logging|warnings)\.\w+$|^print$/i;

/**
 * The values and conditions that a place changes, each of which a test must feel. Adjacent lines are one place, and
 * a test of the first says nothing of the second. The wording of errors and logs is left out.
 */
export function changedValues(place: ChangedLines): Syntax[] {
  const values = new Set(changedTokens(place).flatMap((token) => valueAround(token) ?? []));
  const isPartOfAnother = ({ parent }: Syntax): boolean => {
    const outer = closest(parent, (node) => values.has(node) || isBoundary(node));
    return outer !== undefined && values.has(outer);
  };
  return [...values].filter(
    (value) => !isPartOfAnother(value) && !ALREADY_NOTHING.test(value.text) && !closest(value, isWording),
  );
}

/** Those that are new, and those that follow a gap where some were taken out. */
function changedTokens({ file, hunk }: ChangedLines): Syntax[] {
  const isToken = (node: Syntax): boolean => node.children.length === 0 && !isComment(node);
  const old = nodesIn(file.old, hunk.before).filter(isToken);
  const now = nodesIn(file.now, hunk.after).filter(isToken);
  const parts = diffArrays(
    old.map(({ text }) => text),
    now.map(({ text }) => text),
    { maxEditLength: MAX_TOKEN_EDITS },
  );
  if (!parts) return now;
  let at = 0;
  return parts.flatMap((part, nth) => {
    const [last, next] = [now[at - 1], now[at]];
    if (part.removed) {
      const isInsideValue = last && next && valueAround(last) === valueAround(next);
      return isInsideValue && !parts[nth + 1]?.added ? [next] : [];
    }
    at += part.count;
    return part.added ? now.slice(at - part.count, at).filter(({ type }) => !/^[,;"']$/.test(type)) : [];
  });
}

/** The smallest one. A changed key stands for its value. */
function valueAround(token: Syntax): Syntax | undefined {
  const found = closest(token, (node) => isValue(node) || isBoundary(node) || ENTRY.test(node.type));
  const value = found && ENTRY.test(found.type) ? childAt(found, "value") : found;
  return value && !isBoundary(value) ? value : undefined;
}

/** What holds several values, each with a life of its own. */
function isBoundary(node: Syntax): boolean {
  return (
    isFunction(node) ||
    (node.named && RECORD.test(node.type)) ||
    /(statement|block|definition|declaration)$/.test(node.type)
  );
}

/** A value that is stored, passed, returned or tested, or a call that is made for its effect alone. */
function isValue(node: Syntax): boolean {
  const { parent, field, named, type } = node;
  if (!parent || !named || /comment|expression_list|spread|splat|keyword_argument/.test(type)) return false;
  if (parent.type === "parenthesized_expression") return isTested(parent);
  if (field === "condition") return isTested(node) && type !== "parenthesized_expression";
  if (field === "body") return /^(arrow_function|lambda)$/.test(parent.type) && type !== "statement_block";
  if (/^(value|right)$/.test(field)) return /pair|declarator|assignment|keyword_argument/.test(parent.type);
  if (parent.type === "expression_list") return parent.field !== "left";
  if (parent.type === "expression_statement") return isCall(node) || /^await/.test(type);
  return /^(return_statement|arguments|argument_list|template_substitution|interpolation)$/.test(parent.type);
}

function isTested({ field, parent }: Syntax): boolean {
  return field === "condition" && /^(if|elif|while)(_|$)/.test(parent?.type ?? "");
}

function isWording(node: Syntax): boolean {
  return (
    /^(throw|raise)_statement$/.test(node.type) ||
    (isCall(node) && LOGGER.test(childAt(node, "function")?.text ?? ""))
  );
}
