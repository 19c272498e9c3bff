import { join } from "node:path";
import { STARTER_WORKFLOW } from "@driftpatch/core/setup/starter-files";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { actionFiles, documentedWorkflow, filesIn, ROOT, read } from "./act/testing/manual.ts";

// `npx vitest run action-reference --update` rewrites the pages from the action and workflow files.

function tableOf(kind, entries = {}) {
  const withDefaults = Object.values(entries).some((entry) => "default" in entry);
  const row = (name, fallback, meaning) =>
    `| ${[name, ...(withDefaults ? [fallback] : []), meaning].join(" | ")} |`;
  const rows = Object.entries(entries).map(([name, entry]) =>
    row(`\`${name}\``, "default" in entry ? `\`${entry.default}\`` : "", entry.description.trim()),
  );
  return rows.length > 0
    ? [[row(kind, "Default", "Meaning"), row("---", "---", "---"), ...rows].join("\n")]
    : [];
}

const actions = actionFiles().map((file) => {
  const metadata = parse(read(file));
  const name = /([\w-]+)\.js$/.exec(metadata.runs.main)[1];
  return { file, name, metadata };
});

test.each(actions)("the page of $name is current", async ({ file, name, metadata }) => {
  const manual = name.endsWith("-repositories") ? "Many repositories" : "Workflows";
  const blocks = [
    `<!-- Generated from ${file}: npx vitest run action-reference --update -->`,
    `# ${name}`,
    metadata.description.trim(),
    `\`\`\`yaml\n- uses: ${`driftpatch/driftpatch/${file}`.replace("/action.yml", "")}@v1\n\`\`\``,
    `[${manual}](../../docs/${manual.toLowerCase().replace(" ", "-")}.md) shows it in use. [Failures and cures](../../docs/failures.md) explains its errors.`,
    ...tableOf("Input", metadata.inputs),
    ...tableOf("Output", metadata.outputs),
  ];
  await expect(`${blocks.join("\n\n")}\n`).toMatchFileSnapshot(join(ROOT, "actions", name, "README.md"));
});

test.each(["docs/workflows.md", "docs/many-repositories.md"])(
  "the tables of %s are current",
  async (page) => {
    const current = read(page).replace(
      /(<!-- generated: (\S+) -->\n).*?(?=<!-- end -->)/gs,
      (_, start, file) => {
        const { inputs, secrets, outputs } = parse(read(file)).on.workflow_call;
        const tables = [
          ...tableOf("Input", inputs),
          ...tableOf("Secret", secrets),
          ...tableOf("Output", outputs),
        ];
        return `${start}\n${tables.join("\n\n")}\n\n`;
      },
    );
    expect(current).toContain("| Secret |");
    await expect(current).toMatchFileSnapshot(join(ROOT, page));
  },
);

test("the README, the manual and init give the same workflow", () => {
  expect(documentedWorkflow("README.md", "Start")).toBe(STARTER_WORKFLOW);
  expect(documentedWorkflow("docs/workflows.md", "The workflow to paste")).toBe(STARTER_WORKFLOW);
});

test("the code reads each declared input and sets each declared output", () => {
  const shared = filesIn("packages/github/src", /^(action|repositories)\/[\w-]+\.ts$/).map(read);
  const unused = actions.flatMap(({ name, metadata: { inputs, outputs } }) => {
    const code = [read(`actions/${name}/src/main.ts`), ...shared].join();
    return [
      ...Object.keys(inputs).filter((key) => !code.includes(`"${key}"`)),
      ...Object.keys(outputs ?? {}).filter((key) => !new RegExp(`setOutput\\(\\s*"${key}"`).test(code)),
    ].map((key) => `${name}: ${key}`);
  });
  expect(unused).toEqual([]);
});
