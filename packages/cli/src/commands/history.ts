import { type CommonOptions, checkoutOf, newCommand, print } from "../command.ts";
import { parseCount } from "../count-option.ts";

type Options = CommonOptions & { github?: string; limit: number };

export const command = newCommand("history", "List past runs and their pull requests.")
  .argument("[dirs...]", "folders that --out wrote, to list instead of the runs on GitHub")
  .option(
    "--github <owner/name>",
    "the repository on GitHub (default: the checkout's origin). The token is GH_TOKEN or GITHUB_TOKEN",
  )
  .option("--limit <count>", "how many runs, and how many pull requests", parseCount, 20)
  .action(async (dirs: string[], options: Options) => {
    const { limit } = options;
    const { pastPullRequests, savedRun, workflowRuns } = await import("@driftpatch/github/history/history");
    const { historyText } = await import("@driftpatch/github/history/history-text");
    const { originGitHub } = await import("@driftpatch/github/api/origin");
    const onGitHub = dirs.length === 0 || options.github !== undefined;
    const github = onGitHub ? await originGitHub(await checkoutOf(options), options.github) : undefined;
    const notes: string[] = [];
    const pullRequests = github ? await pastPullRequests(github, limit, notes) : [];
    const found =
      github && dirs.length === 0
        ? await workflowRuns(github, limit, notes)
        : await Promise.all(dirs.map(savedRun));
    const runs = found.sort((a, b) => b.startedAt.localeCompare(a.startedAt)).slice(0, limit);
    const history = { runs, pullRequests, notes };
    print(options, history, () => historyText(history));
  });
