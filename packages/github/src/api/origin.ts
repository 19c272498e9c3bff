import type { Context } from "@driftpatch/core/run/context";
import { InputError } from "@driftpatch/core/run/errors";
import { connect, type GitHub } from "./client.ts";

export function tokenNameIn(env: Context["env"]): string | undefined {
  return ["GH_TOKEN", "GITHUB_TOKEN"].find((name) => env[name]);
}

/**
 * The named repository, or the checkout's `origin`. The token goes to github.com or to `GITHUB_API_URL`,
 * never to a host that a remote names.
 */
export async function originGitHub(
  context: Pick<Context, "repo" | "env" | "exec">,
  named?: string,
): Promise<GitHub> {
  const { PATH = "", HOME = "", GITHUB_API_URL: apiUrl } = context.env;
  const token = context.env[tokenNameIn(context.env) ?? ""];
  if (named) return connect({ repository: named, token, apiUrl });
  const remote = await context.exec("git", ["remote", "get-url", "origin"], {
    cwd: context.repo,
    env: { PATH, HOME },
  });
  const [, host, repository] =
    /^(?:\w+:\/\/)?(?:[^@/]+@)?([^:/]+)(?::\d+)?[:/]([^/]+\/[^/]+?)(?:\.git)?\/?$/.exec(
      remote.stdout.trim(),
    ) ?? [];
  if (!host || !repository) {
    throw new InputError(
      "This checkout has no `origin` on GitHub.",
      "Run it in a clone, or give `history` --github OWNER/NAME or folders that --out wrote.",
    );
  }
  if (!apiUrl && host.toLowerCase() !== "github.com") {
    throw new InputError(
      `\`origin\` is on ${host}.`,
      `If that is Enterprise Server, set GITHUB_API_URL to https://${host}/api/v3.`,
    );
  }
  return connect({ repository, token, apiUrl });
}
