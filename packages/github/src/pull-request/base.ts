import { InputError } from "@driftpatch/core/run/errors";
import type { GitHub } from "../api/client.ts";
import { ask, askIfThere } from "../api/refusal.ts";

export type MergeMethod = "SQUASH" | "MERGE" | "REBASE";

/** The branch that pull requests are opened against. */
export type Base = {
  name: string;
  isDefault: boolean;
  /** The branch has gained no commit since the checkout. */
  isCurrent: boolean;
  repositoryId: string;
  /** As GitHub spells them today: the caller's may differ in case, or predate a rename. */
  owner: string;
  fullName: string;
  mergeMethod: MergeMethod;
};

/** Refuses a commit that is not on the branch: the pull request would bring that commit's history along. */
export async function baseOf(
  { octokit, repository }: GitHub,
  commit: string,
  named: string | undefined,
): Promise<Base> {
  const purpose = { to: `read ${repository.owner}/${repository.repo}`, needs: "contents: read" };
  const { data } = await ask(purpose, () => octokit.rest.repos.get(repository));
  const name = named?.replace(/^refs\/heads\//, "") ?? data.default_branch;
  const comparison = await askIfThere(purpose, () =>
    octokit.rest.repos.compareCommitsWithBasehead({
      ...repository,
      basehead: `${commit}...${name}`,
      per_page: 1,
    }),
  );
  const status = comparison?.data.status;
  if (status !== "identical" && status !== "ahead") {
    throw new InputError(
      `The checked-out commit ${commit.slice(0, 7)} is not on a branch \`${name}\` of ${data.full_name}.`,
      "Check out the branch that the pull request is for, and name it in the `base` input.",
    );
  }
  return {
    name,
    isDefault: name === data.default_branch,
    isCurrent: status === "identical",
    repositoryId: data.node_id,
    owner: data.owner.login,
    fullName: data.full_name,
    mergeMethod: data.allow_squash_merge !== false ? "SQUASH" : data.allow_merge_commit ? "MERGE" : "REBASE",
  };
}
