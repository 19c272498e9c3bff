import { z } from "zod";
import { evidenceSchema } from "./outcome.ts";

export const findingSchema = z.object({
  rule: z.string(),
  severity: z.enum(["error", "warning", "info"]),
  message: z.string(),
  file: z.string().optional(),
  line: z.number().int().optional(),
});

export const reviewSchema = z.object({
  evidence: evidenceSchema,
  /** Why the evidence is this and no more, in one sentence. */
  evidenceReason: z.string(),
  findings: z.array(findingSchema),
  score: z.number(),
  affectedFiles: z.array(z.string()),
  affectedTests: z.array(z.string()),
});

export type Finding = z.infer<typeof findingSchema>;
export type Review = z.infer<typeof reviewSchema>;
