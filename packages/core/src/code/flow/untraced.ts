import { HANDS_ON, VISITS } from "./builtins.ts";
import { invoke } from "./calls.ts";
import { membersNamed } from "./classes.ts";
import { holdsData } from "./escapes.ts";
import type { Fact } from "./facts/facts.ts";
import { variableOf } from "./facts/scopes.ts";
import { parentOf, receiverOf, referenceName, unitOf } from "./facts/tree.ts";
import { elementValues, withSpreads } from "./members.ts";
import { typeValues } from "./types.ts";
import {
  carries,
  extended,
  type Flow,
  type FramedAccess,
  type FramedCall,
  isTracked,
  isUntraced,
  mapTracked,
  type Untraced,
  type Value,
  type ValueOf,
} from "./values.ts";
import { leftOnCarrier } from "./writes.ts";

export function unknownAt(name: string): ValueOf<"unknown"> {
  return { kind: "unknown", path: [name] };
}

/** A member of something whose code the repository does not have. */
export function untracedMember(
  flow: Flow,
  holder: Untraced,
  name: string,
  access: FramedAccess | undefined,
): Value[] {
  const path = extended(holder.path, name);
  const isTelling = flow.domain.isTelling(name);
  const { opaque, isStored } = flow.domain.guesses;
  const isOpaque = holder.kind === "outside" && (isTelling || (opaque.test(name) && !isStored(holder.path)));
  const value = isOpaque ? { kind: "unknown" as const, path } : { ...holder, path };
  if (!access) return [value];
  const recognised = flow.domain.recognise(value, access);
  if (recognised) return recognised;
  const left = leftOnCarrier(flow, access.fact);
  // Other code may set the same name in a way that is not seen, and a session outlives the process. So only a client,
  // or a name that speaks of the domain, is taken at its word.
  const isSettled =
    (isTelling || !holdsData(flow, left)) && holder.path.at(-1) !== "session" && !isMadeHere(access.fact);
  if (left.some(carries)) return isSettled ? left : [...left, value];
  // With no type to go by, a telling name still leads to the few classes that have it. That is a guess,
  // so the value may still be anything.
  const named = value.kind === "unknown" ? membersNamed(flow, name, unitOf(access.fact), isTelling) : [];
  return [...named, value];
}

/** Whether a chain starts at a call's result or a list's item, which only shares its name with a framework's object. */
function isMadeHere(fact: Fact): boolean {
  const receiver = receiverOf(fact);
  if (receiver) return isMadeHere(receiver);
  const variable = fact.kind === "name" ? variableOf(fact) : undefined;
  const taker = variable?.parameter === undefined ? undefined : parentOf(variable.scope);
  const method = (taker?.kind === "call" && referenceName(taker.callee)) || "";
  const values = variable?.assignments.map(({ value }) => (value?.kind === "cast" ? value.value : value));
  return (
    HANDS_ON.has(method) ||
    VISITS.has(method) ||
    !!values?.some((each) => each?.kind === "call" || each?.kind === "element")
  );
}

/** What a function gives whose code the repository does not have. */
export function untracedResult(flow: Flow, callee: Untraced, call: FramedCall): Value[] {
  const recognised = flow.domain.recognise(callee, call);
  if (recognised) return recognised;
  const typed = call.fact.typeArgs?.flatMap((type) => typeValues(flow, type)) ?? [];
  if (typed.some(carries)) return [...typed, { kind: "wrapper", field: "data", of: typed }];
  // A retry, cache or tracing wrapper gives what its function gives, or a function that does.
  const wrapped = call.fact.args
    .filter((arg) => arg.kind === "function")
    .flatMap((arg) => flow.evaluate(arg, call.frame));
  const results = wrapped.flatMap((fn) => invoke(flow, fn, undefined)).filter(carries);
  // Given a list and then a function, it may give a list of that function's results.
  const lists: Value[] = call.fact.args[0]?.kind === "function" ? [] : [{ kind: "many", of: results }];
  const { isStored, isCached, decodes } = flow.domain.guesses;
  // Given a key first, what cannot be traced may be a cache, whatever it is called.
  const mayCache = isCached(callee.path) || (callee.kind === "unknown" && lists.length > 0);
  if (results.length > 0) return [...results, ...lists, ...wrapped, ...(mayCache ? [callee] : [])];
  if (isStored(callee.path)) return [{ kind: "outside", path: callee.path }];
  const others = [...wrapped, ...handedBack(flow, callee, call), ...resolved(flow, callee, call)];
  if (callee.kind === "unknown") return [callee, ...others];
  const isDecoded = decodes.test(callee.path.at(-1) ?? "");
  if (isDecoded && typed.some((value) => !isUntraced(value))) return typed;
  return [isDecoded ? { kind: "unknown", path: callee.path } : { ...callee, made: call }, ...others];
}

/** A library's helper may give back its first argument, or a part of that list. A method that saves it gives a row. */
function handedBack(flow: Flow, callee: Untraced, { fact, frame }: FramedCall): Value[] {
  const [first] = fact.args;
  if (!first || flow.domain.guesses.saves.test(callee.path.at(-1) ?? "")) return [];
  const values = flow.evaluate(first, frame);
  const given = (first.kind === "object" && first.keywords ? withSpreads(flow, values) : values).filter(
    (value) => (isTracked(value) ? flow.domain.isData(value) : value.kind === "many" && carries(value)),
  );
  const items = elementValues(flow, given, 0).filter(isTracked);
  // Given one of the domain's methods, as a pool or a limiter is, it may give that method's results.
  const results = values
    .flatMap((value) =>
      isTracked(value) && !flow.domain.isData(value) ? flow.domain.call(value, undefined) : [],
    )
    .filter((value) => isTracked(value) && flow.domain.isData(value));
  const lists: Value[] = results.length > 0 ? [{ kind: "many", of: results }] : [];
  return mapTracked([...given, ...items, ...results, ...lists], flow.domain.doubt);
}

/** What a container of services gives for a class, as in `inject(Billing)`, unless it is set up to give something else. */
function resolved(flow: Flow, { path }: Untraced, { fact, frame }: FramedCall): Value[] {
  const [wanted, other] = fact.args;
  if (!wanted || other || !flow.domain.guesses.resolves.test(path.at(-1) ?? "")) return [];
  const isClass = /^[A-Z]/.test(referenceName(wanted) ?? "");
  return (isClass ? flow.evaluate(wanted, frame) : []).flatMap((value) => {
    if (value.kind === "class") return { ...value, open: true };
    return isTracked(value) ? flow.domain.instances(value, wanted) : [];
  });
}

/** Whether a value that is traced to nothing may be one that the repository made, and not another library's own. */
export function mayBeLost({ domain: { guesses } }: Flow, value: Value): boolean {
  if (!isUntraced(value)) return value.kind === "plain" && value.heir !== undefined;
  if (guesses.isStored(value.path) || guesses.noClient.test(value.path.at(-1) ?? "")) return false;
  return value.kind === "unknown" || value.path.some((name) => guesses.keeps.test(name));
}
