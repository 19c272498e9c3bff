import escapeRegExp from "escape-string-regexp";
import { reachOf } from "../../api/package/likeness.ts";
import { type ExportTable, moduleView, viewOf } from "../../api/package/table.ts";
import { createFlow } from "../../code/flow/engine.ts";
import type { Fact, FactOf } from "../../code/flow/facts/facts.ts";
import { parentOf, spelledPath, unitOf } from "../../code/flow/facts/tree.ts";
import type { Unit } from "../../code/flow/facts/unit.ts";
import { partOf, type Source } from "../../code/flow/program.ts";
import { mayBeLost } from "../../code/flow/untraced.ts";
import { type Domain, type Flow, isTracked, type Tracked, type Value } from "../../code/flow/values.ts";
import type { Language } from "../../code/language.ts";
import { wordsOf } from "../../code/names.ts";
import { isTestFile } from "../../code/test-files.ts";
import { groupBy, memoizedWeakly } from "../../run/collections.ts";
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
  return [...methodsOf(before)]
    .filter((name) => !kept.has(name) && !name.startsWith("_") && wordsOf(name).length > 1)
    .flatMap((name) =>
      flow.program.holding(name, language).flatMap((source) => {
        const { file } = source;
        const isShort = wordsOf(name).length < LEAST_WORDS;
        const unit =
          runsAgainst(file) && (!isShort || flow.program.holds(source, named))
            ? flow.program.unit(file)
            : undefined;
        return (unit?.all("member") ?? []).flatMap((fact): PackageUse[] => {
          if (!unit || fact.name !== name || parentOf(fact)?.kind !== "call") return [];
          if (isShort && !named.test(spelledPath(fact.object).join())) return [];
          const values = flow.evaluate(fact.object);
          const isUnknown =
            values.length === 0 || values.some((value) => value.kind === "unknown" || mayBeLost(flow, value));
          if (!isUnknown || values.some((value) => isTracked(value) || value.kind === "class")) return [];
          const doubt = `\`${after.name}\` had a method of this name, and this value could not be traced.`;
          const breach = { kind: "export-removed", subject: name, says: "was removed" };
          return [{ unit, at: fact.at, kind: "method", breach, doubt, isData: true, mend: noRule(doubt) }];
        });
      }),
    );
}

/** What a package's top modules offer that makes a client, with the client's type. */
function clientsOf(table: ExportTable): { module: string; name: string; id: number }[] {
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

/** A client's request that is called through its resource, as `files.create` is. */
type Request = { module: string; maker: string; names: string[] };

/** By their last two names. */
const requestsOf = memoizedWeakly((table: ExportTable) =>
  groupBy(
    clientsOf(table).flatMap(({ module, name, id }) =>
      reachOf(table)(id).routed.flatMap(({ names }): Request[] =>
        names.length > 1 ? [{ module, maker: name, names }] : [],
      ),
    ),
    ({ names }) => names.slice(-2).join("."),
  ),
);

/** The first member of a chain that ends in these names. */
function startOf(fact: Fact, names: string[]): FactOf<"member"> | undefined {
  if (fact.kind !== "member" || fact.name !== names.at(-1)) return undefined;
  return names.length === 1 ? fact : startOf(fact.object, names.slice(0, -1));
}

/**
 * The second backstop. A framework may hand a client on in a way that cannot be followed, so a value that is lost
 * is taken for one where a request is spelled on it. It gives the files with such a call, and a flow in which it is so.
 */
export function withLostClients(
  { before, flow }: PackageSearch,
  domainOf: (flow: Flow) => Domain,
  isOwn: (source: Source) => boolean,
): { units: Unit[]; flow: Flow } {
  const { program } = flow;
  const requests = requestsOf(before);
  const tails = [...requests.keys()].map((tail) => escapeRegExp(tail).replace("\\.", "[\\s?!]*\\."));
  const sources =
    tails.length > 0 ? program.matching(new RegExp(`\\.(?:${tails.join("|")})\\b`)).filter(isOwn) : [];
  const lost = new Map<Fact, Request>();
  for (const unit of sources.flatMap(({ file }) => (isTestFile(file) ? [] : (program.unit(file) ?? []))))
    for (const { callee } of unit.all("call"))
      for (const request of requests.get(spelledPath(callee).slice(-2).join(".")) ?? []) {
        const start = startOf(callee, request.names);
        const values = start && flow.evaluate(start.object);
        if (!values || lost.has(start) || values.some(isTracked)) continue;
        if (values.length === 0 || values.some((value) => mayBeLost(flow, value))) lost.set(start, request);
      }
  const units = [...new Set([...lost.keys()].map(unitOf))];
  const guessing = createFlow(partOf(program, new Set(units.map(({ file }) => file))), (self) => {
    const domain = domainOf(self);
    const step = (values: Value[], next: (value: Tracked) => Value[]): Value[] =>
      values.filter(isTracked).flatMap(next);
    return {
      ...domain,
      recognise(_, { fact }) {
        const request = lost.get(fact);
        const module = request && domain.outside(request.module, unitOf(fact));
        if (!request || !module || fact.kind !== "member") return undefined;
        const makers = step([module], (each) => domain.member(each, request.maker, undefined));
        const clients = step(
          step(makers, (each) => domain.instances(each, fact)),
          (each) => [domain.doubt(each)],
        );
        return step(clients, (each) => domain.member(each, fact.name, undefined));
      },
    };
  });
  return { units, flow: guessing };
}
