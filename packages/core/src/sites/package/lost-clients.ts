import escapeRegExp from "escape-string-regexp";
import { reachOf } from "../../api/package/likeness.ts";
import type { ExportTable } from "../../api/package/table.ts";
import { createFlow } from "../../code/flow/engine.ts";
import type { Fact, FactOf } from "../../code/flow/facts/facts.ts";
import { spelledPath, unitOf } from "../../code/flow/facts/tree.ts";
import type { Unit } from "../../code/flow/facts/unit.ts";
import { partOf, type Source } from "../../code/flow/program.ts";
import { type Domain, type Flow, isTracked, type Tracked, type Value } from "../../code/flow/values.ts";
import { isTestFile } from "../../code/test-files.ts";
import { groupBy, memoizedWeakly } from "../../run/collections.ts";
import { clientsOf, isLost } from "./untraced.ts";
import type { PackageSearch } from "./use.ts";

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
 * A framework may hand a client on in a way that cannot be followed, so a value that is lost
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
        if (start && !lost.has(start) && isLost(flow, start.object)) lost.set(start, request);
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
          step(makers, (each) => domain.call(each, undefined)),
          (each) => [domain.doubt(each)],
        );
        return step(clients, (each) => domain.member(each, fact.name, undefined));
      },
    };
  });
  return { units, flow: guessing };
}
