import { withRepository } from "../repository/repository.ts";
import { keepingRunners } from "../review/kept-runner.ts";
import type { Context, Stage } from "../run/context.ts";
import { explain, InputError } from "../run/errors.ts";
import type { Job, Run, StageName } from "../run/record/run.ts";
import { settleAsErrored } from "../run/settle.ts";

export type CoreStageName = Exclude<StageName, "open-pr">;

const stages: Record<CoreStageName, () => Promise<Stage>> = {
  "index-repo": async () => (await import("./index-repo.ts")).indexRepo,
  "spec-diff": async () => (await import("./spec-diff.ts")).specDiff,
  "version-gate": async () => {
    const [{ versionGate }, { packageGate }, { withTablesAhead }] = await Promise.all([
      import("./version-gate.ts"),
      import("./package-gate.ts"),
      import("./tables-ahead.ts"),
    ]);
    return withTablesAhead(async (run, context) => packageGate(await versionGate(run, context), context));
  },
  "generate-patch": async () => (await import("./generate-patch.ts")).generatePatch,
  "impact-review": async () => (await import("./impact-review.ts")).impactReview,
};

/** The stages that have work in each kind of job, in order. The index builds itself wherever it is needed. */
const routes: Record<Job["kind"], CoreStageName[]> = {
  migrate: ["spec-diff", "version-gate", "generate-patch", "impact-review"],
  task: ["generate-patch", "impact-review"],
  repair: ["generate-patch", "impact-review"],
  review: ["impact-review"],
};

/**
 * Runs one stage. A stage that the job has no use for passes the record on. The user's mistakes are thrown;
 * any other failure is recorded as `errored`.
 */
export async function runStage(name: CoreStageName, run: Run, context: Context): Promise<Run> {
  const route = routes[run.job.kind];
  if (run.stages.includes(name)) {
    throw new InputError(
      `${name} has already run in this run directory.`,
      "Give each run a directory of its own.",
    );
  }
  const done = { ...run, stages: [...run.stages, name] };
  if (name !== "index-repo" && !route.includes(name)) return done;
  const missing = route
    .slice(0, Math.max(0, route.indexOf(name)))
    .find((earlier) => !run.stages.includes(earlier));
  if (missing) throw new InputError(`${name} needs the result of ${missing}.`, `Run ${missing} before it.`);
  try {
    return {
      ...(await (
        await stages[name]()
      )(run, withRepository(answered(context, run)))),
      stages: done.stages,
    };
  } catch (error) {
    if (error instanceof InputError) throw error;
    if (context.env.DRIFTPATCH_DEBUG && error instanceof Error) context.progress(String(error.stack));
    return settleAsErrored(done, explain(error));
  }
}

/** Answers from comments count as the config's. */
function answered(context: Context, { followUp }: Run): Context {
  const { config } = context;
  if (Object.entries(followUp?.answers ?? {}).every(([id, option]) => config.decisions[id] === option))
    return context;
  return { ...context, config: { ...config, decisions: { ...config.decisions, ...followUp?.answers } } };
}

/** Everything up to the pull request. */
export async function runPipeline(run: Run, context: Context): Promise<Run> {
  const shared = withRepository(answered(context, run));
  return keepingRunners(shared, async () => {
    let current = run;
    for (const name of routes[run.job.kind]) current = await runStage(name, current, shared);
    return current;
  });
}

/** @public */
export const indexRepo: Stage = (run, context) => runStage("index-repo", run, context);
/** @public */
export const specDiff: Stage = (run, context) => runStage("spec-diff", run, context);
/** @public */
export const versionGate: Stage = (run, context) => runStage("version-gate", run, context);
/** @public */
export const generatePatch: Stage = (run, context) => runStage("generate-patch", run, context);
/** @public */
export const impactReview: Stage = (run, context) => runStage("impact-review", run, context);
