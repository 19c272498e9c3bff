import type { Context } from "@driftpatch/core/run/context";
import { InputError } from "@driftpatch/core/run/errors";
import { type Diagnosis, examine } from "@driftpatch/core/setup/diagnosis";
import type { GitHub } from "./client.ts";
import { originGitHub, tokenNameIn } from "./origin.ts";
import { ask, askOrNote } from "./refusal.ts";

const SETTING =
  '"Allow GitHub Actions to create and approve pull requests", under Settings > Actions > General';

/** What can be learnt of the token and the repository's settings without writing anything. */
export async function tokenDiagnoses(context: Pick<Context, "repo" | "env" | "exec">): Promise<Diagnosis[]> {
  const name = "GitHub token";
  const variable = tokenNameIn(context.env);
  if (!variable) {
    const detail =
      "Neither `GH_TOKEN` nor `GITHUB_TOKEN` is set, so the repository's settings were not checked. A workflow brings its own token.";
    return [{ name, status: "warning", detail }];
  }
  let github: GitHub;
  try {
    github = await originGitHub(context);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return [
      { name, status: "warning", detail: `\`${variable}\` is set, and was not tried. ${error.message}` },
    ];
  }
  const access = await examine(name, () => accessOf(github, variable));
  return access.status === "failed"
    ? [access]
    : [access, await examine("Pull requests from Actions", () => settingOf(github))];
}

type Finding = string | Omit<Diagnosis, "name">;

async function accessOf({ octokit, repository }: GitHub, variable: string): Promise<Finding> {
  const purpose = { to: `read ${repository.owner}/${repository.repo}`, needs: "contents: read" };
  const { data, headers } = await ask(purpose, () => octokit.rest.repos.get(repository));
  if (data.archived)
    return { status: "failed", detail: `${data.full_name} is archived, so it takes no pull request.` };
  const reads = `\`${variable}\` reads ${data.full_name}`;
  // Only a classic token says what it may do. For the others, GitHub reports the account's access or none.
  const scopes = headers["x-oauth-scopes"]?.split(/,\s*/);
  if (!scopes) {
    return `${reads}. GitHub does not reveal what else it may do: publishing takes \`contents: write\` and \`pull-requests: write\`.`;
  }
  const scoped = scopes.includes("repo") || (!data.private && scopes.includes("public_repo"));
  if (scoped && data.permissions?.push) return `${reads}, and may push and open pull requests.`;
  const lacks = scoped ? "its account has no write access" : "it lacks the `repo` scope";
  return { status: "warning", detail: `${reads}, and could not publish: ${lacks}.` };
}

async function settingOf({ octokit, repository }: GitHub): Promise<Finding> {
  let allowed: boolean | undefined;
  const read = async (): Promise<void> => {
    const { data } =
      await octokit.rest.actions.getGithubActionsDefaultWorkflowPermissionsRepository(repository);
    allowed = data.can_approve_pull_request_reviews;
  };
  await askOrNote({ to: "read the Actions settings", needs: "administration: read" }, read, []);
  if (allowed) return "Actions may create pull requests.";
  const detail =
    allowed === undefined
      ? `Only an admin's token can read whether they are allowed. Check ${SETTING}.`
      : `They are not allowed. Turn on ${SETTING}, or publish with an App token.`;
  return { status: "warning", detail };
}
