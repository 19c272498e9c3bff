import { GitHub as BaseOctokit, defaults } from "@actions/github/lib/utils";
import { InputError } from "@driftpatch/core/run/errors";
import { retry } from "@octokit/plugin-retry";
import { throttling } from "@octokit/plugin-throttling";

/** GitHub ends its own work on a request after 10 seconds, so a longer silence is a lost connection. */
const REQUEST_TIMEOUT_MS = 60_000;
/** Long enough for a secondary rate limit. The hourly limit is left to the next run. */
const MAX_RATE_LIMIT_WAIT_SECONDS = 120;
const RETRIES = 3;

/** For a request that would make a second copy if its reply was lost and it was sent again. */
export const SEND_ONCE = { request: { retries: 0 } };

export type GitHub = {
  octokit: InstanceType<typeof BaseOctokit>;
  repository: { owner: string; repo: string };
  signedIn: boolean;
  retries: number;
};

export type Connection = {
  /** `owner/name`. */
  repository: string;
  token?: string;
  /** Ends in `/api/v3` on Enterprise Server. */
  apiUrl?: string;
  fetch?: typeof fetch;
  retries?: number;
  /** Leave the pauses between writes that GitHub asks for, and wait out short rate limits. */
  paced?: boolean;
  deadline?: () => AbortSignal;
};

export function connect(connection: Connection): GitHub {
  const [, owner, repo] = /^([\w.-]+)\/([\w.-]+)$/.exec(connection.repository) ?? [];
  if (!owner || !repo) {
    throw new InputError(
      `${JSON.stringify(connection.repository)} does not name a repository.`,
      "Write it as `owner/name`.",
    );
  }
  const { retries = RETRIES, paced = true } = connection;
  const waits = (seconds: number, _options: unknown, _octokit: unknown, tried: number): boolean =>
    seconds <= MAX_RATE_LIMIT_WAIT_SECONDS && tried < retries;
  const octokit = new (BaseOctokit.plugin(retry, throttling))({
    auth: connection.token || undefined,
    baseUrl: (connection.apiUrl || "https://api.github.com").replace(/\/+$/, ""),
    userAgent: "driftpatch",
    request: { fetch: wholeReplies(connection) },
    retry: { retries, doNotRetry: [400, 401, 403, 404, 409, 410, 422, 429, 451] },
    throttle: { enabled: paced, onRateLimit: waits, onSecondaryRateLimit: waits },
  });
  return { octokit, repository: { owner, repo }, signedIn: Boolean(connection.token), retries };
}

/** Octokit has no timeout, and reads a body that broke off as an empty one. */
function wholeReplies(connection: Connection): typeof fetch {
  const send: typeof fetch = connection.fetch ?? defaults.request?.fetch ?? fetch;
  const { deadline = (): AbortSignal => AbortSignal.timeout(REQUEST_TIMEOUT_MS) } = connection;
  return async (url, init) => {
    const response = await send(url, { ...init, signal: deadline() });
    const body = await response.arrayBuffer();
    const { status, statusText } = response;
    return new Response(body.byteLength > 0 ? body : null, {
      status,
      statusText,
      headers: [...response.headers],
    });
  };
}
