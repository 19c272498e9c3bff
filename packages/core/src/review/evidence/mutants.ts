import type { LanguageName } from "../../code/languages/language.ts";
import { brokenCount, closest, isFunction, overlaps, parse, type Syntax, within } from "../syntax.ts";
import { around, type Place, spliced } from "./places.ts";

const GO_ZERO = "\nfunc driftpatchZero[T any](T) (zero T) { return }\n";

/** Nothing, in a form that still compiles where a value of any type is expected. */
const NOTHING: Record<LanguageName, (value: string, file: string) => string> = {
  typescript: (_value, file) => (/\.[cm]?tsx?$/.test(file) ? "(undefined as any)" : "undefined"),
  python: () => "None",
  ruby: () => "nil",
  php: () => "null",
  java: () => "null",
  go: (value) => `driftpatchZero(${value})`,
};

/**
 * The patched file with one place reverted, then with its new values replaced by nothing. The second is for tests
 * whose data has both the old shape and the new, and for new code.
 */
export async function mutantsOf(place: Place): Promise<string[]> {
  const { file, before = "", after = "", now } = place.file;
  const values = valuesAt(place);
  const edits = values.map(({ start, end, text }) => ({
    start,
    end,
    text: now ? NOTHING[now.language](text, file) : "",
  }));
  const broken = spliced(after, edits) + (now?.language === "go" ? GO_ZERO : "");
  const isUsable = values.length > 0 && brokenCount(await parse(file, broken)) <= brokenCount(now);
  // Taking new code away only shows that its name is needed.
  const isNewCode =
    place.hunk.before.lines === 0 && now?.nodes.some((node) => isFunction(node) && within(node, place.range));
  const reverted = place.reverted === undefined || (isNewCode && isUsable) ? [] : [place.reverted];
  const mutants = [...reverted, ...(isUsable ? [broken] : [])];
  return mutants.length > 0 ? mutants : [before];
}

/** A value that is stored, passed or returned. */
function isValue(node: Syntax): boolean {
  const { parent, field = "", named, type } = node;
  if (
    !parent ||
    !named ||
    type === "comment" ||
    type === "expression_list" ||
    /spread|splat|keyword_argument/.test(type)
  )
    return false;
  if (field === "body") return /^(arrow_function|lambda)$/.test(parent.type) && type !== "statement_block";
  if (/^(value|right)$/.test(field)) return /pair|declarator|assignment|keyword_argument/.test(parent.type);
  if (parent.type === "expression_list") return parent.field !== "left";
  return /^(return_statement|arguments|argument_list|template_substitution)$/.test(parent.type);
}

/** The value that holds the change; for whole statements, the outermost values in them. */
function valuesAt(place: Place): Syntax[] {
  const { range } = place;
  if (range.start === range.end && place.hunk.after.lines === 0) return [];
  const nodes = place.file.now?.nodes ?? [];
  const holder = around(
    place,
    (node) => isValue(node) || /(statement|block|definition|declaration)$/.test(node.type),
  );
  if (holder && isValue(holder) && !isFunction(holder)) return [holder];
  const lines = { start: place.hunk.after.start, end: place.hunk.after.start + place.hunk.after.text.length };
  const functions = nodes.filter((node) => isFunction(node) && overlaps(node, lines));
  const values = new Set(
    nodes.filter(
      (node) =>
        isValue(node) &&
        within(node, lines) &&
        overlaps(node, range) &&
        !functions.some((inner) => within(inner, node)),
    ),
  );
  return [...values].filter((node) => !closest(node.parent, (outer) => values.has(outer)));
}
