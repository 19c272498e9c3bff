import type { Change } from "../run/record/change.ts";
import type { Outcome } from "../run/record/outcome.ts";
import type { Result, Run } from "../run/record/run.ts";
import type { Site } from "../run/record/site.ts";

export type ReportChange = Omit<Change, "target" | "move" | "wasNullable">;
export type ReportSite = Pick<
  Site,
  | "file"
  | "line"
  | "column"
  | "kind"
  | "origin"
  | "certainty"
  | "verdict"
  | "reason"
  | "brokenToday"
  | "waitsFor"
>;
export type ReportResult = Outcome &
  Pick<Result, "id" | "group" | "title" | "attempts"> & { change?: ReportChange; sites: ReportSite[] };

/** What scripts read: `report.json` and `--json`. */
export type Report = Pick<Run, "formatVersion" | "configHash" | "commit" | "providers" | "notes"> & {
  results: ReportResult[];
  fixes: (Omit<Run["fixes"][number], "edits"> & { files: string[] })[];
};

/** A result that no stage decided is never shown as fine. */
export function outcomeOf(result: Result): Outcome {
  return (
    result.outcome ?? {
      outcome: "needs-human",
      reason: "The run ended before a patch was made and reviewed.",
    }
  );
}

export function reportChange({ target, move, wasNullable, ...change }: Change): ReportChange {
  return change;
}

export function reportOf(run: Run): Report {
  const { formatVersion, configHash, commit, providers, notes } = run;
  const results = run.results.map((result) => ({
    id: result.id,
    group: result.group,
    title: result.title,
    change: result.change && reportChange(result.change),
    ...outcomeOf(result),
    sites: result.sites.map(reportSite),
    attempts: result.attempts,
  }));
  const fixes = run.fixes.map(({ edits, ...fix }) => ({
    ...fix,
    files: [...new Set(edits.map((edit) => edit.file))],
  }));
  return { formatVersion, configHash, commit, results, providers, fixes, notes };
}

function reportSite(site: Site): ReportSite {
  const { file, line, column, kind, origin, certainty, verdict, reason, brokenToday, waitsFor } = site;
  return { file, line, column, kind, origin, certainty, verdict, reason, brokenToday, waitsFor };
}
