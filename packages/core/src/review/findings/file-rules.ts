import { type ParseError, parse } from "jsonc-parser";
import { withoutBom } from "../../code/source.ts";
import type { Finding } from "../../run/record/review.ts";
import { secretPatterns } from "../../run/secret-text.ts";
import { added, type PatchedFile } from "../patched-file.ts";
import { decidesInstall } from "../prepare/project.ts";
import { brokenCount } from "../syntax.ts";
import type { Finder } from "./subject.ts";

/** Grammars reject some valid code, so only errors that the patch adds count. */
export const syntaxErrors: Finder = ({ files }) =>
  files.flatMap((file): Finding[] => {
    const marker = file.hunks.find(
      ({ before, after }) => /^<{7} /m.test(after.text) && !/^<{7} /m.test(before.text),
    );
    const isWorse =
      brokenCount(file.now) > brokenCount(file.old) ||
      (isBrokenJson(file, "after") && !isBrokenJson(file, "before"));
    if (!marker && !isWorse) return [];
    const line = (marker?.after ?? added(file, ({ broken }) => (broken ? "broken" : undefined))[0])?.line;
    const message = marker
      ? "A merge conflict marker is left in the file."
      : "The patched file does not parse.";
    return [{ rule: "syntax-error", severity: "error", message, file: file.file, line }];
  });

function isBrokenJson(file: PatchedFile, side: "before" | "after"): boolean {
  const text = file[side];
  if (text === undefined || file.isTest || !file.file.endsWith(".json")) return false;
  const errors: ParseError[] = [];
  parse(withoutBom(text), errors, { allowTrailingComma: true });
  return errors.length > 0;
}

/** The message never repeats the secret. */
export const leakedSecrets: Finder = ({ files }) =>
  files.flatMap(({ file, before = "", hunks }) =>
    hunks.flatMap(({ after }) =>
      Object.entries(secretPatterns).flatMap(([what, pattern]) =>
        [...after.text.matchAll(pattern)]
          .filter(([secret]) => !before.includes(secret))
          .map(
            ({ index }): Finding => ({
              rule: "leaked-secret",
              severity: "error",
              message: `The patch adds what looks like ${what}. Revoke it, and read it from the environment.`,
              file,
              line: after.line + after.text.slice(0, index).split("\n").length - 1,
            }),
          ),
      ),
    ),
  );

export const editsOutsidePlan: Finder = ({ files, candidate, migrations }) =>
  files
    .filter(({ file }) => candidate.plannedFiles && !candidate.plannedFiles.includes(file))
    .map(({ file }) => ({
      rule: "outside-plan",
      severity: migrations.length > 0 ? "error" : "warning",
      message: "The plan does not name this file.",
      file,
    }));

export const changedManifests: Finder = ({ files, candidate }) =>
  files
    .filter(({ file }) => candidate.author !== "rule" && decidesInstall(file))
    .map(({ file }) => ({
      rule: "manifest-changed",
      severity: "info",
      message: "The patch changes what is installed, which no test is shown to depend on.",
      file,
    }));
