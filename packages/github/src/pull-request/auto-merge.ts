import { type BranchRules, mayAutoMerge } from "@driftpatch/core/review/policy";
import type { Fix } from "@driftpatch/core/run/record/fix";
import { ask, askOrNote } from "../api/refusal.ts";
import type { Marker } from "./marker.ts";
import type { Publishing } from "./place.ts";
import type { Pull } from "./pulls.ts";

const NEEDS = "contents: write";
const ENABLE =
  "mutation ($input: EnablePullRequestAutoMergeInput!) { enablePullRequestAutoMerge(input: $input) { clientMutationId } }";
const DISABLE =
  "mutation ($id: ID!) { disablePullRequestAutoMerge(input: { pullRequestId: $id }) { clientMutationId } }";
/** Classic branch protection, as far as a token that is no admin's may read it. */
const PROTECTION = `query ($owner: String!, $repo: String!, $ref: String!) {
  repository(owner: $owner, name: $repo) {
    ref(qualifiedName: $ref) { refUpdateRule { requiredApprovingReviewCount requiredStatusCheckContexts } }
  }
}`;

type Protection = {
  requiredApprovingReviewCount: number | null;
  requiredStatusCheckContexts: string[] | null;
};

/** Every reason why these fixes may not merge by themselves. None means that they may. */
export async function whyNoAutoMerge(fixes: readonly Fix[], publishing: Publishing): Promise<string[]> {
  const { repo, config } = publishing.context;
  const anywhere = mayAutoMerge(repo, fixes, config, { requiresReview: true, requiresChecks: true });
  if (!anywhere.allowed) return anywhere.reasons;
  return mayAutoMerge(repo, fixes, config, await rulesOf(publishing)).reasons;
}

async function rulesOf({ github: { octokit, repository }, base }: Publishing): Promise<BranchRules> {
  const purpose = { to: `read the rules of \`${base.name}\``, needs: "contents: read" };
  const reply = await ask(purpose, () =>
    octokit.graphql<{ repository: { ref: { refUpdateRule: Protection | null } | null } }>(PROTECTION, {
      ...repository,
      ref: `refs/heads/${base.name}`,
    }),
  );
  const classic = reply.repository.ref?.refUpdateRule;
  const found = {
    requiresReview: (classic?.requiredApprovingReviewCount ?? 0) > 0,
    requiresChecks: (classic?.requiredStatusCheckContexts?.length ?? 0) > 0,
  };
  // A plan without rulesets refuses the question, which means that there are none.
  const readRulesets = async (): Promise<void> => {
    const query = { ...repository, branch: base.name, per_page: 100 };
    for (const rule of await octokit.paginate(octokit.rest.repos.getBranchRules, query)) {
      if (rule.type === "pull_request" && rule.parameters?.required_approving_review_count)
        found.requiresReview = true;
      if (rule.type === "required_status_checks" && rule.parameters?.required_status_checks.length)
        found.requiresChecks = true;
    }
  };
  await askOrNote(purpose, readRulesets, []);
  return found;
}

/** Asks once for each set of changes, so that it stays off when a person turns it off. Never merges directly. */
export async function offerAutoMerge(
  pull: Pull,
  head: string,
  marker: Marker,
  { github, base }: Publishing,
): Promise<string[]> {
  if (pull.autoMerge) marker.autoMerge = true;
  if (marker.autoMerge || pull.draft) return [];
  const input = { pullRequestId: pull.id, expectedHeadOid: head, mergeMethod: base.mergeMethod };
  const notes: string[] = [];
  const purpose = { to: "turn on auto-merge", needs: NEEDS };
  marker.autoMerge = await askOrNote(purpose, () => github.octokit.graphql(ENABLE, { input }), notes);
  return marker.autoMerge ? ["Auto-merge is on."] : notes;
}

export async function withdrawAutoMerge(pull: Pull, marker: Marker, { github }: Publishing): Promise<void> {
  await ask({ to: "turn off auto-merge", needs: NEEDS }, () =>
    github.octokit.graphql(DISABLE, { id: pull.id }),
  );
  marker.autoMerge = false;
}
