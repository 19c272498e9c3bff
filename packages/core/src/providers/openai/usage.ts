import type { Sdk, Usage } from "../usage.ts";

const typescript: Sdk = {
  root: /^(?:npm:|jsr:@openai\/|https:\/\/[\w.-]+\/(?:x\/)?)?openai(?:@[^/]*)?(?:[/?].*)?$/,
  filler: ["default", "OpenAI"],
  clients: ["", "AzureOpenAI", "OpenAIApi"],
};

export const openaiUsage: Usage = {
  sdks: { typescript },
  baseUrls: ["https://api.openai.com/v1"],
  keyword: "openai",
};
