import { InputError } from "@driftpatch/core/run/errors";
import { diagnosesText } from "@driftpatch/core/setup/diagnosis";
import { diagnose } from "@driftpatch/core/setup/doctor";
import { annotate } from "@driftpatch/github/action/annotations";
import { flag } from "@driftpatch/github/action/inputs";
import { writeSummary } from "@driftpatch/github/action/job-summary";
import { say } from "@driftpatch/github/action/log";
import { contextOptionsOf, runWithoutConfig } from "@driftpatch/github/action/step";

await runWithoutConfig(async (runner) => {
  const quick = flag("quick") ?? true;
  const diagnoses = await diagnose(contextOptionsOf(runner), { quick });
  for (const { name, status, detail } of diagnoses) say(`${status}: ${name}. ${detail}`);
  const warnings = diagnoses.filter(({ status }) => status === "warning");
  annotate(warnings.map(({ name, detail }) => ({ level: "warning", title: name, message: detail })));
  if (!quick) await writeSummary(`## Driftpatch doctor\n\n${diagnosesText(diagnoses)}`);
  const failed = diagnoses.filter(({ status }) => status === "failed");
  if (failed.length > 0)
    throw new InputError(failed.map(({ detail }) => detail).join(" "), "Nothing else was run.");
  return [];
});
