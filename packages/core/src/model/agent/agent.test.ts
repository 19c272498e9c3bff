import { expect, test } from "vitest";
import { shopFiles } from "../testing/coupon-task.ts";
import { calling } from "../testing/replies.ts";
import { promptOf } from "../testing/scripted-model.ts";
import { lenientReviewer, trial, verdict } from "../testing/trial.ts";

const edit = calling("edit", {
  path: "src/totals.js",
  quote: "+ cart.shippingCents",
  replacement: "+ shippingOf(cart)",
});
const finish = calling("finish", { summary: "Done." });
const agent = (script, setting = {}, model = {}) =>
  trial(script, { ...setting, config: { ...setting.config, model: { strategy: "agent", ...model } } });

async function answersTo(calls, setting) {
  const { requests } = await agent([...calls, calling("give_up", { question: "Why?" })], setting);
  return requests.slice(1).map((request) => promptOf(request, "last"));
}

test("the reading tools see the repository with the agent's own edits", async () => {
  const answers = await answersTo([
    calling("view", { path: "src/totals.js", from: 5 }),
    calling("view", { path: ".", from: 1 }),
    calling("search", { text: "SHIPPINGCENTS", scope: "src" }),
    calling("search", { text: "shippingCents", scope: "*.test.js" }),
    calling("definitions", { name: "formatCents" }),
    calling("create", {
      path: "src/shipping.js",
      content: "export function shippingOf(cart) {\n  return 1;\n}\n",
    }),
    edit,
    calling("definitions", { name: "shippingOf" }),
    calling("references", { name: "shippingOf" }),
    calling("undo"),
    calling("references", { name: "shippingOf" }),
  ]);
  expect(answers).toEqual([
    "src/totals.js, lines 5-7 of 7\n5\texport function total(cart) {\n6\t  return subtotal(cart) + cart.shippingCents;\n7\t}",
    "package.json\nsrc/\ntest/",
    "src/totals.js:6 (in total): return subtotal(cart) + cart.shippingCents;",
    expect.stringMatching(/^test\/receipt.test.js:6[^\n]*$/),
    "src/money.js:1: export function formatCents(cents) {",
    expect.stringContaining("+++ b/src/shipping.js"),
    expect.stringContaining("+  return subtotal(cart) + shippingOf(cart);"),
    "src/shipping.js:1: export function shippingOf(cart) {",
    "src/totals.js:6: return subtotal(cart) + shippingOf(cart);",
    expect.not.stringContaining("totals.js"),
    "No reference.",
  ]);
});

test("a call that cannot be served is answered with the cause, and the loop goes on", async () => {
  const answers = await answersTo(
    [
      calling("view", { path: "../neighbour.txt", from: 1 }),
      calling("view", { path: ".env", from: 1 }),
      calling("search", { text: "PIN=", scope: "" }),
      calling("edit", { path: "test/receipt.test.js", quote: "1300)", replacement: "1)" }),
      calling("view", { path: 5 }),
      calling("constructor"),
      calling("undo"),
      {
        tools: [
          { name: "edit", input: { path: "src/totals.js", quote: "nothing", replacement: "" } },
          ...finish.tools,
        ],
      },
    ],
    { files: { ...shopFiles, ".env": "PIN=4711\n" } },
  );
  const causes = [
    /not a path from/,
    /may hold secrets/,
    /^No match/,
    /^path-not-allowed/,
    /^path: /,
    /no tool/,
    /no edit to undo/,
    /not handed in/,
  ];
  expect(answers).toEqual(causes.map((cause) => expect.stringMatching(cause)));
});

test("checks come back as data, and a rejected finish is told why and goes on", async () => {
  const verdicts = [verdict("rejected", {}, ["`shippingOf` is not defined."]), verdict("accepted")];
  const mend = calling("edit", { path: "src/totals.js", quote: "shippingOf(cart)", replacement: "300" });
  const { requests, result, patched } = await agent([edit, calling("run_checks"), finish, mend, finish], {
    reviewer: { review: async () => verdicts.shift() },
  });
  expect(JSON.parse(promptOf(requests[2], "last"))).toMatchObject({
    status: "failed",
    failures: [{ test: "the total" }],
  });
  expect(promptOf(requests[3], "last")).toContain("`shippingOf` is not defined.");
  expect(result.attempts).toMatchObject([
    { ended: "rejected", turns: 3 },
    { ended: "accepted", turns: 2 },
  ]);
  expect(patched["src/totals.js"]).toContain("+ 300;");
});

test("its own commands are offered only where the sandbox is required", async () => {
  const toolsWith = async (config) =>
    (await agent([edit, finish], { config })).requests[0].body.tools.map(({ name }) => name);
  expect(await toolsWith({})).toContain("run_command");
  expect(await toolsWith({ sandbox: { required: false } })).not.toContain("run_command");
});

test("finishing with no edit is malformed", async () => {
  const { result } = await agent([finish, { text: "All done." }], {}, { repairAttempts: 2 });
  expect(result.outcome).toMatchObject({ outcome: "malformed", malformed: "no-edit" });
});

test("the thirtieth turn is the last", async () => {
  const { result, requests } = await agent(Array(40).fill(calling("view", { path: "src", from: 1 })));
  expect(result.outcome).toMatchObject({ outcome: "over-budget", cap: "turns" });
  expect(requests).toHaveLength(30);
});

test("a command that outlasts the time cap ends the run as over-budget", async () => {
  const runCommand = (command, edits) =>
    command === "sleep 600" ? new Promise(() => undefined) : lenientReviewer().runCommand(command, edits);
  const { result } = await agent(
    [calling("run_command", { command: "sleep 600" })],
    { reviewer: { runCommand } },
    { maxSeconds: 1 },
  );
  expect(result.outcome).toMatchObject({ outcome: "over-budget", cap: "time" });
});
