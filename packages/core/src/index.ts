/** The library. What is exported here keeps working in every later release. */
export { patchOf, writeOutputFiles } from "./report/output-files.ts";
export {
  type Report,
  type ReportChange,
  type ReportResult,
  type ReportSite,
  reportOf,
} from "./report/report.ts";
export { summaryOf } from "./report/summary.ts";
export type { Config } from "./run/config/schema.ts";
export type { Context, Stage } from "./run/context.ts";
export { InputError, OutsideError } from "./run/errors.ts";
export { type ContextOptions, loadContext } from "./run/load-context.ts";
export type { Change } from "./run/record/change.ts";
export type { Fix } from "./run/record/fix.ts";
export type { Evidence, Outcome, OutcomeName } from "./run/record/outcome.ts";
export type { Job, Result, Run } from "./run/record/run.ts";
export type { Site } from "./run/record/site.ts";
export { readRun, writeRun } from "./run/run-directory.ts";
export { startRun } from "./run/start.ts";
export {
  generatePatch,
  impactReview,
  indexRepo,
  runPipeline,
  specDiff,
  versionGate,
} from "./stages/pipeline.ts";
