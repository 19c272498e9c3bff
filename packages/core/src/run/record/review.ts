import { z } from "zod";
import { evidenceSchema } from "./outcome.ts";

export const findingSchema = z.object({
  rule: z.string(),
  severity: z.enum(["error", "warning", "info"]),
  message: z.string(),
  file: z.string().optional(),
  /** In the patched file. */
  line: z.number().int().optional(),
});

/** A failing test, a type error, or a check that failed as a whole. */
export const failureSchema = z.object({
  /** The same before and after a patch: it holds no line number. */
  id: z.string(),
  check: z.string(),
  /** The test's name, for a test. */
  test: z.string().optional(),
  file: z.string().optional(),
  line: z.number().int().optional(),
  message: z.string(),
});

export const checkStatusSchema = z.enum([
  "passed",
  "failed",
  "no-tests",
  "crashed",
  "timed-out",
  "out-of-memory",
  "too-much-output",
]);

/** One check with the patch, beside the same check without it. */
export const checkSummarySchema = z.object({
  name: z.string(),
  before: checkStatusSchema,
  after: checkStatusSchema,
  passedTests: z.number().int(),
  oldFailures: z.number().int(),
  curedFailures: z.number().int(),
  newFailures: z.number().int(),
  /** Tests that failed once and passed when run again. */
  flaky: z.array(z.string()),
  /** Why it gave no result or passed no test, in its own words. */
  note: z.string().optional(),
});

/** Each input lies between 0 and 1. */
export const delegabilitySchema = z.object({
  complexity: z.number(),
  familiarity: z.number(),
  testability: z.number(),
  risk: z.number(),
  score: z.number(),
});

export const reviewSchema = z.object({
  evidence: evidenceSchema,
  /** Why the evidence is this and no more, in one sentence. */
  evidenceReason: z.string(),
  findings: z.array(findingSchema),
  score: z.number(),
  affectedFiles: z.array(z.string()),
  affectedTests: z.array(z.string()),
  checks: z.array(checkSummarySchema).default([]),
  newFailures: z.array(failureSchema).default([]),
  /** Tests that pass with the patch and fail when its lines are reverted or broken. */
  proof: z.array(z.string()).default([]),
  /** Tests that fail without the patch's code and pass with it, the patch's own new tests included. */
  failedBefore: z.array(z.string()).default([]),
  delegability: delegabilitySchema.optional(),
});

export type Finding = z.infer<typeof findingSchema>;
export type Failure = z.infer<typeof failureSchema>;
export type CheckStatus = z.infer<typeof checkStatusSchema>;
export type CheckSummary = z.infer<typeof checkSummarySchema>;
export type Delegability = z.infer<typeof delegabilitySchema>;
export type Review = z.infer<typeof reviewSchema>;
