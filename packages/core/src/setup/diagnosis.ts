import { prose, text } from "../report/markdown.ts";
import { explain } from "../run/errors.ts";

/** A warning means that a run will do less than it could; a failure, that it cannot work. */
export type Diagnosis = { name: string; status: "ok" | "warning" | "failed"; detail: string };

/** A check that throws has failed, and one that returns a sentence has passed. */
export async function examine(
  name: string,
  check: () => Promise<string | Omit<Diagnosis, "name">>,
): Promise<Diagnosis> {
  try {
    const found = await check();
    return typeof found === "string" ? { name, status: "ok", detail: found } : { name, ...found };
  } catch (error) {
    return { name, status: "failed", detail: explain(error) };
  }
}

/** Markdown that also reads well in a terminal. */
export function diagnosesText(diagnoses: readonly Diagnosis[]): string {
  return diagnoses
    .map(
      ({ name, status, detail }) =>
        `- ${status === "ok" ? "ok" : `**${status}**`}: ${text(name)}. ${prose(detail)}`,
    )
    .join("\n");
}
