import { InputError, messageOf } from "@driftpatch/core/run/errors";
import { readNamedFile } from "@driftpatch/core/run/text-file";
import { z } from "zod";

/** Thousands of labelled sites fit in a fraction of this. */
const MAX_CASES_BYTES = 32 * 1024 * 1024;

const place = z.object({ file: z.string(), line: z.number().int() });
const commit = z.string().regex(/^[0-9a-f]{7,64}$/i);

const labelSchema = place.extend({
  old: z.string(),
  replacement: z.string().nullish(),
  status: z.string().default("migrated"),
});

const caseSchema = z.object({
  id: z.string(),
  provider: z.string().default("stripe"),
  tier: z.string().default("A"),
  repo: z.string().regex(/^[\w.-]+\/[\w.-]+$/),
  commit,
  parent: commit,
  language: z.string().default("TypeScript"),
  to: z.string().optional(),
  api_version: z.object({ before: z.string().nullish() }).optional(),
  sites: z.array(labelSchema),
  look_alikes: z.array(place.extend({ token: z.string().default("") })).default([]),
});

export type Label = z.infer<typeof labelSchema>;
export type Case = z.infer<typeof caseSchema>;

export function readCases(file: string): Case[] {
  const text = readNamedFile(file, "cases file", MAX_CASES_BYTES);
  try {
    return z.object({ cases: z.array(caseSchema) }).parse(JSON.parse(text)).cases;
  } catch (error) {
    const problem = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new InputError(
      `${file} is not a cases file: ${problem}.`,
      "docs/accuracy.md describes the format.",
    );
  }
}

/** The names along a label's path, below its object: `invoice.parent.type, falling back…` gives `parent`, `type`. */
export function namesOf(label: string): string[] {
  const path =
    label
      .replace(/^expand /, "")
      .replace(/\([^)]*\)/g, "")
      .split(/[, ]/)[0] ?? "";
  const names = path.match(/[a-z_]\w*/gi) ?? [];
  return names.length > 1 ? names.slice(1) : names;
}

/** One spelling for `create_preview`, `createPreview` and `CreatePreview`. */
export function plain(name: string): string {
  return name.replaceAll("_", "").toLowerCase();
}
