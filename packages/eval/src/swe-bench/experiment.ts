import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { gunzipSync } from "node:zlib";
import { modelConfigSchema } from "@driftpatch/core/run/config/model";
import { type Config, configSchema } from "@driftpatch/core/run/config/schema";
import { InputError, messageOf } from "@driftpatch/core/run/errors";
import { sha256 } from "@driftpatch/core/run/hash";
import { decodeText } from "@driftpatch/core/run/text-file";
import { parse } from "yaml";
import { z } from "zod";

const settingsSchema = z.strictObject({
  /** JSON lines, gzipped or not, from the config's own folder. */
  dataset: z.string(),
  /** How many rows it must have: a download that was cut short would pass for a smaller benchmark. */
  rows: z.int().positive(),
  instances: z.array(z.string()).min(1).optional(),
  models: z.array(z.string().min(1)).min(1),
  strategies: z.array(modelConfigSchema.shape.strategy.unwrap()).min(1).default(["plan"]),
  editFormats: z.array(modelConfigSchema.shape.editFormat.unwrap()).min(1).default(["quote"]),
  /** Independent runs of each task, for pass@k. */
  samples: z.int().positive().default(1),
  /** Install each repository and run its checks, so that the model retries on failing tests. */
  checks: z.boolean().default(true),
  driftpatch: configSchema.prefault({}),
});

/** Only these columns are read, so the real fix and its tests cannot reach the model. */
const instanceSchema = z.object({
  instance_id: z.string().regex(/^\w[\w.-]*$/),
  repo: z.string().regex(/^\w[\w.-]*\/\w[\w.-]*$/),
  base_commit: z.string().regex(/^[0-9a-f]{7,64}$/),
  problem_statement: z.string(),
});

export type Instance = z.infer<typeof instanceSchema>;

/** One model, strategy and edit format. `samples` are the names of its prediction files. */
export type Variant = { name: string; config: Config; samples: string[] };

export type Experiment = { hash: string; instances: Instance[]; variants: Variant[]; checks: boolean };

export function readExperiment(file: string): Experiment {
  const text = reading(file, () => decodeText(readFileSync(file)));
  const settings = reading(file, () => settingsSchema.parse(parse(text)));
  const dataset = resolve(dirname(file), settings.dataset);
  const data = reading(dataset, () =>
    decodeText(/\.gz$/i.test(dataset) ? gunzipSync(readFileSync(dataset)) : readFileSync(dataset)),
  );
  const lines = data.split("\n").filter((line) => line.trim() !== "");
  if (lines.length !== settings.rows) {
    throw new InputError(
      `${dataset} has ${lines.length} rows, and the config expects ${settings.rows}.`,
      "Download it again, or correct `rows`.",
    );
  }
  const rows = lines.map((line, at) =>
    reading(`Row ${at + 1} of ${dataset}`, () => instanceSchema.parse(JSON.parse(line))),
  );
  const ids = rows.map((row) => row.instance_id);
  const twice = ids.find((id, at) => ids.indexOf(id) !== at);
  if (twice) throw new InputError(`${dataset} has ${twice} twice.`, "Download it again.");
  const unknown = settings.instances?.find((id) => !ids.includes(id));
  if (unknown) throw new InputError(`${dataset} has no ${unknown}.`, "Correct `instances`.");

  const variants = [...new Set(settings.models)].flatMap((model) =>
    [...new Set(settings.strategies)].flatMap((strategy) =>
      [...new Set(settings.editFormats)].map((editFormat): Variant => {
        const name = `${model.replace(/[^\w.-]/g, "_")}.${strategy}.${editFormat}`;
        const config = {
          ...settings.driftpatch,
          model: { ...settings.driftpatch.model, name: model, strategy, editFormat },
        };
        return {
          name,
          config,
          samples: Array.from({ length: settings.samples }, (_, at) => `${name}.${at + 1}`),
        };
      }),
    ),
  );
  const instances = rows.filter((row) => settings.instances?.includes(row.instance_id) ?? true);
  return { hash: sha256(text, data), instances, variants, checks: settings.checks };
}

function reading<T>(what: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    const problem = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    throw new InputError(`${what} cannot be read: ${problem}.`, "Correct it and run again.");
  }
}
