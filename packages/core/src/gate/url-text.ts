import type { FactOf } from "../code/flow/facts.ts";
import { spelledPath } from "../code/flow/tree.ts";
import type { Flow, Value } from "../code/flow/values.ts";

/** Written-out `text` with the literal that holds it, or else a hole with the `name` of what fills it. */
export type Piece = { text?: string; fact?: FactOf<"string">; name?: string };

/** Each part of a template multiplies its spellings. */
const MAX_SPELLINGS = 24;

/** The texts that these values may be, through constants and templates. */
export function spellings(flow: Flow, values: Value[]): Piece[][] {
  return values.flatMap((value): Piece[][] => {
    if (value.kind === "outside" && value.made && value.path.at(-1) === "URL") {
      const { fact, frame } = value.made;
      const [path = [], base = []] = fact.args.map((arg) => spellings(flow, flow.evaluate(arg, frame)));
      return joined(joined(base, [[{ text: "/" }]]), path);
    }
    if (value.kind === "outside" || value.kind === "unknown") return [[{ name: value.path.join(".") }]];
    if (value.kind !== "literal") return [[{}]];
    const { fact, frame } = value;
    if (fact.kind === "string") return [[{ text: fact.value, fact }]];
    if (fact.kind === "environment") return [[{ name: fact.name }]];
    if (fact.kind !== "template") return [];
    return flow.guard(fact, () =>
      fact.parts.reduce<Piece[][]>(
        (texts, part) => {
          const spelled = spelledPath(part).join(".");
          const options = spellings(flow, flow.evaluate(part, frame));
          const hole = options.find(([first, second]) => first?.text === undefined && !second);
          const written = options.filter(([first, second]) => first?.text !== undefined || second);
          const holes =
            hole || written.length === 0 ? [[{ name: `${spelled} ${hole?.[0]?.name ?? ""}` }]] : [];
          return joined(texts, [...written, ...holes]);
        },
        [[]],
      ),
    );
  });
}

function joined(starts: Piece[][], ends: Piece[][]): Piece[][] {
  return starts.flatMap((start) => ends.map((end) => [...start, ...end])).slice(0, MAX_SPELLINGS);
}
