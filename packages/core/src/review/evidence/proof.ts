import type { FileChange } from "../../patch/edits.ts";
import type { Bench } from "../checks/bench.ts";
import type { Compared } from "../checks/examination.ts";
import { mutantsOf } from "./mutants.ts";
import type { Place } from "./places.ts";

/** Each place costs two runs of its tests or more. */
export const MAX_PROVEN_PLACES = 25;

/** `unproven` is the first place on which no test depends; the search ends there. */
export type Proof = { tests: string[]; unproven?: Place };

/** For each place, a test that passes on `patched` and fails, twice, once that place is reverted or broken. */
export async function prove(
  places: readonly Place[],
  patched: readonly FileChange[],
  compared: readonly Compared[],
  bench: Bench,
): Promise<Proof> {
  const suites = compared.filter(({ after }) => after.passed.length > 0);
  const selections = [
    ...suites.filter(({ first }) => first.length > 0).map((suite) => ({ suite, only: suite.first })),
    ...suites.map((suite) => ({ suite, only: [] })),
  ];

  async function witnessOf(place: Place): Promise<string | undefined> {
    const mutants = selections.length > 0 ? await mutantsOf(place) : [];
    for (const { suite, only } of selections) {
      const control = await bench.run({ check: suite.check, only, changes: patched });
      if ("skipped" in control) continue;
      const passing = new Set(control.passed.map(({ id }) => id).filter((id) => !suite.flaky.includes(id)));
      for (const mutant of passing.size > 0 ? mutants : []) {
        const trial = { check: suite.check, only, changes: withText(patched, place.file.file, mutant) };
        const failingIn = (result: Awaited<ReturnType<Bench["run"]>>): string[] =>
          "skipped" in result ? [] : result.failures.map(({ id }) => id).filter((id) => passing.has(id));
        const once = failingIn(await bench.run(trial));
        const witness =
          once.length > 0 && failingIn(await bench.rerun(trial)).find((id) => once.includes(id));
        if (witness) return witness;
      }
    }
    return undefined;
  }

  const tests = new Set<string>();
  // A helper's lines are reached through the lines that call it, so those say more about what is untested.
  for (const place of places.toSorted(
    (a, b) => Number(a.hunk.before.lines === 0) - Number(b.hunk.before.lines === 0),
  )) {
    const witness = await witnessOf(place);
    if (witness === undefined) return { tests: [...tests], unproven: place };
    tests.add(witness);
  }
  return { tests: [...tests] };
}

/** Where that gives the checkout's own text back, the change goes, so that a known result can serve. */
export function withText(changes: readonly FileChange[], file: string, after: string): FileChange[] {
  const before = changes.find((change) => change.file === file)?.before;
  return [
    ...changes.filter((change) => change.file !== file),
    ...(before === after ? [] : [{ file, before, after }]),
  ];
}
