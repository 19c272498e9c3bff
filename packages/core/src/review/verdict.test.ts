import { expect, test } from "vitest";
import { sentencesOf } from "./verdict.ts";

test("a file with many failures does not push another's out of the list", () => {
  const failure = (file, line) => ({ id: `${file}${line}`, check: "tsc", file, line, message: "No." });
  const many = Array.from({ length: 12 }, (_, at) => failure("a.ts", at + 1));
  const sentences = sentencesOf([...many, failure("b.ts", 7)]);
  expect(sentences.slice(0, 2)).toEqual(["`a.ts:1` fails `tsc`: `No.`.", "`b.ts:7` fails `tsc`: `No.`."]);
  expect(sentences.at(-1)).toBe("There are 3 more new failures.");
});
