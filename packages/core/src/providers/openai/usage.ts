import type { Sdk, Usage } from "../usage.ts";
import { go, java, php, python, ruby } from "./sdks.ts";

const typescript: Sdk = {
  root: /^(?:npm:|jsr:@openai\/|https:\/\/[\w.-]+\/(?:x\/)?)?openai(?:@[^/]*)?(?:[/?].*)?$/,
  filler: ["default", "OpenAI"],
  clients: ["", "AzureOpenAI", "OpenAIApi"],
};

export const openaiUsage: Usage = {
  sdks: { typescript, python, ruby, php, go, java },
  baseUrls: ["https://api.openai.com/v1"],
  keyword: "openai",
};
