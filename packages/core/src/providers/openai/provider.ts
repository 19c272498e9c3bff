import type { Provider } from "../provider.ts";
import { openaiReleases } from "./releases.ts";
import { openaiSource } from "./source.ts";
import { openaiUsage } from "./usage.ts";

export const openai: Provider = {
  name: "openai",
  title: "OpenAI",
  api: openaiSource,
  usage: openaiUsage,
  releases: openaiReleases,
};
