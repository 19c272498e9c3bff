import { expect, test } from "vitest";
import { markerText, readMarker, withoutMarker } from "./marker.ts";

/** As version 1 wrote it. Open pull requests hold this text, so every later release must read it. */
const STORED =
  '<!-- driftpatch {"v":1,"group":"stripe","results":["a"],"target":"v3","upgrade":false,"evidence":"unverified","changes":"c","source":"s","plan":"p","text":"t","stance":"draft","labels":[],"reviewers":[],"autoMerge":false,"noDrafts":false,"retired":false} -->';
const marker = readMarker(STORED);

test("reads and writes version 1", () => {
  expect(marker).toMatchObject({ group: "stripe", changes: "c" });
  expect(markerText(marker)).toBe(`\n\n${STORED}`);
});

test("no text in it can end the comment", () => {
  const hostile = { ...marker, results: ["--> @team <!-- driftpatch {}\n"] };
  expect(markerText(hostile).slice(6, -3)).not.toMatch(/--|[<>@\n]/);
  expect(readMarker(markerText(hostile))).toEqual(hostile);
});

test("the last one counts, wherever a person's edit left it", () => {
  const quoted = STORED.replace('"c"', '"forged"');
  const body = `${quoted}\r\nText\r\n\r\n${STORED}\r\nA note.`;
  expect(readMarker(body)).toEqual(marker);
  expect(withoutMarker(body)).toBe(`${quoted}\r\nText\r\nA note.`);
});

test.each(["", "<!-- driftpatch {broken} -->", '<!-- driftpatch {"v":1} -->'])("%j holds none", (body) => {
  expect(readMarker(body)).toBeUndefined();
});
