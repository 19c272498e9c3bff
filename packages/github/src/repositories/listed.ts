import { input } from "../action/inputs.ts";
import { readInputFile } from "../action/job.ts";
import { parseRepositories } from "./plan.ts";

/** The repositories of the file, whose line numbers an error gives, and then those of the input. */
export async function listedRepositories(): Promise<string[]> {
  const file = input("repositories-file");
  const lists = [file && (await readInputFile("repositories-file", file)), input("repositories")];
  return parseRepositories(lists.filter(Boolean).join("\n"));
}
