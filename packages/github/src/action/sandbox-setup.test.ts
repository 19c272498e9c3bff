import { expect, test } from "vitest";
import { setUpSandbox } from "./sandbox-setup.ts";

const HOSTED = { RUNNER_ENVIRONMENT: "github-hosted", RUNNER_OS: "Linux" };

/** A made-up machine. Returns the problem that remains, and what was run as root. */
async function setUpOn({
  env = HOSTED,
  installed = false,
  restricted = true,
  staleLists = false,
  sudo = true,
}) {
  const asRoot = [];
  const problem = await setUpSandbox({
    env,
    problem: async () => (installed ? (restricted ? "restricted" : undefined) : "missing"),
    async run([command, , tool, verb]) {
      if (command === "bwrap") return installed;
      if (!sudo) return false;
      asRoot.push(tool === "sysctl" ? tool : verb);
      if (tool === "sysctl") restricted = false;
      if (verb === "update") staleLists = false;
      if (verb === "install") installed = !staleLists;
      return verb !== "update" && installed;
    },
  });
  return [problem, ...asRoot];
}

test.each([
  ["ubuntu-24.04", {}, [undefined, "install", "sysctl"]],
  ["ubuntu-22.04", { restricted: false }, [undefined, "install"]],
  ["an image with stale lists", { staleLists: true }, [undefined, "install", "update", "install", "sysctl"]],
  ["a job's second action", { installed: true, restricted: false }, [undefined]],
  ["a container with no sudo", { sudo: false }, ["missing"]],
  ["a self-hosted runner", { env: { ...HOSTED, RUNNER_ENVIRONMENT: "self-hosted" } }, ["missing"]],
  ["macOS", { env: { ...HOSTED, RUNNER_OS: "macOS" } }, ["missing"]],
])("on %s, no more is changed than is needed", async (_, machine, expected) => {
  expect(await setUpOn(machine)).toEqual(expected);
});
