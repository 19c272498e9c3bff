import type { Syntax } from "../../code/syntax.ts";
import { groupBy } from "../../run/collections.ts";
import type { Finding } from "../../run/record/review.ts";
import { childAt, closest, isCall, isFunction, memberName, type Parsed, parse, partsOf } from "../syntax.ts";
import { type RepoState, stateOf } from "./patched-repo.ts";
import { excerpt, type Finder, type Subject } from "./subject.ts";

type Signature = { name: string; isMethod: boolean; least: number; most: number; text: string };

/** Calls that the patch leaves as they were, though the function no longer takes that many arguments. */
export const staleCallers: Finder = async (subject) => {
  const findings: Finding[] = [];
  let state: RepoState | undefined;
  for (const { file, old, now } of subject.files) {
    const before = signaturesIn(old);
    for (const [name, signature] of signaturesIn(now)) {
      const earlier = before.get(name);
      if (!earlier || (signature.least <= earlier.least && signature.most >= earlier.most)) continue;
      state ??= await stateOf(subject, "after");
      for (const { caller, call } of await callsOf(subject, state, file, signature)) {
        const given = partsOf(childAt(call, "arguments"));
        const fits = ({ least, most }: Signature): boolean => given.length >= least && given.length <= most;
        if (given.some(({ type }) => /spread|splat|variadic/.test(type)) || fits(signature) || !fits(earlier))
          continue;
        const message = `${excerpt(call.text)} does not fit the new signature, ${excerpt(name + signature.text)}.`;
        findings.push({ rule: "stale-caller", severity: "error", message, file: caller, line: call.line });
      }
    }
  }
  return findings;
};

/** By name. One that is declared twice, as an overload or in two classes, is left out. */
function signaturesIn(parsed: Parsed | undefined): Map<string, Signature> {
  const all = (parsed?.nodes ?? []).filter(isFunction).flatMap((node): Signature[] => {
    const name =
      childAt(node, "name") ??
      (node.parent?.type === "variable_declarator" ? childAt(node.parent, "name") : undefined);
    const list = childAt(node, "parameters", "parameter");
    if (!name || !list || closest(node.parent, isFunction) || node.parent?.type === "decorated_definition")
      return [];
    const isMethod =
      childAt(node, "receiver") !== undefined ||
      closest(node, ({ type }) => /^class/.test(type)) !== undefined;
    const parameters = (list.field === "parameter" ? [list] : partsOf(list))
      .filter(({ text, type }) => !/^(self|cls|this)\b/.test(text) && !/separator|block_parameter/.test(type))
      // Go lists several names before one type.
      .flatMap((part) =>
        part.type === "parameter_declaration" && part.text.includes(",")
          ? part.children.filter(({ field }) => field === "name")
          : [part],
      );
    const isRest = ({ text, type }: Syntax): boolean =>
      /^(\.\.\.|\*)/.test(text) || /variadic|spread/.test(type);
    const isOptional = (part: Syntax): boolean =>
      /optional|default|assignment_pattern/.test(part.type) ||
      childAt(part, "value", "default_value") !== undefined;
    const least = parameters.filter((part) => !isRest(part) && !isOptional(part)).length;
    const most = parameters.some(isRest) ? Number.POSITIVE_INFINITY : parameters.length;
    return [{ name: name.text, isMethod, least, most, text: list.text }];
  });
  const namesakes = groupBy(all, ({ name }) => name);
  return new Map([...namesakes].flatMap(([name, [only, other]]) => (other ? [] : [[name, only]])));
}

async function callsOf(
  { index }: Subject,
  state: RepoState,
  file: string,
  signature: Signature,
): Promise<{ caller: string; call: Syntax }[]> {
  const { name, isMethod } = signature;
  const definition = index.definitionsIn(file).find((each) => each.name === name);
  const references = definition ? index.referencesTo(definition) : [];
  const calls = [];
  for (const caller of new Set([file, ...references.map((reference) => reference.file)])) {
    const imports = (await state.importsOf(caller)).filter(({ specifier }) =>
      state.resolve(caller, specifier).includes(file),
    );
    const names = imports.flatMap((each) => each.names);
    const locals = names.filter(({ imported }) => imported === name).map(({ local }) => local);
    // Other objects have methods of the same name: only these receivers are sure to be this one's.
    const receivers = isMethod
      ? caller === file
        ? ["this", "self", "$this"]
        : []
      : names.filter(({ imported }) => imported === "*").map(({ local }) => local);
    const isItsCall = (callee: Syntax | undefined): boolean => {
      if (!callee) return false;
      if (memberName(callee)?.text === name) return receivers.includes(partsOf(callee)[0]?.text ?? "");
      return !isMethod && (locals.includes(callee.text) || (caller === file && callee.text === name));
    };
    const nodes = (await parse(caller, state.read(caller)))?.nodes ?? [];
    calls.push(
      ...nodes
        .filter((node) => isCall(node) && isItsCall(childAt(node, "function")))
        .map((call) => ({ caller, call })),
    );
  }
  return calls;
}
