import { readFileSync } from "node:fs";
import { commitAll, scratch, writeFiles } from "@driftpatch/core/run/testing/scratch";
import { expect, test } from "vitest";
import { workflowStep } from "../testing/workflow-step.ts";
import { checkSpec } from "./spec-check.ts";

const spec = (...fields) => `openapi: 3.0.3
info: { title: Pets, version: "1" }
paths:
  /pet:
    get:
      responses:
        "200":
          description: A pet.
          content:
            application/json:
              schema:
                type: object
                properties:
${fields.map((field) => `                  ${field}\n`).join("")}`;

const [NAME, AGE] = ["name: { type: string }", "age: { type: integer }"];
const CHANGED = {
  removed: spec(NAME),
  deprecated: spec(NAME, "age: { type: integer, deprecated: true }"),
  added: spec(NAME, AGE, "tame: { type: boolean }"),
};

function stepFor(change, inputs) {
  const repo = commitAll(scratch({ "api.yaml": spec(NAME, AGE) }));
  writeFiles(repo, { "api.yaml": CHANGED[change] });
  return workflowStep(repo, { old: "HEAD:api.yaml", new: "api.yaml", ...inputs }, { folder: "pets/" });
}

test("a breaking change is annotated, summed up and put out", async () => {
  const { step, log, summary, outputs } = stepFor("removed", { "fail-on": "breaking" });
  expect(await checkSpec(step)).toEqual([expect.stringMatching(/^1 breaking change/)]);
  expect(log()[0]).toMatch(/^::error .*file=pets\/api\.yaml,line=\d+::.*age/);
  expect(summary()).toMatch(/### Breaking[\s\S]*age/);
  expect(outputs().breaking).toBe("1");
  expect(JSON.parse(readFileSync(outputs().changes, "utf8")).changes).toMatchObject([{ breaking: true }]);
});

test.each([
  ["removed", "none", false],
  ["deprecated", "breaking", false],
  ["deprecated", "deprecation", true],
  ["added", "deprecation", false],
  ["added", "Any", true],
])("a field %s, with fail-on %s, fails: %s", async (change, level, fails) => {
  expect(await checkSpec(stepFor(change, { "fail-on": level }).step)).toHaveLength(Number(fails));
});

test("one side alone, and an unknown level, are refused", async () => {
  await expect(checkSpec(stepFor("added", { old: "" }).step)).rejects.toThrow(/Give both/);
  await expect(checkSpec(stepFor("added", { "fail-on": "all" }).step)).rejects.toThrow(
    /Choose from breaking/,
  );
});
