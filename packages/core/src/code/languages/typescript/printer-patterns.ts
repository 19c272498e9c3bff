import type { Node } from "../../parser.ts";
import type { Draft, Lookup, Splice, Written } from "../printer.ts";
import {
  around,
  camel,
  covers,
  field,
  holderName,
  indentAt,
  insert,
  mayLack,
  partsOf,
  rangeOf,
  replace,
  unparenthesized,
} from "../printer-text.ts";
import { readText } from "./printer-reads.ts";
import { BLOCKS, rootOf } from "./printer-syntax.ts";

type Binding = { at: number; lookup: Lookup };

export function patternAround(name: Node): Node | undefined {
  for (let at = name.parent, depth = 0; at && depth < 3; at = at.parent, depth += 1) {
    if (at.type === "object_pattern") return at;
  }
  return undefined;
}

/** A renamed field keeps its place in the pattern. A moved one gets a declaration of its own. */
export function rewritePattern(pattern: Node, bindings: Binding[], draft: Draft): Written {
  const properties = partsOf(pattern);
  const renames: Splice[] = [];
  const moved = new Map<Node, Lookup>();
  for (const { at, lookup } of bindings) {
    const property = properties.find((candidate) => covers(candidate, at));
    if (!property) return { left: "No rule rewrites this form of destructuring." };
    const name = renamedTo(lookup);
    const key = field(property, "key");
    if (name === undefined) moved.set(property, lookup);
    else renames.push(key ? replace(key, name) : insert(property.startIndex, `${name}: `));
  }
  if (moved.size === 0) return renames;
  if (properties.some((property) => property.type === "rest_pattern")) {
    return { left: "The pattern has a rest element, whose contents change with the field's move." };
  }
  const declared = [...moved].map(([property, lookup]) => ({
    lookup,
    target: field(property, "value") ?? property,
  }));
  if (
    declared.some(({ target }) => !/^(identifier|shorthand_property_identifier_pattern)$/.test(target.type))
  ) {
    return {
      left: "The field is destructured further or has a default, and the new path can end early in other ways.",
    };
  }
  const kept = properties.filter((property) => !moved.has(property));
  const written = declareApart(pattern, declared, kept, draft);
  if ("left" in written) return written;
  return renames.length > 0 ? { left: "The pattern holds both a renamed field and a moved one." } : written;
}

function renamedTo(lookup: Lookup): string | undefined {
  const [step, more] = lookup.branches[0] ?? [];
  const alone = step && !more && !step.list && lookup.branches.length === 1 && !lookup.old && !lookup.want;
  return alone && /^\w+$/.test(step.name) && (lookup.absent !== "never" || !mayLack(step))
    ? step.name
    : undefined;
}

function declareApart(
  pattern: Node,
  declared: { target: Node; lookup: Lookup }[],
  kept: Node[],
  draft: Draft,
): Written {
  const declaration = pattern.parent?.parent;
  const value = field(pattern.parent, "value");
  const block = declaration?.parent;
  const alone = pattern.parent?.type === "variable_declarator" && partsOf(declaration).length === 1;
  const [first, second] = declared;
  if (
    !alone ||
    !declaration ||
    !value ||
    !first ||
    !block ||
    !BLOCKS.includes(block.type) ||
    field(pattern.parent, "type")
  ) {
    return {
      left: "The object has no name here to read the new path from. Destructure it in a statement of its own, then run again.",
    };
  }
  const read = (lookup: Lookup): ReturnType<typeof readText> =>
    readText(lookup, value, lookup.absent === "never" ? "throws" : lookup.absent, draft);
  const named = rootOf(value) && !draft.holdsSite(rangeOf(value));
  const tight = /^(identifier|this|(member|subscript|call|parenthesized)_expression)$/.test(value.type);
  if (kept.length === 0 && !second) {
    const { before, after, splices } = read(first.lookup);
    const [open, close] = before || tight ? [before, after] : ["(", `)${after}`];
    const edges = around(value, before ? unparenthesized(value) : value, open, close);
    return [...splices, replace(pattern, first.target.text), ...edges];
  }
  const keyword = declaration.firstChild?.text;
  const end = draft.style.semicolons ? ";" : "";
  const next = draft.style.eol + indentAt(draft.text, declaration.startIndex);
  const receiver = named && tight ? value.text : draft.local(camel(holderName(first.lookup)), block);
  const helpers: Splice[] = [];
  const lines = declared.map(({ target, lookup }) => {
    const { before, after, splices } = read(lookup);
    helpers.push(...splices);
    return `${keyword} ${target.text} = ${before}${receiver}${after}${end}`;
  });
  const rest = withOnly(pattern, kept, draft);
  if (rest === undefined)
    return { left: "The pattern holds comments or other changed fields that would have to move." };
  if (receiver === value.text && kept.length === 0)
    return [...helpers, replace(declaration, lines.join(next))];
  const stays = receiver === value.text;
  const after = [...(stays || kept.length === 0 ? [] : [`${keyword} ${rest} = ${receiver}${end}`]), ...lines];
  return [
    ...helpers,
    replace(pattern, stays ? rest : receiver),
    insert(declaration.endIndex, after.map((line) => next + line).join("")),
  ];
}

/** The pattern's text with only these properties, laid out as it was. */
function withOnly(pattern: Node, kept: Node[], draft: Draft): string | undefined {
  const properties = partsOf(pattern);
  const [first, second] = properties;
  const last = properties.at(-1);
  if (!first || !last || properties.length < pattern.namedChildCount) return undefined;
  if (kept.some((property) => draft.holdsSite(rangeOf(property)))) return undefined;
  const between = second ? draft.text.slice(first.endIndex, second.startIndex) : ", ";
  const open = draft.text.slice(pattern.startIndex, first.startIndex);
  return (
    open +
    kept.map((property) => property.text).join(between) +
    draft.text.slice(last.endIndex, pattern.endIndex)
  );
}
