import { z } from "zod";

export const reviewShape = {
  autonomy: z
    .number()
    .int()
    .min(0)
    .max(4)
    .default(2)
    .describe(
      "0 reports, 1 suggests the patch, 2 opens a draft, 3 opens it ready for review, 4 may auto-merge.",
    ),
};
