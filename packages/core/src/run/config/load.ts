import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { InputError } from "../errors.ts";
import { sha256 } from "../hash.ts";
import { decodeText } from "../text-file.ts";
import { type Config, configSchema } from "./schema.ts";

/** Far above any real config, and small enough to refuse a wrong file at once. */
const MAX_CONFIG_BYTES = 256 * 1024;

/** The repository's config file, whichever ending and letter case it was saved with. */
export function findConfigFile(repo: string): string | undefined {
  const folder = join(repo, ".github");
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return undefined;
  const found = readdirSync(folder).filter((name) => /^driftpatch\.ya?ml$/i.test(name));
  if (found.length > 1) throw new InputError(`.github holds both ${found.join(" and ")}.`, "Keep one.");
  return found[0] && `.github/${found[0]}`;
}

export async function loadConfig(
  repo: string,
  named?: string,
): Promise<{ config: Config; configHash: string }> {
  const file = named ?? findConfigFile(repo);
  if (file === undefined) return { config: configSchema.parse({}), configHash: sha256() };
  const path = resolve(repo, file);
  if (!existsSync(path) || !statSync(path).isFile()) {
    throw new InputError(`The config file ${file} does not exist.`, "Correct the path, or leave it out.");
  }
  if (statSync(path).size > MAX_CONFIG_BYTES) {
    throw new InputError(
      `${file} is larger than ${MAX_CONFIG_BYTES / 1024} KiB.`,
      "Check that it is the config.",
    );
  }
  const bytes = readFileSync(path);
  const { parseConfig } = await import("./parse.ts");
  return { config: parseConfig(decodeText(bytes), file), configHash: sha256(bytes) };
}
