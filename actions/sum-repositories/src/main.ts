import { setOutput } from "@actions/core";
import { writeSummary } from "@driftpatch/github/action/job-summary";
import { runWithoutConfig } from "@driftpatch/github/action/step";
import { listedRepositories } from "@driftpatch/github/repositories/listed";
import { fetchRow } from "@driftpatch/github/repositories/row";
import { hasFailed, repositoriesTable } from "@driftpatch/github/repositories/table";
import pLimit from "p-limit";

/** Each row takes three small requests. */
const AT_ONCE = 8;

await runWithoutConfig(async (runner) => {
  const lines = await pLimit(AT_ONCE).map(await listedRepositories(), async (repository) => ({
    repository,
    row: await fetchRow(runner, repository),
  }));
  await writeSummary(repositoriesTable(lines), "Each repository's own jobs have the rest.");
  setOutput(
    "failed",
    lines.filter(hasFailed).map((line) => line.repository),
  );
  return [];
});
