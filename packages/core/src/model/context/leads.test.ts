import { expect, test } from "vitest";
import { editing } from "../testing/replies.ts";
import { promptOf } from "../testing/scripted-model.ts";
import { trial } from "../testing/trial.ts";

test("a file that ranks too low to be shown is a lead, by its most telling line", async () => {
  const senders = [..."abcdef"].map((name) => [
    `src/${name}/email-attachments.js`,
    "export function sendEmailAttachments(email) {\n  return email.attachments;\n}\n",
  ]);
  const schema = "const title = text();\nexport const shape = {\n  attachments: list().max(10),\n};\n";
  const task = {
    title: "Sending an email should allow over 10 attachments",
    description: "",
    criteria: [],
    hints: [],
  };
  const { requests } = await trial([editing({ question: "How many?", files: [] })], {
    files: { ...Object.fromEntries(senders), "src/shape.js": schema },
    job: { kind: "task", task },
  });
  expect(promptOf(requests[0])).not.toContain('<file path="src/shape.js"');
  expect(promptOf(requests[0])).toMatch(/<leads>[^<]*src\/shape\.js:3: attachments: list\(\)\.max\(10\),/);
});
