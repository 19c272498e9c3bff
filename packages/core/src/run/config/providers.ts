import { z } from "zod";
import { apiSourceShape } from "./api-source.ts";
import { versionSchema } from "./version.ts";

export const providerConfigSchema = z.strictObject({
  ...apiSourceShape,
  to: versionSchema
    .optional()
    .describe(
      "The target: an API version, `next`, `latest`, or `sdk` for the one that the locked SDK describes.",
    ),
  upgrade: z.boolean().optional().describe("Move the SDK, the pins and the code to the target together."),
  apiVersion: versionSchema
    .optional()
    .describe(
      "The version of clients whose code does not say: an environment variable, `null`, the account default.",
    ),
  webhookVersion: versionSchema.optional().describe("The API version that the webhook endpoint is set to."),
  item: z
    .union([z.literal("first"), z.strictObject({ price: z.string().describe("The price id.") })])
    .optional()
    .describe(
      "Which item stands for a subscription that has several: `first`, or the one with this price id.",
    ),
});

export const ignoreSchema = z
  .strictObject({
    change: z.string().optional().describe("A change's subject or id; `*` matches any text."),
    path: z.string().optional().describe("A glob of files."),
    reason: z.string().min(1).describe("Shown in the summary."),
  })
  .refine((rule) => rule.change !== undefined || rule.path !== undefined, "needs a `change` or a `path`");

export type ProviderConfig = z.infer<typeof providerConfigSchema>;
