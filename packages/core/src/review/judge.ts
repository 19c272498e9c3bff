import { applyEdits, EditConflict } from "../patch/edits.ts";
import type { Edit } from "../run/record/fix.ts";
import type { Verdict } from "../run/reviewer.ts";
import { blame } from "./blame.ts";
import type { SeenFailure } from "./checks/check.ts";
import type { Examination } from "./checks/examination.ts";
import type { Desk } from "./desk.ts";
import { type Earned, evidenceFor, type Passed, unverified } from "./evidence/evidence.ts";
import { objectionsTo } from "./findings/findings.ts";
import { hunksOf } from "./hunks.ts";
import { checkPolicy } from "./policy.ts";
import { type Judged, type Screened, screen } from "./screening.ts";
import { trialsOf } from "./trials.ts";
import { reviewOf, sentencesOf } from "./verdict.ts";

/** A kept fix that is not `accepted` opens as a draft, with the reasons as its blockers. */
export type Ruling = Verdict & { keep: boolean };

const NOT_RUN = "No check ran, because the patch did not get that far.";

function editsOf(fixes: readonly Screened[]): Edit[] {
  return fixes.flatMap(({ candidate }) => candidate.edits);
}

/** Rules on the fixes of one pull request. `alongside` is applied on both sides of every comparison. */
export async function judge<T extends Judged>(
  desk: Desk,
  candidates: readonly T[],
  alongside: readonly Edit[] = [],
): Promise<Map<T, Ruling>> {
  const rulings = new Map<Judged, Ruling>();
  let standing = await admit(desk, candidates, alongside, rulings);
  // Whatever is dropped late, the rest is judged again without it. Results already known cost nothing.
  while (standing.length > 0) {
    const lost = candidates.find((candidate) => candidate.upgrade && rulings.get(candidate)?.keep === false);
    for (const fix of lost ? standing : []) {
      const reasons = ["It builds on the upgrade, which was dropped."];
      rulings.set(fix.candidate, {
        decision: "needs-human",
        keep: false,
        reasons,
        review: await reviewOf(desk, fix, unverified(NOT_RUN)),
      });
    }
    if (!lost) await tryTogether(desk, standing, alongside, rulings);
    const kept = standing.filter(({ candidate }) => rulings.get(candidate)?.keep !== false);
    if (kept.length === standing.length) break;
    standing = kept;
  }
  return rulings as Map<T, Ruling>;
}

/** Policy and findings: what needs nothing to run. */
async function admit(
  desk: Desk,
  candidates: readonly Judged[],
  alongside: readonly Edit[],
  rulings: Map<Judged, Ruling>,
): Promise<Screened[]> {
  const { repo, config } = desk.context;
  const admitted: Screened[] = [];
  const refuse = async (fix: Screened, decision: Ruling["decision"], reasons: string[]): Promise<void> => {
    rulings.set(fix.candidate, {
      decision,
      keep: false,
      reasons,
      review: await reviewOf(desk, fix, unverified(NOT_RUN)),
    });
  };
  for (const candidate of candidates) {
    const others = [...alongside, ...editsOf(admitted)];
    const unread = {
      candidate,
      files: [],
      migrations: [],
      findings: [],
      reach: { changed: [], files: [], tests: [] },
    };
    try {
      const violations = checkPolicy(
        repo,
        [...admitted.map((fix) => fix.candidate), candidate],
        config.policy,
      );
      const fix = violations.length > 0 ? unread : await screen(desk, candidate, others);
      const objections = objectionsTo(fix.findings, config.policy.minScore);
      if (violations.length > 0) await refuse(fix, "needs-human", violations);
      else if (fix.reach.changed.length === 0) await refuse(fix, "rejected", ["The patch changes nothing."]);
      else if (objections.length > 0) await refuse(fix, "rejected", objections);
      else admitted.push(fix);
    } catch (error) {
      if (!(error instanceof EditConflict)) throw error;
      await refuse(unread, "rejected", [`${error.message}.`]);
    }
  }
  return admitted;
}

