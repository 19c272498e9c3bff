import type { FileChange } from "../../patch/edits.ts";
import type { CheckSummary } from "../../run/record/review.ts";
import type { Bench } from "./bench.ts";
import type { Check, CheckResult, SeenFailure } from "./check.ts";
import { newFailures, unmatched, whyNoResult } from "./comparison.ts";
import { kindOf } from "./tools/registry.ts";

/** A check, with the affected tests to run ahead of the rest. Empty where that would save nothing. */
export type Planned = { check: Check; first: readonly string[] };

export type Compared = Planned & {
  before: CheckResult;
  after: CheckResult;
  failures: SeenFailure[];
  flaky: string[];
};

export type Examination = {
  compared: Compared[];
  /** New failures only. */
  failures: SeenFailure[];
  /** Why some checks did not run. */
  skipped: string[];
};

/** Two states of the repository, as changes to the checkout. */
export type States = { before: readonly FileChange[]; after: readonly FileChange[] };

export type Examiner = (plan: readonly Planned[], states: States, whole?: boolean) => Promise<Examination>;

/** Unless `whole` is asked for, a failure among the type checks and the affected tests spares the full suites. */
export function examinerOn(bench: Bench): Examiner {
  // A bisection meets the same failures again and again; each is told from a flake once.
  const confirmed = new Set<string>();

  async function compare(planned: Planned, only: readonly string[], states: States): Promise<Examination> {
    const { check } = planned;
    const trials = {
      before: { check, only, changes: states.before },
      after: { check, only, changes: states.after },
    };
    const before = await bench.run(trials.before);
    if ("skipped" in before) return { compared: [], failures: [], skipped: [before.skipped] };
    const after = await bench.run(trials.after);
    if ("skipped" in after) {
      const failures = after.byChanges ? [{ id: "install", check: "install", message: after.skipped }] : [];
      return { compared: [], failures, skipped: [after.skipped] };
    }
    const first = { ...planned, before, after, failures: newFailures(check, before, after), flaky: [] };
    const settled = first.failures.every(({ id }) => confirmed.has(id)) ? first : await again(first, trials);
    for (const { id } of settled.failures) confirmed.add(id);
    return { compared: [settled], failures: settled.failures, skipped: [] };
  }

  /** Both sides run again: the baseline may be an old one from the cache, or may have passed by luck. */
  async function again(
    first: Compared,
    trials: Record<"before" | "after", Parameters<Bench["run"]>[0]>,
  ): Promise<Compared> {
    const { check } = first;
    const isTypes = kindOf(check) === "types";
    const after = isTypes ? first.after : await bench.rerun(trials.after);
    if ("skipped" in after) return first;
    const second = newFailures(check, first.before, after);
    const before = second.length === 0 ? first.before : await bench.rerun(trials.before);
    const usable = "skipped" in before || whyNoResult(before) ? first.before : before;
    const lasting = [first.failures, second].map((failures) => new Set(failures.map(({ id }) => id)));
    // A run that broke off names no tests, so any failure in the other run bears it out.
    const brokeOff = whyNoResult(first.after) !== undefined || whyNoResult(after) !== undefined;
    const failures = newFailures(check, usable, after).filter(
      ({ id }) => brokeOff || lasting.every((ids) => ids.has(id)),
    );
    const seen = new Set(lasting.flatMap((ids) => [...ids]));
    const flaky =
      isTypes || (brokeOff && failures.length > 0)
        ? []
        : [...seen].filter((id) => !failures.some((failure) => failure.id === id));
    return { ...first, before: usable, after, failures, flaky };
  }

  return async (plan, states, whole = false) => {
    bench.expect(plan.map(({ check }) => check));
    const parts = new Map<Planned, Examination>();
    for (const planned of plan)
      parts.set(planned, await compare(planned, whole ? [] : planned.first, states));
    const isClean = (): boolean => [...parts.values()].every(({ failures }) => failures.length === 0);
    for (const planned of whole || !isClean() ? [] : plan.filter(({ first }) => first.length > 0)) {
      const flaky = parts.get(planned)?.compared[0]?.flaky ?? [];
      const part = await compare(planned, [], states);
      for (const each of part.compared) each.flaky = [...new Set([...flaky, ...each.flaky])];
      parts.set(planned, part);
    }
    const all = [...parts.values()];
    const failures = all.flatMap((part) => part.failures);
    const installs = failures.filter(({ id }) => id === "install");
    return {
      compared: all.flatMap(({ compared }) => compared),
      failures: failures.filter((failure) => !installs.slice(1).includes(failure)),
      skipped: [...new Set(all.flatMap(({ skipped }) => skipped))],
    };
  };
}

export function summaryOf({ check, before, after, failures, flaky }: Compared): CheckSummary {
  const passed = new Set(after.passed.map(({ id }) => id));
  const stillFailing = new Set(after.failures.map(({ id }) => id));
  const cured =
    kindOf(check) === "types"
      ? unmatched(after.failures, before.failures)
      : before.failures.filter(({ id, test }) => passed.has(id) || (!test && !stillFailing.has(id)));
  const lastLines = after.output.split("\n").filter((line) => /\w/.test(line));
  return {
    name: check.name,
    before: before.status,
    after: after.status,
    passedTests: after.passed.length,
    oldFailures: before.failures.length,
    curedFailures: whyNoResult(after) ? 0 : cured.length,
    newFailures: failures.length,
    flaky,
    note:
      after.status === "crashed"
        ? (lastLines.find((line) => /error/i.test(line)) ?? lastLines.at(-1))?.slice(0, 300)
        : undefined,
  };
}
