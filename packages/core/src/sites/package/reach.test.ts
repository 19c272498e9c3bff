import fc from "fast-check";
import { expect, test } from "vitest";
import { createFlow } from "../../code/flow/engine.ts";
import { walk } from "../../code/flow/facts/tree.ts";
import { PLAIN } from "../../code/flow/values.ts";
import { openRepository } from "../../repository/repository.ts";
import { scratch, testContext } from "../../run/testing/scratch.ts";
import { plainDomain } from "./domain.ts";

const FILES = {
  "a.ts": `import { one, two } from "kit";
import { three } from "kit/extra";
import { pass, box, later } from "./b";
export const own = pass({ size: 1 });
export const got = [pass(one), box(two).item, later(three)(), later(own)().size, pass(one.two).three];`,
  "b.ts": `import { got } from "./a";
export const pass = (value) => value;
export const box = (item) => ({ item: pass(item), first: got[0] });
export const later = (value) => () => box(value).item;`,
};

/** A release with these modules and names. Its values say which release they are of. */
const domainOf =
  (release, { modules, names }) =>
  () => ({
    ...plainDomain,
    isTelling: () => false,
    sign: /kit/,
    outside: (name) => (modules.includes(name) ? { kind: "tracked", key: `${release} ${name}` } : undefined),
    member: ({ key }, name) => [names.includes(name) ? { kind: "tracked", key: `${key}.${name}` } : PLAIN],
    element: (value) => [value],
    call: (value) => [value],
    instances: () => [],
  });

async function loaded() {
  const { program } = await openRepository(testContext(scratch(FILES))).load();
  const facts = [];
  for (const file of Object.keys(FILES)) walk(program.unit(file).root, (fact) => void facts.push(fact));
  const answers = (flow) =>
    facts.map((fact) =>
      flow.evaluate(fact).map(({ kind, key, path, fact }) => [kind, key, path, fact?.start]),
    );
  return { program, answers };
}

test("a flow that takes over from another release's answers as a new one does", async () => {
  const { program, answers } = await loaded();
  const release = fc.record({
    modules: fc.subarray(["kit", "kit/extra"]),
    names: fc.subarray(["one", "two", "three"]),
  });
  fc.assert(
    fc.property(fc.array(release, { minLength: 2, maxLength: 4 }), (releases) => {
      let flow = null;
      for (const domain of releases.map((each, at) => domainOf(at, each))) {
        flow = flow?.replacedBy(domain) ?? createFlow(program, domain);
        expect(answers(flow)).toEqual(answers(createFlow(program, domain)));
      }
    }),
    { seed: 18, numRuns: 60 },
  );
});

test("it does not follow again what has nothing to do with the package", async () => {
  const { program } = await loaded();
  const [own] = program.unit("a.ts").all("call");
  const release = { modules: ["kit"], names: ["one"] };
  const first = createFlow(program, domainOf(1, release));
  const answer = first.evaluate(own);
  expect(first.replacedBy(domainOf(2, release)).evaluate(own)).toBe(answer);
});
