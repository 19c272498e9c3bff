import { z } from "zod";

const oneOrMore = z.union([z.string().min(1), z.array(z.string().min(1)).min(1)]);

/** The keys that describe a provider which is not built in, or point a built-in one elsewhere. */
export const apiSourceShape = {
  spec: z
    .string()
    .min(1)
    .optional()
    .describe("Where the current OpenAPI document is: a file, a URL, `REF:path` or `npm:name@release/path`."),
  baseline: oneOrMore
    .optional()
    .describe(
      "The spec that the code was written for, or several, oldest first. Default: the surface that `driftpatch accept` saved.",
    ),
  tokenEnv: z
    .string()
    .regex(
      /^(?!ANTHROPIC_|INPUT_|ACTIONS_)[A-Z_][A-Z0-9_]*$/,
      "must be the upper-case name of a variable, and not one of the run's own secrets",
    )
    .optional()
    .describe(
      "The environment variable with a bearer token for the spec's URL. Default: `DRIFTPATCH_SPEC_TOKEN`.",
    ),
  allowReferences: z
    .array(z.string().min(1))
    .optional()
    .describe("Folders and URL prefixes, outside the spec's own folder or host, that its `$ref`s may reach."),
  baseUrl: oneOrMore.optional().describe("The URL prefix of the API's plain HTTP calls."),
  sdk: z.string().optional().describe("The name of the API's client package."),
  pin: z.string().optional().describe("The client option or HTTP header that pins the API version."),
};
