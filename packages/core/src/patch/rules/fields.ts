import type { Step } from "../../run/record/change.ts";
import type { Result } from "../../run/record/run.ts";
import type { Candidate, Rewrite } from "../rule.ts";
import { rewriteDerived } from "./derived.ts";
import {
  addExpansion,
  isExpandedAt,
  rewriteExpansion,
  type SourceOf,
  shareRequest,
  tooDeep,
  withoutField,
} from "./expansions.ts";
import { accessAt, planRead } from "./lookup.ts";
import { rewriteMirrors } from "./mirrors.ts";
import { readsPath, rewritePath } from "./paths.ts";
import { planReads, type Read, rewritePatterns, rewriteReads } from "./reads.ts";

const expandsOf = ({ plan }: Read): Step[] | undefined => ("expands" in plan ? plan.expands : undefined);

/** The sites of changed fields: reads, destructuring, and the `expand` strings that feed them. */
export function rewriteFields(
  all: readonly Candidate[],
  sourceOf: SourceOf,
  results: readonly Result[],
): Rewrite[] {
  const mirrored = rewriteMirrors(all, sourceOf, results);
  const paths = all.filter(readsPath);
  const taken = new Set(
    [...paths, ...mirrored.flatMap((rewrite) => rewrite.candidates)].map(({ site }) => site),
  );
  const candidates = all.filter(({ site }) => !taken.has(site));
  const ofKind = (...kinds: string[]): Candidate[] =>
    candidates.filter(({ site }) => kinds.includes(site.kind));
  const strings = ofKind("expand");
  const accesses = candidates.filter(({ site }) => site.kind !== "expand" && site.kind !== "destructure");
  const beside = (candidate: Candidate, others: readonly Candidate[]): Candidate[] =>
    others.filter((other) => other.result === candidate.result && shareRequest(other.site, candidate.site));

  // One read that needs the object turns the id into an object for every other read of that response.
  const needObject = accesses.filter((candidate) => {
    const first = accessAt(candidate);
    const plan = first && planRead(candidate, first, false);
    return plan && "reading" in plan && plan.reading.want === "object";
  });
  const isExpanded = (candidate: Candidate): boolean =>
    beside(candidate, [...needObject, ...(candidate.move.yields === "needs-expand" ? strings : [])]).length >
      0 ||
    !!candidate.site.calls?.some((request) =>
      candidate.proof.remember(candidate.move, `expanded at ${JSON.stringify(request)}`, () =>
        isExpandedAt(request, candidate.move.path, sourceOf),
      ),
    );

  const reads = planReads(accesses, isExpanded).map((read): Read => {
    const { candidate, plan } = read;
    const steps = expandsOf(read);
    if (!steps || "left" in plan) return read;
    const fed = beside(candidate, strings);
    const allFed = (candidate.site.calls ?? []).every((call) =>
      fed.some(({ site }) => shareRequest(site, { ...candidate.site, calls: [call] })),
    );
    if (fed.length > 0 && allFed) return read;
    // A child of the old object was only there by an expansion. One that was not found would now be refused.
    const unseen = plan.reading.want !== "object" && !plan.asks && candidate.site.origin !== "webhook";
    const added = unseen
      ? {
          left: "The `expand` string that this read relies on was not found, and the two must change together.",
        }
      : addExpansion(candidate, steps, sourceOf);
    return {
      ...read,
      plan: "left" in added ? added : { ...plan, splices: [...(plan.splices ?? []), ...added] },
    };
  });
  const isExact = (candidate: Candidate): boolean =>
    !reads.some((read) => read.candidate.site === candidate.site && "asks" in read.plan);
  const written = [
    ...mirrored,
    ...paths.map(rewritePath),
    ...rewriteReads(reads),
    ...rewritePatterns(ofKind("destructure")),
    ...strings.map((candidate) => rewriteExpansion(candidate, reads)),
  ].map((rewrite) => ({
    ...rewrite,
    candidates: rewrite.candidates.map((each) => ({ ...each, exact: isExact(each) })),
  }));
  // What no path gives is derived, unless an `expand` string still asks for the old field.
  const isLeft = ({ written }: Rewrite): boolean => "left" in written;
  const rest = written.filter(isLeft).flatMap((rewrite) => rewrite.candidates);
  const derived = rewriteDerived(rest.filter((candidate) => beside(candidate, strings).length === 0));
  const requested = strings
    .map((string) => linkedTo(string, candidates))
    .filter((group) => group.some(({ site }) => rest.some((each) => each.site === site)))
    .filter((group, index, groups) => groups.findIndex(([first]) => first === group[0]) === index)
    .flatMap(requestInstead);
  const isRequested = ({ site }: Candidate): boolean =>
    requested.some((rewrite) => rewrite.candidates.some((each) => each.site === site));
  return [...written.filter((rewrite) => !rewrite.candidates.some(isRequested)), ...derived, ...requested];
}

/** An `expand` string with its reads, their other strings, and so on, in the order of the code. */
function linkedTo(string: Candidate, all: readonly Candidate[]): Candidate[] {
  const own = all.filter(({ result }) => result === string.result);
  const found = new Set([string]);
  for (const { site } of found) for (const other of own) if (shareRequest(other.site, site)) found.add(other);
  return own.filter((each) => found.has(each));
}

/** Where no expansion serves all the reads, the strings stop short of the field, and the reads request its object. */
function requestInstead(group: readonly Candidate[]): Rewrite[] {
  const strings = group.filter(({ site }) => site.kind === "expand");
  const reads = group.filter((each) => !strings.includes(each));
  const isFed = ({ site }: Candidate): boolean =>
    !!site.calls?.every((call) =>
      strings.some((each) => shareRequest(each.site, { ...site, calls: [call] })),
    );
  const rewrites = [
    ...strings.map((candidate) => withoutField(candidate, reads.length > 0)),
    ...rewriteDerived(reads.filter(isFed).flatMap((read) => asObjectRequest(read) ?? [])),
  ];
  const done = rewrites.filter(({ written }) => !("left" in written)).flatMap((each) => each.candidates);
  return done.length === group.length ? rewrites : [];
}

/** The same read, by a request that expands what it gives. */
function asObjectRequest(candidate: Candidate): Candidate | undefined {
  const { rule, usage } = candidate;
  const { request } = rule;
  if (!request?.reads || !request.parameters?.[usage.expandParameter ?? ""]) return undefined;
  const reads = request.reads.map((path) => path.replace(/\*?$/, "*"));
  const paths = reads.map((path) => path.replace(/\[\]|\*/g, ""));
  if (paths.some((path) => tooDeep(path, candidate))) return undefined;
  const parameters = { ...request.parameters, [usage.expandParameter ?? ""]: paths };
  return { ...candidate, rule: { ...rule, request: { ...request, reads, parameters } } };
}
