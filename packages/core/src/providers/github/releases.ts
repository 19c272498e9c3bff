import { unversionedReleases } from "../releases.ts";

export const githubReleases = unversionedReleases({ npm: "@octokit/rest", pypi: "githubkit" });
