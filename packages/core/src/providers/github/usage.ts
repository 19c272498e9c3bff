import type { Sdk, Usage } from "../usage.ts";

const typescript: Sdk = {
  root: /^(?:npm:)?(?:octokit|@octokit\/(?:rest|core|action|request)|@actions\/github|probot)(?:@[^/]*)?(?:\/.*)?$/,
  filler: ["default", "rest"],
  clients: ["", "Octokit", "getOctokit", "GitHub", "ProbotOctokit"],
  static: true,
};

export const githubUsage: Usage = {
  sdks: { typescript },
  baseUrls: ["https://api.github.com"],
  versionHeader: "X-GitHub-Api-Version",
  keyword: "github",
};
