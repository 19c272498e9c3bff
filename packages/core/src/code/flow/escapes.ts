import escapeRegExp from "escape-string-regexp";
import { isTestFile } from "../test-files.ts";
import type { Fact, FactOf } from "./facts/facts.ts";
import { localUses, parameterAt, usesOfVariable, variableOf } from "./facts/scopes.ts";
import { attach, enclosingFact, parentOf, referenceName, unitOf } from "./facts/tree.ts";
import type { Unit } from "./facts/unit.ts";
import { carries, type Flow, isTracked, isUntraced, literalFactOf, type Value } from "./values.ts";
import { assignedTo, copiedOver } from "./writes.ts";

/** Decorators and functions that look at a function or wrap it, and give it no caller that does not name it. */
const WRAPS =
  /^((static|class|abstract)method|(cached_)?property|override|final|wraps|update_wrapper|signature|iscoroutinefunction|(lru_)?cache|(async)?contextmanager|deprecated|retry|on_exception|atomic|transactional|(shared_)?task|freeze)$/i;

/** Whether a decorator may hand the function to callers that never name it, as a router or a registry does. */
export function isRegistered(flow: Flow, fn: FactOf<"function">): boolean {
  return (fn.decorators ?? []).some((decorator) => {
    if (WRAPS.test(referenceName(decorator.kind === "call" ? decorator.callee : decorator) ?? ""))
      return false;
    return flow.evaluate(decorator).some((value) => {
      const own = literalFactOf(value, "function");
      const given = own && parameterAt(own, 0);
      return own ? given && usesOfVariable(given).some(isKept) : value.kind !== "plain";
    });
  });
}

/** Whether a component's markup, which is not read, names something of its script's. */
export function isUsedInMarkup({ text, code }: Unit, name: string): boolean {
  if (code === text) return false;
  return [...text.matchAll(new RegExp(`\\b${escapeRegExp(name)}\\b`, "g"))].some(
    ({ index }) => code[index] === " ",
  );
}

function isKept(use: Fact): boolean {
  const parent = parentOf(use);
  if (parent?.kind === "call")
    return parent.callee !== use && !WRAPS.test(referenceName(parent.callee) ?? "");
  return parent?.kind !== "member" && parent?.kind !== "return";
}

/** Whether the functions in this table can be called without their names: by a key, in a loop, or by a library. */
export function isOpenTable(flow: Flow, table: Fact, seen = new Set<Fact>()): boolean {
  if (seen.has(table)) return false;
  seen.add(table);
  if (table.kind === "self")
    return unitOf(table)
      .all("element")
      .some(({ of, key }) => key && of.kind === "self");
  if (table.kind !== "object" && table.kind !== "list" && flow.evaluate(table).some(isUntraced)) return true;
  const stored = parentOf(table);
  const name = table.kind === "name" ? table : stored?.kind === "assign" ? stored.target : undefined;
  const variable = name?.kind === "name" ? variableOf(name) : undefined;
  const uses = variable ? usesOfVariable(variable) : localUses(table);
  const isShared = name && !enclosingFact(variable?.scope ?? name, "function");
  return uses.some((use) => opens(flow, use, seen)) || (!!isShared && isOpenedElsewhere(flow, name));
}

function opens(flow: Flow, use: Fact, seen: Set<Fact>): boolean {
  const parent = parentOf(use);
  switch (parent?.kind) {
    case "element":
      return true;
    case "member":
      return /^(get|fetch|values|each\w*)$/.test(parent.name) && !hasEntry(flow, use, parent.name);
    case "object":
    case "list":
      return isOpenTable(flow, parent, seen);
    case "call":
      return (
        parent.callee !== use &&
        !WRAPS.test(referenceName(parent.callee) ?? "") &&
        !flow.evaluate(parent.callee).some((each) => each.kind === "class" || literalFactOf(each, "function"))
      );
    default:
      return false;
  }
}

function hasEntry(flow: Flow, table: Fact, name: string): boolean {
  return flow
    .evaluate(table)
    .some((value) => literalFactOf(value, "object")?.entries.some((entry) => entry.name === name));
}

/** By the text alone, as it only adds doubt and must not cost a parse of every file that uses the table. */
function isOpenedElsewhere({ program }: Flow, table: Fact): boolean {
  const [name, unit] = [referenceName(table), unitOf(table)];
  if (!name) return false;
  const word = escapeRegExp(name);
  const opened = new RegExp(`\\b${word}(\\??\\.?\\[|\\.(values|items)\\(\\))|\\((\\w+, )?${word}\\)`);
  return program
    .matching(opened, name, unit.language)
    .some(({ file }) => file !== unit.file && !isTestFile(file) && program.linkedFrom(file).has(unit.file));
}

/** Whether one of these is the domain's data, as against its client. */
export function holdsData(flow: Flow, values: Value[]): boolean {
  return values.some((value) => (isTracked(value) ? flow.domain.isData(value) : carries(value)));
}

/** What else than its own methods may put into a class's field: other code, a library, or a copy of a whole object. */
export function setFromOutside(flow: Flow, fact: FactOf<"class">, name: string): { value: Fact }[] {
  const unit = unitOf(fact);
  const field = name.replace(/^@/, "");
  const word = escapeRegExp(field);
  const written = assignedTo(flow, { kind: "class", fact }, name);
  const isColumn =
    /^(ruby|php)$/.test(unit.language.name) &&
    field === name &&
    fact.bases.length > 0 &&
    !fact.members.some((member) => member.name === name);
  const isDecorated =
    unit.language.name === "typescript" &&
    new RegExp(`@\\w+\\([^;]*?\\)\\s+(\\w+ )*${word}[?!]?\\s*[:;=]`).test(
      unit.text.slice(fact.start, fact.end),
    );
  if (!isColumn && !isDecorated && copiedOver(fact).length === 0) return written;
  const anything: Fact = { kind: "other", parts: [], start: 0, end: 0 };
  attach(anything, fact, unit);
  return [...written, { value: anything }];
}
