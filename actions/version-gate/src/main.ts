import { runCachedStage } from "@driftpatch/github/action/cached-stage";
import { handOver, receiveRun } from "@driftpatch/github/action/hand-over";
import { runAction } from "@driftpatch/github/action/step";

await runAction(async (step) => {
  await handOver(await runCachedStage("version-gate", await receiveRun(step), step), step);
  return [];
});
