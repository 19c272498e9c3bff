import { expect, test } from "vitest";
import { project } from "../testing/project.ts";
import { addThread, setLabel } from "../testing/repository.ts";
import { approvedText } from "./labelled-issue.ts";

const renamed = { __typename: "RenamedTitleEvent" };
const label = (login, at?) => (issue) => setLabel(issue, "Driftpatch", login, at);
const edit = (lastEditedAt) => (issue) => Object.assign(issue, { lastEditedAt });
const event = (happened) => (issue) => issue.events.push(happened);

test("takes an issue's text only as someone with write access labelled it", async () => {
  const app = await project();
  Object.assign(app.repository.collaborators, { lead: "maintain", helper: "triage", triage: "write" });
  const cases: [string, ((issue) => unknown)[], RegExp?][] = [
    ["an admin", [label("maintainer")]],
    ["a maintainer, after edits", [edit("2026-01-01T11:59:59Z"), event(renamed), label("lead")]],
    [
      "labelled again after an edit",
      [label("lead"), edit("2026-01-01T13:00:00Z"), label("lead", "2026-01-01T14:00:00Z")],
    ],
    ["triage access", [label("helper")], /`helper` set the label.*no write access/],
    ["a stranger, through an issue template", [label("stranger")], /no write access/],
    ["an app that shares a collaborator's name", [label("triage[bot]")], /no write access/],
    ["a stranger, after a maintainer", [label("maintainer"), label("stranger")], /no write access/],
    ["edited after", [label("maintainer"), edit("2026-01-01T12:00:05Z")], /edited after/],
    ["edited in the same second", [label("maintainer"), edit("2026-01-01T12:00:00Z")], /edited after/],
    ["renamed after", [label("maintainer"), event(renamed)], /edited after/],
    ["another label", [(issue) => setLabel(issue, "bug", "maintainer")], /does not have the label/],
    [
      "removed again",
      [label("maintainer"), event({ __typename: "UnlabeledEvent", label: { name: "driftpatch" } })],
      /does not have the label/,
    ],
  ];
  for (const [title, history, refusal] of cases) {
    const issue = addThread(app.repository, { title, body: "Add coupons.", author: "stranger" });
    for (const step of history) step(issue);
    const text = approvedText(app.github(), issue.number, "driftpatch");
    if (refusal) await expect(text, title).rejects.toThrow(refusal);
    else expect(await text).toEqual({ title, body: "Add coupons." });
  }
  app.repository.denied = ["issues: read"];
  await expect(approvedText(app.github(), 1, "driftpatch")).rejects.toThrow("Give the token `issues: read`");
});
