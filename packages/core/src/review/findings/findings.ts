import type { Finding } from "../../run/record/review.ts";
import { changedManifests, editsOutsidePlan, leakedSecrets, syntaxErrors } from "./file-rules.ts";
import { missingImports } from "./missing-imports.ts";
import { lostReads } from "./reads.ts";
import { silencers } from "./silencers.ts";
import { staleCallers } from "./stale-callers.ts";
import type { Finder, Subject } from "./subject.ts";
import { weakenedTests } from "./weakened-tests.ts";

const FINDERS: Finder[] = [
  syntaxErrors,
  leakedSecrets,
  lostReads,
  silencers,
  weakenedTests,
  missingImports,
  staleCallers,
  editsOutsidePlan,
  changedManifests,
];

/** In hundredths. At the default threshold one kind of warning passes, and two do not. */
const PENALTY: Record<Finding["severity"], number> = { error: 50, warning: 10, info: 1 };

/** What can be seen in the patch's text, with nothing run. */
export async function findingsOf(subject: Subject): Promise<Finding[]> {
  const findings: Finding[] = [];
  for (const finder of FINDERS) findings.push(...(await finder(subject)));
  return bySeverity(findings);
}

export function bySeverity(findings: readonly Finding[]): Finding[] {
  return findings.toSorted((a, b) => PENALTY[b.severity] - PENALTY[a.severity]);
}

/** Each rule costs once, at its worst, so a patch is not marked down for its size. */
export function scoreOf(findings: readonly Finding[]): number {
  const worst = new Map<string, number>();
  for (const { rule, severity } of findings)
    worst.set(rule, Math.max(worst.get(rule) ?? 0, PENALTY[severity]));
  return Math.max(0, 100 - [...worst.values()].reduce((sum, cost) => sum + cost, 0)) / 100;
}

/** Why these findings reject a patch, as sentences; none when they do not. */
export function objectionsTo(findings: readonly Finding[], minScore: number): string[] {
  const said = ({ rule, file, line, message }: Finding): string =>
    `\`${rule}\`${file ? ` in \`${file}${line ? `:${line}` : ""}\`` : ""}: ${message}`;
  const errors = findings.filter(({ severity }) => severity === "error");
  if (errors.length > 0) return errors.map(said);
  const score = scoreOf(findings);
  if (score >= minScore) return [];
  return [`Its findings score ${score}, below \`policy.minScore\` (${minScore}).`, ...findings.map(said)];
}
