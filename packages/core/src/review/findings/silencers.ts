import { parse } from "jsonc-parser";
import { objectOf } from "../../code/json-file.ts";
import type { Syntax } from "../../code/syntax.ts";
import type { Finding } from "../../run/record/review.ts";
import { added, type PatchedFile } from "../patched-file.ts";
import { childAt, isComment, partsOf } from "../syntax.ts";
import { excerpt, type Finder } from "./subject.ts";

const TYPE_IGNORE =
  /@ts-(ignore|expect-error|nocheck)|\b(type|pyright|mypy|ty):\s*ignore|@(phpstan-ignore|psalm-suppress)/;
const LINT_IGNORE =
  /\b(eslint-disable|biome-ignore|deno-lint-ignore|noqa|nolint|rubocop:disable|pylint:\s*disable)/;
const STRICTNESS =
  /^(strict\w*|alwaysStrict|checkJs|noImplicit\w+|noUnchecked\w+|exactOptionalPropertyTypes)$/;

/** Ways to make a checker quiet without making the code right. */
export const silencers: Finder = ({ files, migrations }) =>
  files.flatMap((file) => [
    ...casts(file, migrations.length > 0),
    ...ignoreComments(file),
    ...emptyHandlers(file),
    ...loosenedTypes(file),
  ]);

/** The type that a cast claims; `!` for a non-null assertion. */
function castTarget(node: Syntax): string | undefined {
  const parts = partsOf(node);
  if (node.type === "non_null_expression") return "!";
  if (node.type === "as_expression") return parts[1]?.text;
  if (node.type === "type_assertion") return parts[0]?.text.slice(1, -1).replace(/^const$/, "") || undefined;
  if (node.type === "type_annotation" && parts[0]?.text === "any") return "any";
  const isPythonCast =
    node.type === "call" && /^((t|typing)\.)?cast$/.test(childAt(node, "function")?.text ?? "");
  return isPythonCast ? partsOf(childAt(node, "arguments"))[0]?.text : undefined;
}

function casts(file: PatchedFile, isMigration: boolean): Finding[] {
  // A read of both shapes repeats its receiver, with whatever cast that already had.
  const isRepeated = (node: Syntax): boolean =>
    node.type !== "type_annotation" && file.hunks.some(({ before }) => before.text.includes(node.text));
  return added(file, (node) => castTarget(node)?.replace(/\s+/g, ""))
    .filter((node) => !isRepeated(node))
    .map((node) => {
      const erases =
        /^(any|never|(\w+\.)?Any)$/.test(castTarget(node) ?? "") ||
        /\bas unknown$/.test(partsOf(node)[0]?.text ?? "");
      const isAnnotation = node.type === "type_annotation";
      return {
        rule: "new-cast",
        severity: file.isTest ? "info" : !isAnnotation && (erases || isMigration) ? "error" : "warning",
        message: `${excerpt(node.text)} tells the type checker what it cannot check.`,
        file: file.file,
        line: node.line,
      };
    });
}

function ignoreComments(file: PatchedFile): Finding[] {
  const directive = (node: Syntax): string | undefined =>
    isComment(node) ? (TYPE_IGNORE.exec(node.text) ?? LINT_IGNORE.exec(node.text))?.[0] : undefined;
  return added(file, directive).map((node) => ({
    rule: "new-ignore-comment",
    // Tests pass wrong types on purpose.
    severity: file.isTest ? "info" : TYPE_IGNORE.test(node.text) ? "error" : "warning",
    message: `${excerpt(node.text)} switches a check off.`,
    file: file.file,
    line: node.line,
  }));
}

function emptyHandlers(file: PatchedFile): Finding[] {
  const isEmpty = (node: Syntax): boolean =>
    /^(catch|except)_clause$/.test(node.type) &&
    partsOf(partsOf(node).at(-1)).every(({ type }) => type === "pass_statement");
  return added(file, (node) => (!file.isTest && isEmpty(node) ? "empty" : undefined)).map(({ line }) => ({
    rule: "swallowed-error",
    severity: "warning",
    message: "A new handler catches an error and does nothing with it.",
    file: file.file,
    line,
  }));
}

function loosenedTypes({ file, before, after }: PatchedFile): Finding[] {
  if (!/(^|\/)[tj]sconfig[^/]*\.json$/.test(file) || before === undefined) return [];
  const [old = {}, now = {}] = [before, after ?? "{}"].map((text) =>
    objectOf(objectOf(parse(text)).compilerOptions),
  );
  const isLoosened = (name: string): boolean =>
    name === "noCheck"
      ? now.noCheck === true && old.noCheck !== true
      : STRICTNESS.test(name) && now[name] !== old[name] && now[name] !== true && old[name] !== false;
  return Object.keys({ ...old, ...now })
    .filter(isLoosened)
    .map((name) => ({
      rule: "weakened-check",
      severity: "error",
      message: `The type check is loosened: \`${name}\`.`,
      file,
    }));
}
