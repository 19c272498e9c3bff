import { startRun } from "@driftpatch/core/run/start";
import { runCachedStage } from "@driftpatch/github/action/cached-stage";
import { handOver, hasRun, receiveRun } from "@driftpatch/github/action/hand-over";
import { input } from "@driftpatch/github/action/inputs";
import { withMigrationInputs } from "@driftpatch/github/action/job";
import { runAction } from "@driftpatch/github/action/step";

await runAction(async (step) => {
  if (input("old") ?? input("new")) {
    const { checkSpec } = await import("@driftpatch/github/action/spec-check");
    return checkSpec(step);
  }
  const started = hasRun(step) ? await receiveRun(step) : await startRun(step.context, { kind: "migrate" });
  await handOver(await runCachedStage("spec-diff", withMigrationInputs(started, step), step), step);
  return [];
});
