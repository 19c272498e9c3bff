import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));

export const read = (file: string): string => readFileSync(join(ROOT, file), "utf8");

export function filesIn(folder: string, pattern: RegExp): string[] {
  return readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" })
    .filter((file) => pattern.test(file))
    .map((file) => `${folder}/${file}`)
    .sort();
}

export const actionFiles = (): string[] => ["action.yml", ...filesIn("actions", /action\.yml$/)];

/** Every YAML block of the manual that is a whole workflow, with the heading above it. */
export function documentedWorkflows(): { page: string; heading: string; text: string }[] {
  return ["README.md", ...filesIn("docs", /\.md$/)].flatMap((page) => {
    let heading = "";
    return [...read(page).matchAll(/^#+ ([^\n]+)|^```(\w*)\n(.*?)^```/gms)].flatMap(
      ([, title, language, text]) => {
        heading = title ?? heading;
        return /^ya?ml$/.test(language) && /^jobs:/m.test(text) ? { page, heading, text } : [];
      },
    );
  });
}

export function documentedWorkflow(page: string, heading: string): string {
  const found = documentedWorkflows().find((each) => each.page === page && each.heading === heading);
  if (!found) throw new Error(`${page} has no workflow under "${heading}".`);
  return found.text;
}
