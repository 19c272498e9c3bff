import type { Context } from "./context.ts";
import { sha256 } from "./hash.ts";
import { FORMAT_VERSION, type Job, type Run, runSchema } from "./record/run.ts";

export async function startRun(
  context: Context,
  job: Job,
  options: { install?: boolean } = {},
): Promise<Run> {
  const head = await context.exec("git", ["rev-parse", "--verify", "--quiet", "HEAD"], {
    cwd: context.repo,
    env: { PATH: context.env.PATH ?? "", HOME: context.env.HOME ?? "" },
  });
  return runSchema.parse({
    formatVersion: FORMAT_VERSION,
    configHash: hashWithInputs(context.configHash, job),
    startedAt: context.now().toISOString(),
    commit: head.exitCode === 0 ? head.stdout.trim() : undefined,
    job,
    install: options.install ?? true,
    stages: [],
    providers: [],
    results: [],
    fixes: [],
    bases: {},
    notes: [],
  });
}

/** The config file's own SHA-256 until an input overrides one of its keys. */
export function hashWithInputs(configHash: string, job: Job): string {
  if (job.kind !== "migrate") return configHash;
  const inputs = JSON.stringify({ provider: job.provider, to: job.to, upgrade: job.upgrade });
  return inputs === "{}" ? configHash : sha256(configHash, inputs);
}
