import escapeRegExp from "escape-string-regexp";
import { reachOf } from "../../api/package/likeness.ts";
import { type ExportTable, moduleView, viewOf } from "../../api/package/table.ts";
import type { Fact } from "../../code/flow/facts/facts.ts";
import { parentOf, spelledPath, unitOf } from "../../code/flow/facts/tree.ts";
import { mayBeLost } from "../../code/flow/untraced.ts";
import { type Flow, isTracked } from "../../code/flow/values.ts";
import type { Language } from "../../code/language.ts";
import { wordsOf } from "../../code/names.ts";
import { noRule, type PackageSearch, type PackageUse } from "./use.ts";

/** A shorter name, such as `getUser`, is every library's, and counts only on a value that is named after the package. */
const LEAST_WORDS = 3;

/** The backstop: a call of a method that the package has lost, on a value that is traced to nothing. */
export function untracedUses(
  { before, after, flow }: PackageSearch,
  language: Language,
  runsAgainst: (file: string) => boolean,
): PackageUse[] {
  const kept = new Set(after.types.flatMap(({ members = {} }) => Object.keys(members)));
  const named = new RegExp(escapeRegExp(/\w+/.exec(after.name)?.[0] ?? after.name), "i");
  const lost = [...methodsOf(before)].filter((name) => !kept.has(name) && !name.startsWith("_"));
  return lost.flatMap((name) => {
    const words = wordsOf(name).length;
    const sources = (words > 1 ? flow.program.holding(name, language) : []).filter(
      (source) => runsAgainst(source.file) && (words >= LEAST_WORDS || flow.program.holds(source, named)),
    );
    return sources
      .flatMap(({ file }) => flow.program.unit(file)?.references(name) ?? [])
      .flatMap((fact): PackageUse[] => {
        if (fact.kind !== "member" || parentOf(fact)?.kind !== "call") return [];
        if (words < LEAST_WORDS && !named.test(spelledPath(fact.object).join())) return [];
        if (!isLost(flow, fact.object)) return [];
        const doubt = `\`${after.name}\` had a method of this name, and this value could not be traced.`;
        const breach = { kind: "export-removed", subject: name, says: "was removed" };
        return [
          {
            unit: unitOf(fact),
            at: fact.at,
            kind: "method",
            breach,
            doubt,
            isData: true,
            mend: noRule(doubt),
          },
        ];
      });
  });
}

/** Whether a receiver is traced neither to the package nor to anything else. */
export function isLost(flow: Flow, receiver: Fact): boolean {
  const values = flow.evaluate(receiver);
  if (values.some((value) => isTracked(value) || value.kind === "class")) return false;
  return values.length === 0 || values.some((value) => mayBeLost(flow, value));
}

/** What a package's top modules offer that makes a client, with the client's type. */
export function clientsOf(table: ExportTable): { module: string; name: string; id: number }[] {
  const tops = Object.keys(table.modules).filter((each) => each === table.name || !/[./]/.test(each));
  return tops.flatMap((module) =>
    [...(moduleView(table, module)?.members ?? [])].flatMap(([name, { type }]) => {
      const { instance, signatures } = viewOf(table, type);
      const id = signatures[0]?.result ?? (table.ecosystem === "go" ? instance : undefined);
      return id === undefined ? [] : { module, name, id };
    }),
  );
}

/** The methods of the package's clients. Its other types include the platform's, such as an `AbortSignal`. */
function methodsOf(table: ExportTable): Set<string> {
  const clients = clientsOf(table).map(({ id }) => id);
  return new Set(
    [...new Set(clients)].flatMap((id) =>
      [...reachOf(table)(id).byName].flatMap(([name, all]) =>
        all.some(
          ({ member, names }) =>
            (member.route || names.length === 1) && table.types[member.type]?.kind === "function",
        )
          ? name
          : [],
      ),
    ),
  );
}
