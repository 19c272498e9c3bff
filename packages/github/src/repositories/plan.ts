import { InputError } from "@driftpatch/core/run/errors";

/** GitHub refuses a matrix with more jobs. */
const MAX_MATRIX_JOBS = 256;
/** The plan travels as a job output, which holds 1 MB. */
const MAX_REPOSITORIES = 3000;

/** One `owner/name` a line, or several with commas or spaces between. `#` starts a comment. */
export function parseRepositories(list: string): string[] {
  const names = new Map<string, string>();
  for (const [index, line] of list.split(/\r\n?|\n/).entries()) {
    for (const word of line
      .replace(/#.*/, "")
      .split(/[\s,]+/)
      .filter(Boolean)) {
      if (!/^[\w-]{1,39}\/[\w.-]{1,100}$/.test(word)) {
        throw new InputError(
          `Line ${index + 1} of the repositories has ${JSON.stringify(word.slice(0, 200))}.`,
          "Write each as `owner/name`.",
        );
      }
      // GitHub ignores letter case, and two runs for one repository would race.
      if (!names.has(word.toLowerCase())) names.set(word.toLowerCase(), word);
    }
  }
  if (names.size === 0)
    throw new InputError("No repository is listed.", "Give `repositories` or `repositories-file`.");
  if (names.size > MAX_REPOSITORIES) {
    throw new InputError(
      `${names.size} repositories are listed, and one run takes ${MAX_REPOSITORIES}.`,
      "Split them over several workflows.",
    );
  }
  return [...names.values()];
}

/** `repositories` is a JSON list, because a workflow's input cannot be a list. */
export type Shard = { name: string; repositories: string };

export function shardsOf(repositories: readonly string[]): Shard[] {
  return Array.from({ length: Math.ceil(repositories.length / MAX_MATRIX_JOBS) }, (_, index) => {
    const first = index * MAX_MATRIX_JOBS;
    const part = repositories.slice(first, first + MAX_MATRIX_JOBS);
    return { name: `${first + 1} to ${first + part.length}`, repositories: JSON.stringify(part) };
  });
}
