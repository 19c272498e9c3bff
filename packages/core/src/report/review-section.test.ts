import { expect, test } from "vitest";
import { reviewSchema } from "../run/record/review.ts";
import { reviewSection } from "./review-section.ts";

const base = {
  evidence: "unverified",
  evidenceReason: "No check ran.",
  findings: [],
  score: 1,
  affectedFiles: [],
  affectedTests: [],
};

test("shows each input of delegability, and cuts long lists", () => {
  const delegability = { complexity: 0.1, familiarity: 0.9, testability: 0.8, risk: 0.05, score: 0.37 };
  const affectedFiles = Array.from({ length: 40 }, (_, at) => `f${at}.ts`);
  const section = reviewSection(reviewSchema.parse({ ...base, delegability, affectedFiles }));
  expect(section).toContain(
    "Delegability: 0.37, from complexity 0.10, familiarity 0.90, testability 0.80, risk 0.05.",
  );
  expect(section).toContain("`f14.ts`, and 25 others.");
});

test("what a test prints stays text", () => {
  const newFailures = [
    { id: "t", check: "jest", test: "a `b`", message: "<img src=x> @team [x](y)\n# more" },
  ];
  expect(reviewSection(reviewSchema.parse({ ...base, newFailures }))).toContain(
    "- `` a `b` ``: &lt;img src=x&gt; @&#8203;team \\[x\\](y)\n\n<details>",
  );
});
