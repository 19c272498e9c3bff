import { exec } from "@actions/exec";

/** apt may wait for the image's own updates to release its lock. */
const INSTALL = ["apt-get", "install", "--yes", "--quiet", "-o", "DPkg::Lock::Timeout=120", "bubblewrap"];

type Machine = {
  env: Readonly<Record<string, string | undefined>>;
  /** Why the sandbox does not work right now. */
  problem(): Promise<string | undefined>;
  /** Whether the command succeeded. */
  run(argv: string[]): Promise<boolean>;
};

/** Runs a command with its output in the step's log, and with nothing of the step's environment. */
export async function runLogged([command = "", ...args]: string[]): Promise<boolean> {
  const env = { PATH: process.env.PATH ?? "" };
  return (await exec(command, args, { env, ignoreReturnCode: true }).catch(() => 1)) === 0;
}

/**
 * Makes bubblewrap work on GitHub's Ubuntu runners, which lack it and restrict the user namespaces that it
 * needs. Any other machine outlives the job and is its owner's to change. Returns why it still does not work.
 */
export async function setUpSandbox({ env, problem, run }: Machine): Promise<string | undefined> {
  const before = await problem();
  if (!before || env.RUNNER_ENVIRONMENT !== "github-hosted" || env.RUNNER_OS !== "Linux") return before;
  const sudo = (args: string[]): Promise<boolean> => run(["sudo", "--non-interactive", ...args]);
  if (!(await run(["bwrap", "--version"]))) {
    // The image's package lists are usually current enough, and refreshing them is slow.
    if (!(await sudo(INSTALL))) {
      // One of the image's other package sources being down fails this, and does not matter.
      await sudo(["apt-get", "update", "--quiet"]);
      await sudo(INSTALL);
    }
    if (!(await problem())) return undefined;
  }
  await sudo(["sysctl", "-w", "kernel.apparmor_restrict_unprivileged_userns=0"]);
  return problem();
}
