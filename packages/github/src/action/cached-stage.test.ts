import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { commitAll, scratch, testContext, testRun, writeFiles } from "@driftpatch/core/run/testing/scratch";
import { expect, test } from "vitest";
import { workflowStep } from "../testing/workflow-step.ts";
import { runCachedStage } from "./cached-stage.ts";

/** Runs index-repo in a new job each time, with a cache service that lasts. */
function jobs() {
  const [repo, store] = [commitAll(scratch({ "a.ts": "export const a = 1;\n", "b.ts": "" })), scratch()];
  const keys = [];
  async function index({ served, ...overrides } = {}) {
    const { step, log } = workflowStep(repo);
    const cache = {
      async restore(folder, prefix) {
        const key = keys.findLast((each) => each.startsWith(prefix));
        if (key) cpSync(join(store, key), join(step.cacheDir, folder), { recursive: true });
        return key;
      },
      async save(folder, key) {
        cpSync(join(step.cacheDir, folder), join(store, key), { recursive: true });
        return keys.push(key) > 0;
      },
      ...overrides,
    };
    const context = testContext(repo, {}, { cacheDir: step.cacheDir });
    const run = await runCachedStage("index-repo", testRun(), { ...step, context, cache, served });
    return { parsed: run.index.parsed, log: log() };
  }
  return { repo, store, keys, index };
}

test("a later job parses only what changed", async () => {
  const { repo, index } = jobs();
  expect((await index()).parsed).toBe(2);
  expect((await index()).parsed).toBe(0);
  writeFiles(repo, { "b.ts": "export const b = 2;\n" });
  expect((await index()).parsed).toBe(1);
  expect((await index()).parsed).toBe(0);
});

test("repositories that one workflow serves share no index", async () => {
  const { index } = jobs();
  await index({ served: "acme/web" });
  expect((await index({ served: "acme/api" })).parsed).toBe(2);
  expect((await index({ served: "Acme/Web" })).parsed).toBe(0);
});

test("a cache that is down, read-only or corrupt costs only time", async () => {
  const { store, keys, index } = jobs();
  const down = () => Promise.reject(new Error("503"));
  expect(await index({ restore: down, save: down })).toEqual({
    parsed: 2,
    log: ["Could not restore the index cache: 503", "Could not save the index cache: 503"],
  });
  expect((await index({ save: async () => false })).parsed).toBe(2);
  await index();
  for (const file of readdirSync(join(store, keys[0]))) writeFiles(join(store, keys[0]), { [file]: "junk" });
  expect((await index()).parsed).toBe(2);
});
