import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { InputError, messageOf } from "@driftpatch/core/run/errors";
import { RUN_FILE } from "@driftpatch/core/run/run-directory";
import { strFromU8, unzipSync } from "fflate";
import { z } from "zod";
import type { GitHub } from "../api/client.ts";
import { ask } from "../api/refusal.ts";
import { type Pull, toPull } from "../pull-request/pulls.ts";

/** Lists are read newest first, and only this far back: each page costs a request of the rate limit. */
const MAX_PAGES = 10;
/** Many times the record of the largest upgrade. An archive that claims more is not unpacked. */
const MAX_RECORD_BYTES = 256 * 1024 * 1024;
/** The artifacts of finished runs. */
const FINAL_ARTIFACT = /^driftpatch-(open-pr|impact-review)-[0-9a-f]{32}$/;

/** The part of a run record that history shows. It is loose, so that any release's record can be listed. */
const recordSchema = z.object({
  startedAt: z.string(),
  commit: z.string().optional(),
  configHash: z.string(),
  job: z.object({ kind: z.string() }),
  results: z.array(
    z.object({
      outcome: z.object({ outcome: z.string() }).optional(),
      sites: z.array(z.object({ brokenToday: z.boolean() })),
      attempts: z.array(z.object({ costUsd: z.number() })),
    }),
  ),
});

export type PastRun = {
  startedAt: string;
  kind: string;
  commit?: string;
  configHash: string;
  /** Counts by outcome. */
  outcomes: Record<string, number>;
  brokenToday: number;
  costUsd: number;
};

export type PastPullRequest = Pick<Pull, "number" | "url" | "title" | "createdAt"> & {
  group: string;
  evidence: string;
  /** `declined` is closed by a person, `retired` by Driftpatch as no longer needed. */
  state: "open" | "merged" | "declined" | "retired";
};

function pastRunOf(json: string): PastRun {
  const { startedAt, commit, configHash, job, results } = recordSchema.parse(JSON.parse(json));
  const names = results.map((result) => result.outcome?.outcome ?? "needs-human");
  return {
    startedAt,
    kind: job.kind,
    commit,
    configHash,
    outcomes: Object.fromEntries(
      [...new Set(names)].map((name) => [name, names.filter((other) => other === name).length]),
    ),
    brokenToday: results.flatMap((result) => result.sites).filter((site) => site.brokenToday).length,
    costUsd: results.flatMap((result) => result.attempts).reduce((sum, attempt) => sum + attempt.costUsd, 0),
  };
}

export async function savedRun(dir: string): Promise<PastRun> {
  try {
    return pastRunOf(await readFile(join(dir, RUN_FILE), "utf8"));
  } catch (error) {
    const cause = error instanceof z.ZodError ? "it is not a run record" : messageOf(error);
    throw new InputError(
      `${join(dir, RUN_FILE)} cannot be read (${cause}).`,
      "Name a folder that `--out` wrote, or an unpacked artifact.",
    );
  }
}

/** The runs whose artifacts GitHub still keeps, newest first. */
export async function workflowRuns(
  { octokit, repository, signedIn }: GitHub,
  limit: number,
  notes: string[],
): Promise<PastRun[]> {
  if (!signedIn) {
    notes.push("Runs are left out: GitHub gives their artifacts only to a token. Set `GH_TOKEN`.");
    return [];
  }
  const purpose = { to: "list the artifacts of past runs", needs: "actions: read" };
  const runs = new Map<string, PastRun>();
  for (let page = 1; page <= MAX_PAGES; page += 1) {
    const { data } = await ask(purpose, () =>
      octokit.rest.actions.listArtifactsForRepo({ ...repository, per_page: 100, page }),
    );
    // A fork's pull request can upload anything under any name.
    const own = data.artifacts.filter(
      ({ name, expired, workflow_run: run }) =>
        FINAL_ARTIFACT.test(name) && !expired && run?.head_repository_id === run?.repository_id,
    );
    const published = new Set(
      own.filter(({ name }) => name.includes("open-pr")).map((artifact) => artifact.workflow_run?.id),
    );
    for (const { id, name, workflow_run: workflowRun } of own) {
      if (!name.includes("open-pr") && published.has(workflowRun?.id)) continue;
      const zip = await ask(purpose, () =>
        octokit.rest.actions.downloadArtifact({ ...repository, artifact_id: id, archive_format: "zip" }),
      );
      try {
        const files = unzipSync(new Uint8Array(zip.data as ArrayBuffer), {
          filter: (file) => file.name === RUN_FILE && file.originalSize <= MAX_RECORD_BYTES,
        });
        const run = pastRunOf(strFromU8(files[RUN_FILE] ?? new Uint8Array()));
        if (!runs.has(run.startedAt)) runs.set(run.startedAt, run);
      } catch {
        notes.push(`The artifact ${name} holds no run record, and is left out.`);
      }
      if (runs.size >= limit) return [...runs.values()];
    }
    if (data.artifacts.length < 100) return [...runs.values()];
  }
  notes.push(`Only the newest ${MAX_PAGES * 100} artifacts were looked at.`);
  return [...runs.values()];
}

/** The pull requests that hold Driftpatch's marker, newest first. */
export async function pastPullRequests(
  { octokit, repository }: GitHub,
  limit: number,
  notes: string[],
): Promise<PastPullRequest[]> {
  const found: PastPullRequest[] = [];
  for (let page = 1; page <= MAX_PAGES; page += 1) {
    const { data } = await ask({ to: "list pull requests", needs: "pull-requests: read" }, () =>
      octokit.rest.pulls.list({ ...repository, state: "all", per_page: 100, page }),
    );
    const own = data.filter((pull) => pull.head.repo?.full_name === pull.base.repo.full_name);
    for (const { marker, number, url, title, createdAt, state } of own.map(toPull)) {
      if (!marker) continue;
      const ended = state !== "closed" ? state : marker.retired ? "retired" : "declined";
      found.push({
        number,
        url,
        title,
        createdAt,
        group: marker.group,
        evidence: marker.evidence,
        state: ended,
      });
    }
    if (data.length < 100 || found.length >= limit) return found.slice(0, limit);
  }
  notes.push(`Only the newest ${MAX_PAGES * 100} pull requests were looked at.`);
  return found;
}
