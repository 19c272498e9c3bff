import { type Case, type Label, namesOf, plain } from "./cases.ts";

type Read = (commit: string, file: string) => string;

/** A formatter may spread one chain of reads over this many lines above its last name. */
const CHAIN_LINES = 5;

/** Why a case would measure nothing: its commit is no migration of the labelled sites. */
export function whyInvalid(migration: Case, read: Read): string | undefined {
  const changed = migration.sites.filter((label) => label.status !== "missed");
  const before = (label: Label): string => read(migration.parent, label.file);
  const replaced = changed.filter((label) => label.replacement);
  if (replaced.length > 0 && replaced.every((label) => readsReplacement(label, before(label)))) {
    return "the replacement is already read at the labelled sites";
  }
  const reformatted = (label: Label): boolean =>
    survives(label, before(label), read(migration.commit, label.file));
  if (changed.length > 0 && changed.every(reformatted)) return "the commit only reformats the labelled sites";
  return undefined;
}

function readsReplacement(label: Label, text: string): boolean {
  const lines = text.split("\n").slice(Math.max(0, label.line - 1 - CHAIN_LINES), label.line);
  const words = (code: string): string[] =>
    (code.match(/[a-z_]\w*/gi) ?? []).map(plain).filter((word) => word !== "get");
  const wanted = namesOf(label.replacement ?? "").map(plain);
  const all = words(lines.join("\n"));
  const firstOfLine = all.length - words(lines.at(-1) ?? "").length;
  return all.some(
    (_, at) => at + wanted.length > firstOfLine && wanted.every((word, step) => all[at + step] === word),
  );
}

/** The line's code stands as often after the commit as before it, between the same neighbours. */
function survives(label: Label, before: string, after: string): boolean {
  const lines = before.split("\n");
  const own = unformatted(lines[label.line - 1] ?? "");
  const lead = unformatted(lines.slice(0, label.line - 1).join("")).slice(-1);
  const times = (text: string): number => unformatted(text).split(lead + own).length - 1;
  return own !== "" && times(after) >= times(before);
}

/** Less all that formatters add and take: space, quotes' kind, commas, semicolons, parentheses. */
function unformatted(code: string): string {
  return code.replace(/[\s,;()"'`]/g, "");
}
