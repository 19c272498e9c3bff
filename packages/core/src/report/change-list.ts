import type { Change } from "../run/record/change.ts";
import { code, count, folded, link, prose, table } from "./markdown.ts";

/** Keeps a summary well under GitHub's 1 MiB. */
const MOST_ROWS = 300;

type Group = { title: string; changes: Change[] };

function groupsOf(changes: readonly Change[]): [Group, Group, Group] {
  const compatible = changes.filter(({ breaking }) => !breaking);
  const isDeprecation = ({ kind }: Change): boolean => kind.endsWith("-deprecated");
  return [
    { title: "Breaking", changes: changes.filter(({ breaking }) => breaking) },
    { title: "Deprecated", changes: compatible.filter(isDeprecation) },
    { title: "Compatible", changes: compatible.filter((change) => !isDeprecation(change)) },
  ];
}

export function headlineOf(changes: readonly Change[]): string {
  if (changes.length === 0) return "No changes.";
  const [breaking, deprecated, compatible] = groupsOf(changes);
  return `${count(breaking.changes.length, "breaking change")}, ${count(deprecated.changes.length, "deprecation")}, ${count(compatible.changes.length, "compatible change")}.`;
}

/** The description, with what else a reader needs in order to judge it. */
export function accountOf({ description, signal, sunset }: Change): string {
  return [description, signal && `Signal: ${signal}.`, sunset && `Sunset: ${sunset}.`]
    .filter(Boolean)
    .join(" ");
}

/** The changes that a `fail-on` of `breaking`, `deprecation` (breaking ones too) or `any` objects to. */
export function failing(changes: readonly Change[], level: "breaking" | "deprecation" | "any"): Change[] {
  const groups = groupsOf(changes).slice(0, ["breaking", "deprecation", "any"].indexOf(level) + 1);
  return groups.flatMap((group) => group.changes);
}

/** For a terminal. Compatible changes are only counted, unless `all` is set. */
export function changeList(changes: readonly Change[], all: boolean): string {
  const sections = groupsOf(changes)
    .slice(0, all ? 3 : 2)
    .filter((group) => group.changes.length > 0)
    .map((group) =>
      [`${group.title}:`, ...group.changes.map((change) => `  ${accountOf(change)}`)].join("\n"),
    );
  return [...sections, headlineOf(changes)].join("\n\n");
}

/** For a job summary. */
export function changeSummary(changes: readonly Change[], old: string, next: string): string {
  const shown = (source: string): string =>
    code(source.replace(/^(https?:\/\/)(?:[^/@]*@)?([^?#]*).*/i, "$1$2"));
  const sections = groupsOf(changes).flatMap(({ title, changes: group }) => {
    if (group.length === 0) return [];
    const rows = group
      .slice(0, MOST_ROWS)
      .map((change) => [link(code(change.kind), change.link ?? ""), prose(accountOf(change))]);
    const rest =
      group.length > MOST_ROWS
        ? `\n\nAnd ${group.length - MOST_ROWS} more: \`driftpatch diff --all\` lists every one.`
        : "";
    const body = table(["Kind", "Change"], rows) + rest;
    return title === "Compatible"
      ? folded(count(group.length, "compatible change"), body)
      : `### ${title}\n\n${body}`;
  });
  return `${[`## API changes from ${shown(old)} to ${shown(next)}`, headlineOf(changes), ...sections].join("\n\n")}\n`;
}
