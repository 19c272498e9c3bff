import { sha256 } from "@driftpatch/core/run/hash";
import { type GitHub, SEND_ONCE } from "./client.ts";
import { ask } from "./refusal.ts";
import { fitBody } from "./text-limits.ts";

export type Remark = {
  /** A remark with the same topic is never posted again on that thread. */
  topic: string;
  markdown: string;
};

export async function commentOnce(
  { octokit, repository }: GitHub,
  thread: { number: number; kind: "issues" | "pull-requests" },
  { topic, markdown }: Remark,
): Promise<void> {
  const purpose = { to: `comment on number ${thread.number}`, needs: `${thread.kind}: write` };
  const mark = `\n\n<!-- driftpatch-comment ${sha256(topic).slice(0, 16)} -->`;
  const where = { ...repository, issue_number: thread.number };
  const comments = await ask(purpose, () =>
    octokit.paginate(octokit.rest.issues.listComments, { ...where, per_page: 100 }),
  );
  if (comments.some((comment) => comment.body?.trimEnd().endsWith(mark.trim()))) return;
  const body = fitBody(markdown, "The run's summary has the rest.", mark);
  await ask(purpose, () => octokit.rest.issues.createComment({ ...where, body, ...SEND_ONCE }));
}
