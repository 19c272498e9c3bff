import { runCachedStage } from "@driftpatch/github/action/cached-stage";
import { handOver, receiveRun } from "@driftpatch/github/action/hand-over";
import { flag } from "@driftpatch/github/action/inputs";
import { prepareSandbox } from "@driftpatch/github/action/sandbox";
import { runAction } from "@driftpatch/github/action/step";

await runAction(async (step) => {
  const run = { ...(await receiveRun(step)), install: flag("install") ?? true };
  await prepareSandbox(run, step);
  await handOver(await runCachedStage("generate-patch", run, step), step);
  return [];
});
