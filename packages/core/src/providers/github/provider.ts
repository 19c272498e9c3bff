import type { Provider } from "../provider.ts";
import { githubReleases } from "./releases.ts";
import { githubSource } from "./source.ts";
import { githubUsage } from "./usage.ts";

export const github: Provider = {
  name: "github",
  title: "GitHub",
  api: githubSource,
  usage: githubUsage,
  releases: githubReleases,
};
