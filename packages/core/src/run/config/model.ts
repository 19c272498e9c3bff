import { z } from "zod";

export const modelShape = {
  model: z.strictObject({}).prefault({}).describe("The model that takes what rules cannot do."),
};
