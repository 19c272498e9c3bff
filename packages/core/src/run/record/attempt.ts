import { z } from "zod";
import { malformedSchema } from "./outcome.ts";

/** One try of the model at one result. */
export const attemptSchema = z.object({
  malformed: malformedSchema.optional(),
  note: z.string(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  costUsd: z.number(),
});

export const taskSchema = z.object({
  title: z.string(),
  description: z.string(),
  criteria: z.array(z.string()),
  hints: z.array(z.string()),
  issue: z.number().int().optional(),
});

export type Attempt = z.infer<typeof attemptSchema>;
export type Task = z.infer<typeof taskSchema>;
