import { type AnnotationProperties, error, notice, warning } from "@actions/core";
import { siteRemarks } from "@driftpatch/core/report/sarif";
import type { Run } from "@driftpatch/core/run/record/run";
import { say } from "./log.ts";

/** GitHub shows this many of each level for one step, and drops the rest without a word. */
const MAX_PER_LEVEL = 10;

export type Annotation = AnnotationProperties & { level: "error" | "warning" | "notice"; message: string };

export function annotate(annotations: readonly Annotation[]): void {
  let dropped = 0;
  for (const [name, write] of Object.entries({ error, warning, notice })) {
    const ofLevel = annotations.filter(({ level }) => level === name);
    // One is kept free for the step's own failure.
    const room = name === "error" ? MAX_PER_LEVEL - 1 : MAX_PER_LEVEL;
    for (const { level, message, ...where } of ofLevel.slice(0, room)) write(message, where);
    dropped += Math.max(0, ofLevel.length - room);
  }
  if (dropped > 0) say(`GitHub shows no more annotations. The summary has the other ${dropped}.`);
}

/** The sites of a migration, or the findings on a person's patch, whose lines are those of the pull request. */
export function annotationsOf(run: Run, folder: string): Annotation[] {
  const sites = siteRemarks(run).map(
    ({ result, site, level, message }): Annotation => ({
      level: level === "note" ? "notice" : level,
      message,
      title: result.change?.subject ?? result.title,
      file: folder + site.file,
      startLine: site.line,
      startColumn: site.column,
    }),
  );
  const reviews = run.job.kind === "review" ? run.fixes.flatMap((fix) => fix.review ?? []) : [];
  const at = (file?: string, line?: number): AnnotationProperties =>
    file ? { file: folder + file, startLine: line } : {};
  const findings = reviews.flatMap((review) => [
    ...review.newFailures.map(
      ({ check, test, message, file, line }): Annotation => ({
        level: "error",
        message,
        title: test ?? check,
        ...at(file, line),
      }),
    ),
    ...review.findings.map(
      ({ severity, rule, message, file, line }): Annotation => ({
        level: severity === "info" ? "notice" : severity,
        message,
        title: rule,
        ...at(file, line),
      }),
    ),
  ]);
  return [...sites, ...findings];
}
