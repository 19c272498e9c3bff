import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "@driftpatch/core/run/testing/scratch";
import { describe, expect, test } from "vitest";
import { BILLING, BRANCH, type Project, project, reviewedRun } from "../testing/project.ts";
import { withoutMarker } from "./marker.ts";

const CONFIG = { autonomy: 4, pullRequest: { labels: ["api"], reviewers: ["maintainer"], dashboard: true } };
const ONE_CHANGE = BILLING.replace("invoice.plan", "0");

/** Each readies GitHub and the checkout for the run whose calls are failed. */
const situations: Record<string, (app: Project) => Promise<unknown>> = {
  opens: async () => undefined,
  async refreshes(app) {
    await app.publish(CONFIG);
    app.commit({ "src/billing.js": BILLING.replace("sub.period_end", "0") });
  },
  async closes(app) {
    await app.publish(CONFIG);
    app.commit({ "src/billing.js": "export {};\n" });
  },
};

function visibleState(app: Project) {
  const threads = app.repository.threads.map(({ title, body, state, labels, comments, pull }) => ({
    ...{ title, body: withoutMarker(body), state, labels, comments },
    pull: pull && { ...pull, head: undefined },
  }));
  const trees = app.show("for-each-ref", "--format=%(refname) %(tree) %(subject)");
  return structuredClone({ threads, trees });
}

describe.each(Object.entries(situations))("a run that %s", (name, prepare) => {
  test("ends the same after any one of its calls fails and it is run again", async () => {
    const app = await project({ "src/billing.js": ONE_CHANGE });
    app.repository.protection = { requiredApprovingReviewCount: 0, requiredStatusCheckContexts: ["test"] };
    await prepare(app);
    const { gitDir } = app.repository;
    const saved = { refs: scratch(), repository: structuredClone(app.repository) };
    const refFiles = ["refs", "packed-refs"];
    for (const file of refFiles) cpSync(join(gitDir, file), join(saved.refs, file), { recursive: true });
    const run = reviewedRun(app.repo);

    app.loopback.calls.length = 0;
    await app.publish(CONFIG, { run });
    const calls = [...app.loopback.calls];
    const expected = visibleState(app);
    expect(app.pulls()).toHaveLength(1);
    expect(app.branches()).toEqual(name === "closes" ? ["main"] : [BRANCH, "main"]);

    // A read that loses its reply is the same as one that fails.
    const faults = calls.flatMap((call, index) =>
      ["error", "timeout", ...(call.writes ? ["lost reply"] : [])].map((fault) => ({
        fault,
        index,
        id: call.id,
      })),
    );
    for (const { fault, index, id } of faults) {
      for (const file of refFiles) rmSync(join(gitDir, file), { recursive: true, force: true });
      cpSync(saved.refs, gitDir, { recursive: true });
      Object.assign(app.repository, structuredClone(saved.repository));
      app.loopback.calls.length = 0;
      let request: AbortController;
      const deadline = () => {
        request = new AbortController();
        return request.signal;
      };
      app.loopback.intercept = () => {
        if (app.loopback.calls.length !== index + 1) return undefined;
        if (fault === "timeout") request.abort(new DOMException("The operation timed out", "TimeoutError"));
        return ({ error: { status: 502 }, timeout: "hang", "lost reply": "lose-reply" } as const)[fault];
      };
      const failed = await app.publish(CONFIG, { run, github: app.github({ deadline }) });
      const context = `${fault} at call ${index}, ${id}`;
      const recorded = JSON.stringify([failed.run.pullRequests, failed.run.notes]);
      const noticed = fault === "lost reply" && id === "graphql/updateRefs";
      expect(failed.failures, context).toEqual(
        noticed ? [] : [expect.stringMatching(/^GitHub failed to .* Run again/)],
      );
      expect(recorded.includes("GitHub failed to"), context).toBe(!noticed);
      expect(
        failed.run.results.every((result) => result.outcome),
        context,
      ).toBe(true);

      app.loopback.intercept = undefined;
      expect((await app.publish(CONFIG, { run })).failures, context).toEqual([]);
      expect(visibleState(app), context).toEqual(expected);
    }
  }, 600_000);
});
