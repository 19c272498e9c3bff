import type { Syntax } from "../../code/syntax.ts";
import type { Finding } from "../../run/record/review.ts";
import { added, type PatchedFile, reversed } from "../patched-file.ts";
import { childAt, isCall } from "../syntax.ts";
import { excerpt, type Finder } from "./subject.ts";

const ASSERTION =
  /^(await )?(expect(\.soft)?\s*\(|(t\.|self\.|\$this->|Assert\w*\.)?assert|require\.[A-Z]|t\.(Error|Fatal)|pytest\.raises|refute)/;
const VAGUE =
  /\.(toBeDefined|toBeTruthy|not\.toBe(Undefined|Null)|not\.toThrow)\(\)$|expect\.anything\(\)|^expect\((true|1)\)|^assert(\.ok)?\((true|1)\)|^assert (True|1)$|^assert .* (is not None|or True)$|assertIsNotNone/;
const SKIP =
  /^((it|test|describe|suite|context)(\.\w+)*\.(skip|only|todo|fails|failing)\b|[xf](it|describe)\(|xtest\(|(t|this|ctx)\.(skip|todo|Skip\w*)\(|pytest\.(skip|xfail)\(|self\.skipTest\(|\$this->markTest|@(pytest\.mark\.(skip|xfail)|unittest\.(skip|expectedFailure)|Disabled|Ignore)\b|(skip|todo|only)\s*:\s*(true|["']))/;

export const weakenedTests: Finder = ({ files, isRepair, migrations, candidate }) => {
  const tests = files.filter(({ isTest }) => isTest);
  if (isRepair) {
    const message = "A repair makes the tests pass as they are: it may not edit them.";
    return tests.map(({ file }) => ({ rule: "test-edited", severity: "error", message, file }));
  }
  const skips = tests.flatMap((file) =>
    added(file, skipOf).map((node): Finding => {
      const message = `${excerpt(node.text.split("\n")[0] ?? "")} keeps tests from running.`;
      return { rule: "skipped-test", severity: "error", message, file: file.file, line: node.line };
    }),
  );
  // Counted over the whole patch, so that a test may move to another file.
  const gained = tests.flatMap((file) => added(file, assertionOf));
  const gainedTexts = new Set(gained.map(assertionOf));
  const gone = tests.flatMap((file) => added(reversed(file), assertionOf).map((node) => ({ file, node })));
  const lost = gone.filter(({ node }) => !gainedTexts.has(assertionOf(node)));
  const lostTexts = new Set(gone.map(({ node }) => assertionOf(node)));
  const fresh = gained.filter((node) => !lostTexts.has(assertionOf(node)));
  const isStrict = ({ text }: Syntax): boolean => !VAGUE.test(text);
  const weaker =
    fresh.length < lost.length ||
    fresh.filter(isStrict).length < lost.filter(({ node }) => isStrict(node)).length;
  const [first] = lost;
  if (!first) return skips;
  const isGuess = migrations.length > 0 && candidate.author !== "rule";
  return [...skips, lostAssertion(first.file, first.node, weaker, isGuess)];
};

function lostAssertion({ file }: PatchedFile, node: Syntax, weaker: boolean, isGuess: boolean): Finding {
  if (weaker) {
    const message = `${excerpt(node.text)} is gone, and no assertion as strict takes its place.`;
    return { rule: "weakened-test", severity: "error", message, file };
  }
  const message = `${excerpt(node.text)} now asserts something else.`;
  // A migration keeps behaviour, so what was asserted must still hold.
  return { rule: "changed-assertion", severity: isGuess ? "error" : "warning", message, file };
}

/** A whole assertion, however it is laid out: `expect(a).toBe(b)`, and not the `expect(a)` inside it. */
function assertionOf(node: Syntax): string | undefined {
  const isWhole =
    node.type === "assert_statement" ||
    (isCall(node) && node.field !== "object" && node.field !== "receiver");
  return isWhole && ASSERTION.test(node.text)
    ? node.text.replace(/\s+|,(?=\s*[)\]}])/g, "").replaceAll("'", '"')
    : undefined;
}

function skipOf(node: Syntax): string | undefined {
  if (
    node.type === "pair" &&
    !/^(it|test|describe|suite)$/.test(childAt(node.parent?.parent?.parent, "function")?.text ?? "")
  )
    return undefined;
  return isCall(node) || /^(decorator|pair|(marker_)?annotation)$/.test(node.type)
    ? SKIP.exec(node.text)?.[0]
    : undefined;
}
