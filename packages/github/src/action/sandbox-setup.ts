import type { Context } from "@driftpatch/core/run/context";

/** apt may wait for the image's own updates to release its lock. */
const COMMAND_TIMEOUT_MS = 300_000;

const INSTALL = ["apt-get", "install", "--yes", "--quiet", "-o", "DPkg::Lock::Timeout=120", "bubblewrap"];

/**
 * Makes bubblewrap work on GitHub's Ubuntu runners, which lack it and restrict the user namespaces that it
 * needs. Any other machine outlives the job and is its owner's to change. Returns why it still does not work.
 */
export async function setUpSandbox(
  context: Context,
  problemOf: (context: Context) => Promise<string | undefined>,
): Promise<string | undefined> {
  const { PATH = "", RUNNER_ENVIRONMENT, RUNNER_OS } = context.env;
  const problem = await problemOf(context);
  if (!problem || RUNNER_ENVIRONMENT !== "github-hosted" || RUNNER_OS !== "Linux") return problem;
  const run = async (command: string, args: string[]): Promise<boolean> => {
    const result = await context.exec(command, args, {
      cwd: "/",
      env: { PATH },
      timeoutMs: COMMAND_TIMEOUT_MS,
    });
    return result.exitCode === 0;
  };
  const sudo = (args: string[]): Promise<boolean> => {
    context.progress(`Setting up the sandbox: sudo ${args.join(" ")}`);
    return run("sudo", ["--non-interactive", ...args]);
  };
  if (!(await run("bwrap", ["--version"]))) {
    // The image's package lists are usually current enough, and refreshing them is slow.
    if (!(await sudo(INSTALL)) && (await sudo(["apt-get", "update", "--quiet"]))) await sudo(INSTALL);
    if (!(await problemOf(context))) return undefined;
  }
  await sudo(["sysctl", "-w", "kernel.apparmor_restrict_unprivileged_userns=0"]);
  return problemOf(context);
}
