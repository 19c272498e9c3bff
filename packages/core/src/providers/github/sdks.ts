import type { Sdk } from "../usage.ts";

/** githubkit names its methods for the API's operations, as Octokit does. */
export const python: Sdk = {
  root: /^githubkit(?!\w)/,
  filler: ["rest"],
  clients: ["GitHub"],
  methodNames: (path) => [path.join(".").replace(/\basync_/, "")],
};
