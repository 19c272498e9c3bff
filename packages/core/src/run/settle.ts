import type { Outcome } from "./record/outcome.ts";
import type { Result, Run } from "./record/run.ts";

/** Ends whatever is still open as `errored`, so that even a run that broke off accounts for every change. */
export function settleAsErrored(run: Run, reason: string): Run {
  const outcome: Outcome = { outcome: "errored", reason };
  const results = run.results.map((result) =>
    result.outcome ? result : { ...unpatched(result, reason), outcome },
  );
  if (!results.some((result) => result.outcome === outcome)) {
    const id = `run-${results.length}`;
    results.push({ id, group: "run", title: "The run", sites: [], attempts: [], outcome });
  }
  const fixes = run.fixes.map((fix) =>
    fix.state === "proposed" ? { ...fix, state: "dropped" as const } : fix,
  );
  return { ...run, results, fixes };
}

/** The result once its fix is dropped. */
export function unpatched(result: Result, reason: string): Result {
  const sites = result.sites.map((site) =>
    site.verdict === "patched" ? { ...site, verdict: "left" as const, reason } : site,
  );
  return { ...result, sites };
}
