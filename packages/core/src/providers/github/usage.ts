import type { Sdk, Usage } from "../usage.ts";
import { python } from "./sdks.ts";

const typescript: Sdk = {
  root: /^(?:npm:)?(?:octokit|@octokit\/(?:rest|core|action|request)|@actions\/github|probot)(?:@[^/]*)?(?:\/.*)?$/,
  filler: ["default", "rest"],
  clients: ["", "Octokit", "getOctokit", "GitHub", "ProbotOctokit"],
  envelope: true,
  static: true,
};

export const githubUsage: Usage = {
  sdks: { typescript, python },
  baseUrls: ["https://api.github.com"],
  versionHeader: "X-GitHub-Api-Version",
  keyword: "github",
};
