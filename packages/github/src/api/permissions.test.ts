import { exec } from "@driftpatch/core/run/exec";
import { git } from "@driftpatch/core/run/testing/scratch";
import { expect, test } from "vitest";
import { TOKEN } from "../testing/loopback.ts";
import { project } from "../testing/project.ts";
import { tokenDiagnoses } from "./permissions.ts";

test("says what the token and the settings allow, and never the token", async () => {
  const app = await project();
  async function diagnosed(given = {}) {
    const env = { PATH: process.env.PATH, GITHUB_API_URL: app.loopback.url, GH_TOKEN: TOKEN, ...given };
    const text = (await tokenDiagnoses({ repo: app.repo, env, exec }))
      .map(({ status, detail }) => `${status}: ${detail}`)
      .join("\n");
    expect(text).not.toContain(TOKEN);
    return text;
  }
  expect(await diagnosed({ GH_TOKEN: "" })).toMatch(/^warning: Neither/);
  expect(await diagnosed()).toMatch(/^warning: .*no `origin`/);
  git(app.repo, "remote", "add", "origin", "git@git.acme.example:acme/billing.git");
  expect(await diagnosed({ GITHUB_API_URL: "" })).toMatch(/^warning: .*set GITHUB_API_URL/);
  expect(app.loopback.calls).toEqual([]);

  expect(await diagnosed()).toMatch(/^ok: `GH_TOKEN` reads Acme\/Billing.*\nok: Actions may/);
  expect(await diagnosed({ GH_TOKEN: `${TOKEN}-old` })).toMatch(/^failed: .*expired/);
  app.repository.actionsMayOpenPulls = false;
  expect(await diagnosed()).toMatch(/\nwarning: They are not allowed/);
  app.repository.denied = ["administration: read"];
  expect(await diagnosed()).toMatch(/\nwarning: Only an admin/);

  const body = { full_name: "Acme/Billing", private: true, permissions: { push: true } };
  app.loopback.intercept = ({ id }) =>
    id === "repos/get" && { status: 200, headers: { "x-oauth-scopes": "gist, public_repo" }, body };
  expect(await diagnosed()).toMatch(/^warning: .*lacks the `repo` scope/);
});
