import type { ApiSource } from "./api-source.ts";
import type { Releases } from "./releases.ts";
import type { Usage } from "./usage.ts";

export type Provider = {
  name: string;
  title: string;
  /** Where its surfaces come from, how its versions are ordered, and the rules that cannot be inferred. */
  api: ApiSource;
  /** How its clients, pins and webhooks look in code. */
  usage: Usage;
  /** Its SDK packages, and the API version of each release. */
  releases: Releases;
};
