import { readFileSync } from "node:fs";
import { join } from "node:path";
import { listFiles } from "../code/files.ts";
import { languageOf } from "../code/languages/registry.ts";
import { declaredSdks } from "../code/manifests/locked-sdk.ts";
import type { Context } from "../run/context.ts";
import { ecosystemSchema } from "../run/record/site.ts";
import type { Provider } from "./provider.ts";
import { builtInProviders, providerNamed } from "./registry.ts";

/** What follows a word of importing, a line of a Go import block, and Ruby's and PHP's qualified names. */
const importedNames =
  /\b(?:from|import|require|use)\b[\s(]*['"]?\\?([^\s'";),]+)|^\s*(?:\w+ )?"([^"\s]+)"\r?$|\b([A-Z]\w*)(?=::|\\[A-Z])/gm;

/** The APIs that the config names, else the built-in ones that the repository depends on, imports or calls by URL. */
export async function providersOf(context: Context): Promise<Provider[]> {
  const named = Object.keys(context.config.providers);
  if (named.length > 0) return named.map((name) => providerNamed(name, context.config));
  const { files, sources } = await listFiles(context);
  const unseen = new Set(builtInProviders.filter((provider) => !isDeclared(provider, context.repo, files)));
  for (const { path } of sources) {
    if (unseen.size === 0) break;
    const text = textOf(join(context.repo, path));
    for (const provider of unseen) if (isUsedIn(provider, path, text)) unseen.delete(provider);
  }
  return builtInProviders.filter((provider) => !unseen.has(provider));
}

function isDeclared({ releases }: Provider, repo: string, files: readonly string[]): boolean {
  return ecosystemSchema.options.some((ecosystem) => {
    const name = releases.packages[ecosystem];
    return name !== undefined && declaredSdks(repo, files, ecosystem, name).length > 0;
  });
}

function isUsedIn({ usage }: Provider, file: string, text: string): boolean {
  if (usage.baseUrls.some((url) => text.includes(url.replace(/^https?:(\/\/[^/]+).*/, "$1")))) return true;
  const language = languageOf(file)?.language.name;
  const root = language && usage.sdks[language]?.root;
  if (!root) return false;
  for (const [, imported, listed, qualified] of text.matchAll(importedNames))
    if (root.test(imported ?? listed ?? qualified ?? "")) return true;
  return false;
}

/** The gate lists a file that cannot be read; here it only names no API. */
function textOf(file: string): string {
  try {
    return readFileSync(file, "latin1");
  } catch {
    return "";
  }
}
