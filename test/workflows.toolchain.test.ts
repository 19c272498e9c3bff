import { spawnSync } from "node:child_process";
import { commitAll, scratch } from "@driftpatch/core/run/testing/scratch";
import { STARTER_WORKFLOW } from "@driftpatch/core/setup/starter-files";
import { expect, test } from "vitest";
import { actionFiles, documentedWorkflows, filesIn, read } from "./act/testing/manual.ts";

const workflows = {
  ...Object.fromEntries(filesIn(".github/workflows", /\.yml$/).map((file) => [file, read(file)])),
  ...Object.fromEntries(
    documentedWorkflows().map(({ page, text }, index) => [
      `.github/workflows/${page.replace(/\W/g, "-")}-${index}.yml`,
      text,
    ]),
  ),
  ".github/workflows/written-by-init.yml": STARTER_WORKFLOW,
};
const metadata = Object.fromEntries(actionFiles().map((file) => [file, read(file)]));

function lint(files, tool, ...args) {
  const { status, stdout, stderr, error } = spawnSync(tool, args, {
    cwd: commitAll(scratch(files)),
    encoding: "utf8",
  });
  if (error) throw new Error(`These tests need ${tool} on the PATH. .ci/tools installs it.`);
  return { status, said: stdout + stderr };
}

/** actionlint checks inputs, secrets and outputs only where the action or workflow is local. */
function actionlint(files) {
  const local = Object.entries(files).map(([file, text]) => [
    file,
    text.replace(/uses: driftpatch\/driftpatch\/?(\S*)@v1/g, "uses: ./$1"),
  ]);
  const bundles = Object.values(metadata).map((text) => [/dist\/actions\/\S+/.exec(text)[0], ""]);
  return lint({ ...metadata, ...Object.fromEntries([...local, ...bundles]) }, "actionlint", "-no-color");
}

function zizmor(files) {
  const project = { ...files, ...metadata, ".github/zizmor.yml": read(".github/zizmor.yml") };
  return lint(project, "zizmor", "--offline", "--strict-collection", "--no-progress", "--color=never", ".");
}

test.each(Object.entries({ actionlint, zizmor }))(
  "%s passes every workflow: the project's, the manual's and init's",
  (_, tool) => {
    expect(documentedWorkflows().length).toBeGreaterThan(10);
    const { status, said } = tool(workflows);
    expect(status, said).toBe(0);
  },
);

test("a wrong input and a kept credential would be noticed", () => {
  const broken = (from, to) =>
    Object.fromEntries(Object.entries(workflows).map(([file, text]) => [file, text.replace(from, to)]));
  expect(actionlint(broken("issue-label: driftpatch", "label: driftpatch")).said).toContain('"label"');
  expect(actionlint(broken("upload: true", "uplaod: true")).said).toContain('"uplaod"');
  expect(zizmor(broken("persist-credentials: false", "clean: true")).said).toContain("artipacked");
});
