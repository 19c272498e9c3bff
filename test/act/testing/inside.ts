// Runs inside the network namespace: starts the loopback servers, runs act, and writes back what happened.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { openSync, readFileSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { startScriptedModel } from "@driftpatch/core/model/testing/scripted-model";
import { startLoopback } from "@driftpatch/github/testing/loopback";
import { startRegistry } from "./registry.ts";

if (
  Object.values(networkInterfaces())
    .flat()
    .some((address) => !address.internal)
) {
  throw new Error(
    "act opens a socket towards a public address when it starts, so it runs only with no network.",
  );
}

const file = process.argv[2];
const { args, repositories, enterprise, script, store, log } = JSON.parse(readFileSync(file, "utf8"));
const github = await startLoopback(repositories, { enterprise });
const registry = await startRegistry(store);
const model = await startScriptedModel(script);
const env = {
  GITHUB_API_URL: github.url,
  // The toolkit takes any host but github.com and *.localhost for Enterprise Server.
  GITHUB_SERVER_URL: enterprise ? new URL(github.url).origin : "http://github.localhost",
  ANTHROPIC_BASE_URL: model.env.ANTHROPIC_BASE_URL,
  npm_config_registry: registry.url,
};
const given = Object.entries(env).flatMap(([name, value]) => ["--env", `${name}=${value}`]);
const output = openSync(log, "w");
const act = spawn(
  "act",
  [...args, ...given, "--secret", `ANTHROPIC_API_KEY=${model.env.ANTHROPIC_API_KEY}`],
  { stdio: ["ignore", output, output] },
);
const [exitCode] = await once(act, "exit");
await Promise.all([github.close(), registry.close(), model.close()]);
const { calls, violations } = github;
const prompts = model.requests.map((request) => JSON.stringify(request.body));
writeFileSync(
  file,
  JSON.stringify({
    exitCode,
    repositories,
    calls,
    violations,
    prompts,
    downloads: registry.requests,
    misses: registry.misses,
  }),
);
