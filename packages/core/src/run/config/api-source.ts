import { z } from "zod";

/** The keys that describe a provider which is not built in, or point a built-in one elsewhere. */
export const apiSourceShape = {
  spec: z
    .string()
    .optional()
    .describe("Where the current OpenAPI document is: a file, a URL, a git ref or an npm package."),
  baseUrl: z
    .union([z.string(), z.array(z.string())])
    .optional()
    .describe("The URL prefix of the API's plain HTTP calls."),
  sdk: z.string().optional().describe("The name of the API's client package."),
  pin: z.string().optional().describe("The client option or HTTP header that pins the API version."),
};
