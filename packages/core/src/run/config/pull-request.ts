import { z } from "zod";

export const pullRequestShape = {
  pullRequest: z.strictObject({}).prefault({}).describe("How pull requests are opened."),
};