/** Drops the guilty if there are any, and otherwise rules on every fix. */
async function tryTogether(
  desk: Desk,
  fixes: readonly Screened[],
  alongside: readonly Edit[],
  rulings: Map<Judged, Ruling>,
): Promise<void> {
  const bench = await desk.bench();
  if ("skipped" in bench) {
    for (const fix of fixes)
      rulings.set(fix.candidate, await onEvidence(desk, fix, unverified(bench.skipped)));
    return;
  }
  const trial = await trialsOf(desk, bench, [...alongside, ...editsOf(fixes)]);
  const upgrades = fixes.filter(({ candidate }) => candidate.upgrade);
  // An upgrade is one unit, and the ground on which the other fixes are tried.
  const ground = [...alongside, ...editsOf(upgrades)];
  const tried = (some: readonly Screened[]): Promise<Examination> =>
    trial(ground, [...ground, ...editsOf(some)]);
  const rest = fixes.filter((fix) => !upgrades.includes(fix));
  const { kept, guilty } = await blame(rest, async (some) => (await tried(some)).failures);
  for (const [fix, failures] of guilty) {
    const examination = {
      ...(await tried(rest.filter((other) => other === fix || kept.includes(other)))),
      failures,
    };
    rulings.set(fix.candidate, await onFailures(desk, fix, examination, false));
  }
  if (guilty.size > 0) return;

  const edits = [...alongside, ...editsOf(fixes)];
  const examination = await trial(alongside, edits, upgrades.length > 0);
  for (const fix of fixes) {
    const others = [...alongside, ...editsOf(fixes.filter((other) => other !== fix))];
    rulings.set(fix.candidate, await onExamination(desk, fix, { bench, examination, others }));
  }
}

async function onExamination(desk: Desk, fix: Screened, tried: Passed): Promise<Ruling> {
  const { examination, others } = tried;
  if (examination.failures.length === 0)
    return onEvidence(desk, fix, await evidenceFor(desk, fix, tried), examination);
  const changes = applyEdits(desk.context.repo, [...others, ...fix.candidate.edits]);
  const isInEdits = ({ file, line = 0 }: SeenFailure): boolean =>
    changes.some(
      (change) =>
        change.file === file &&
        hunksOf(change).some(({ after }) => line >= after.line && line < after.line + after.lines),
    );
  // Known leftovers may share a line with an edit, so an upgrade that lists some is not blamed for that line.
  const inside = fix.candidate.blockers?.length ? [] : examination.failures.filter(isInEdits);
  return inside.length > 0
    ? onFailures(desk, fix, { ...examination, failures: inside }, false)
    : onFailures(desk, fix, examination, true);
}

async function onFailures(
  desk: Desk,
  fix: Screened,
  examination: Examination,
  keep: boolean,
): Promise<Ruling> {
  const review = await reviewOf(desk, fix, unverified("The checks found new failures."), examination);
  return {
    decision: keep ? "needs-human" : "rejected",
    keep,
    reasons: sentencesOf(examination.failures),
    review,
  };
}

async function onEvidence(
  desk: Desk,
  fix: Screened,
  earned: Earned,
  examination?: Examination,
): Promise<Ruling> {
  const { policy } = desk.context.config;
  const review = await reviewOf(desk, fix, earned, examination);
  const objections = objectionsTo(review.findings, policy.minScore);
  if (objections.length > 0) return { decision: "rejected", keep: false, reasons: objections, review };
  if (!policy.requireTests || review.evidence === "verified-by-tests")
    return { decision: "accepted", keep: true, reasons: [], review };
  const reasons = [
    `\`policy.requireTests\` is on, and the evidence is \`${review.evidence}\`. ${review.evidenceReason}`,
  ];
  return { decision: "needs-human", keep: true, reasons, review };
}
