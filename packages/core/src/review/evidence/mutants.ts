import type { LanguageName } from "../../code/language.ts";
import type { Syntax } from "../../code/syntax.ts";
import { newSyntaxError } from "../../languages/syntax-errors.ts";
import { nodesWithin } from "../patched-file.ts";
import { childAt, isFunction } from "../syntax.ts";
import { changedValues } from "./changed-values.ts";
import { type ChangedLines, spliced } from "./places.ts";

/** One thing that a test must depend on, with versions of the patched file that lack it. One of them must fail. */
export type Claim = { file: string; line: number; mutants(): Promise<string[]> };

const GO_ZERO = "\nfunc driftpatchZero[T any](T) (zero T) { return }\n";

/** Nothing, in a form that still compiles where a value of any type is expected. */
const NOTHING: Record<LanguageName, (value: Syntax, file: string) => string> = {
  typescript: (_value, file) => (/\.[cm]?tsx?$/.test(file) ? "(undefined as any)" : "undefined"),
  python: () => "None",
  ruby: () => "nil",
  php: () => "null",
  java: () => "null",
  go: ({ text, parent }) =>
    parent?.type === "expression_statement" ? `if false { ${text} }` : `driftpatchZero(${text})`,
};

/**
 * A place with one changed value is reverted, then broken: the second is for tests whose data has both the old shape
 * and the new. Reverting several at once would not show which is felt, so each is broken by itself.
 */
export function claimsOf(place: ChangedLines): Claim[] {
  const { file, before = "", now } = place.file;
  const values = changedValues(place);
  // Taking new code away only shows that its name is needed.
  const isNewCode =
    place.hunk.before.lines === 0 && nodesWithin(now?.nodes ?? [], place.range).some(isFunction);
  if (values.length === 0)
    return [{ file, line: place.line, mutants: async () => [(await place.reverted()) ?? before] }];
  return values.map((value) => ({
    file,
    line: value.line,
    async mutants(): Promise<string[]> {
      const reverted = values.length === 1 && !isNewCode ? await place.reverted() : undefined;
      return [...(reverted === undefined ? [] : [reverted]), ...(await withBroken(place, value))];
    },
  }));
}

/** Empty where that does not since any test would fail on it. */
async function withBroken(place: ChangedLines, value: Syntax): Promise<string[]> {
  const { file, after = "", now } = place.file;
  if (!now) return [];
  const nothing = NOTHING[now.language](value, file);
  // With no semicolon above it, a statement that begins with a bracket would call the line before.
  const text =
    value.parent?.type === "expression_statement" && nothing.startsWith("(") ? "undefined" : nothing;
  // A guard that only throws is felt by a test that gets past it.
  const inverted = `${now.language === "python" ? "not " : "!"}(${value.text})`;
  const broken =
    spliced(after, [{ start: value.start, end: value.end, text: guardsThrow(value) ? inverted : text }]) +
    (now.language === "go" ? GO_ZERO : "");
  return (await newSyntaxError(file, after, broken)) ? [] : [broken];
}

function guardsThrow(value: Syntax): boolean {
  const test = value.parent?.type === "parenthesized_expression" ? value.parent : value;
  const guard = test.field === "condition" ? test.parent : undefined;
  if (!guard || childAt(guard, "alternative")) return false;
  const body = childAt(guard, "consequence") ?? childAt(guard, "body");
  return /^(then)?[\s{]*(throw|raise|panic)\b/.test(body?.text ?? "");
}
