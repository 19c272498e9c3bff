import type { Fact, TypeFact } from "../code/flow/facts/facts.ts";
import { referenceName } from "../code/flow/facts/tree.ts";

/** A language's own type names, each matched against the last part of a dotted name. */
export type TypeWords = {
  /** Their last argument is the element. */
  lists: RegExp;
  /** Any of their arguments: `Optional`, `Union`, `Awaitable`. */
  wrappers: RegExp;
  /** Their first argument is the type, and the others are notes on it. */
  marked?: RegExp;
  tuples?: RegExp;
  scalars: RegExp;
  /** They say nothing of where a value came from. */
  vague: RegExp;
};

const ANY: TypeFact = { kind: "any" };
const TOKEN = /[\w$.\\:-]+|\[\]|[[\]<>(){},|&]/g;
const CLOSERS = new Map([
  ["[", "]"],
  ["<", ">"],
  ["(", ")"],
  ["{", "}"],
]);

function isPlain(type: TypeFact): boolean {
  return type.kind === "union" ? type.of.every(isPlain) : type.kind === "scalar" || type.kind === "any";
}

/** In `Annotated[dict, Depends(load)]`, the note says more than the type. */
function markedType([type = ANY, note]: TypeFact[]): TypeFact {
  const isMade = type.kind === "any" && note?.kind === "named" && referenceName(note.name) === "Depends";
  const [maker] = (isMade && note.args) || [];
  return maker?.kind === "named" ? { kind: "of-value", value: maker.name, called: true } : type;
}

/** Types are read from their text, because half of them stand in strings and comments. */
export function writtenType(text: string, words: TypeWords, nameOf: (dotted: string) => Fact): TypeFact {
  const tokens = text.replace(/\?\s*(extends|super)\b/g, "").match(TOKEN) ?? [];
  let at = 0;

  const group = (): TypeFact[] => {
    const closer = CLOSERS.get(tokens[at++] ?? "");
    const types: TypeFact[] = [];
    while (at < tokens.length && tokens[at] !== closer) {
      if (tokens[at] === ",") at += 1;
      else types.push(union());
    }
    at += 1;
    return types;
  };

  const applied = (name: string, args: TypeFact[]): TypeFact => {
    const last = name.split(/[.\\:]/).at(-1) ?? "";
    if (words.wrappers.test(last) && args.length > 0) return { kind: "union", of: args };
    if (words.marked?.test(last)) return markedType(args);
    if (words.tuples?.test(last) && args.length > 0) return { kind: "tuple", of: args };
    if (words.lists.test(last)) {
      const of = args.at(-1) ?? ANY;
      // `dict[str, str]` is often written for any JSON object.
      return of.kind === "any" || (args.length > 1 && isPlain(of)) ? ANY : { kind: "list", of };
    }
    if (words.scalars.test(last)) return { kind: "scalar" };
    if (last === "" || words.vague.test(last) || words.wrappers.test(last)) return ANY;
    return { kind: "named", name: nameOf(name), args };
  };

  const single = (): TypeFact => {
    const token = tokens[at] ?? "";
    let type: TypeFact = ANY;
    if (CLOSERS.has(token)) type = { kind: "union", of: group() };
    else if (at++ < tokens.length && /^[\w\\:]/.test(token)) {
      const opener = tokens[at] ?? "";
      const args = CLOSERS.has(opener) ? group() : [];
      type = applied(token, opener === "{" ? [] : args);
    }
    for (; tokens[at] === "[]"; at += 1) type = { kind: "list", of: type };
    return type;
  };

  const union = (): TypeFact => {
    const of = [single()];
    while (tokens[at] === "|" || tokens[at] === "&") {
      at += 1;
      of.push(single());
    }
    return of.length > 1 ? { kind: "union", of } : (of[0] ?? ANY);
  };

  return union();
}
