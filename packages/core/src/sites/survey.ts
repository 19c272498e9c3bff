import type { ApiShapes } from "../api/timeline/shapes.ts";
import { createFlow } from "../code/flow/engine.ts";
import { unitOf } from "../code/flow/facts/tree.ts";
import type { Unit } from "../code/flow/facts/unit.ts";
import type { Program } from "../code/flow/program.ts";
import { positionAt, readSource } from "../code/source.ts";
import type { Usage } from "../providers/usage.ts";
import type { LoadedRepository, Marks } from "../repository/repository.ts";
import { once } from "../run/collections.ts";
import type { Change } from "../run/record/change.ts";
import type { ProviderRun } from "../run/record/run.ts";
import { type ApiCall, apiCallsIn } from "./api/calls.ts";
import { createCatalog } from "./api/catalog.ts";
import { apiDomain } from "./api/domain.ts";
import { bindingsIn } from "./backstop/bindings.ts";
import { lostReadsIn } from "./backstop/damaged.ts";
import { dataFileNames } from "./backstop/data-files.ts";
import { rebuiltParametersOf, savedParametersIn } from "./backstop/parameters.ts";
import { reachOf } from "./backstop/reach.ts";
import { unexplainedStrings } from "./backstop/strings.ts";
import { nameFinder } from "./changed-names.ts";
import { fixturesIn } from "./fixtures.ts";
import { gapsOf } from "./gaps.ts";
import { mentionsIn, settingsMentions } from "./mentions.ts";
import { mocksIn } from "./mocks.ts";
import { readsIn } from "./reads.ts";
import { declaredParametersIn, expandStringsOf, findingsOfCall, handedParametersIn } from "./requests.ts";
import { indexChanges, type Occurrence, type Search, screened, type UnscopedSearch } from "./search.ts";
import { MARK, markedWith, marksOf, scopeOf } from "./search-scope.ts";
import { itemListsOf, madeBy, searchedIn } from "./several-items.ts";

export type Survey = Pick<ProviderRun, "gaps" | "severalItems"> & {
  search: Search;
  /** The files that were searched. */
  units: Unit[];
  calls: ApiCall[];
  findings: Occurrence[];
};

const SETTINGS = /\.(ya?ml|json5?|jsonc|toml|xml|neon|sql)$/i;
/** Lockfiles, recorded traffic and API descriptions, which name every field there is. */
const NOT_SETTINGS = /(?<![a-z])lock|cassette|fixture|openapi|swagger|locale|i18n|(^|\/)(tests?|spec)\//i;

function searchFor(
  program: Program,
  usage: Usage,
  apiShapes: ApiShapes,
  changes: Change[],
  sendsHttp: boolean,
): UnscopedSearch {
  const catalog = createCatalog(apiShapes, usage);
  const flow = createFlow(program, (self) => apiDomain(self, catalog, sendsHttp));
  return { flow, catalog, sendsHttp, ...indexChanges(changes) };
}

/** What each of these files says by itself of whether `survey` must search it. */
export function marksFor(
  { program, index }: LoadedRepository,
  files: readonly string[],
  usage: Usage,
  apiShapes: ApiShapes,
  changes: Change[],
): Marks {
  if (files.length === 0) return new Map();
  const search = searchFor(program, usage, apiShapes, changes, false);
  return marksOf(search, nameFinder(search), index, files);
}

/** Finds every place in the repository that touches one of a provider's changes. */
export function survey(
  repository: LoadedRepository,
  usage: Usage,
  apiShapes: ApiShapes,
  changes: Change[],
): Survey {
  const { repo, list, program } = repository;
  const marks =
    repository.marks ?? marksFor(repository, [...program.sources.keys()], usage, apiShapes, changes);
  const sendsHttp = Object.keys(usage.sdks).length === 0 || markedWith(marks, MARK.host).length > 0;
  const unscoped = searchFor(program, usage, apiShapes, changes, sendsHttp);
  const { flow } = unscoped;
  const findNames = nameFinder(unscoped);
  const { files, near, unfollowed } = scopeOf(unscoped, marks);
  const units = files.flatMap((file) => program.unit(file) ?? []);
  const search: Search = { ...unscoped, near, reach: reachOf({ ...unscoped, near }, units) };
  const calls = units.flatMap((unit) => apiCallsIn(search, unit));
  const settings = list.files.filter((file) => SETTINGS.test(file) && !NOT_SETTINGS.test(file));
  const namesIn = once(() => dataFileNames(search));
  const traced = [
    ...units.flatMap((unit) => (unit.isTest ? mocksIn(search, unit) : [])),
    ...calls.flatMap((call) => [...findingsOfCall(search, call), ...rebuiltParametersOf(search, call)]),
    ...handedParametersIn(search, calls, units),
    ...units.flatMap((unit) => [
      ...readsIn(search, unit),
      ...lostReadsIn(search, unit),
      ...bindingsIn(search, unit),
      ...savedParametersIn(search, unit),
      ...declaredParametersIn(search, unit),
      ...mentionsIn(search, unit),
      ...(unit.isTest ? screened(search, (each) => fixturesIn(each, unit)) : []),
    ]),
    ...settings.flatMap((file) => {
      const text = once(() => readSource(repo, file) ?? "");
      const mayExpand = usage.expandParameter && !file.endsWith(".sql");
      const isNear = mayExpand && (flow.domain.isTelling(file) || flow.domain.isTelling(text()));
      const expands = isNear ? settingsMentions(search, file, text()) : [];
      return [
        ...expands,
        ...namesIn()(file, text).filter(({ at }) => !expands.some((each) => each.at.start === at.start)),
      ];
    }),
  ];

  const places = new Set([
    ...traced.map(({ file, at }) => `${file} ${at.start}`),
    ...calls
      .flatMap((call) => expandStringsOf(search, call))
      .flatMap((fact) =>
        [...fact.value.matchAll(/\w+/g)].map(({ index }) => `${unitOf(fact).file} ${fact.start + index}`),
      ),
  ]);
  const findings = [
    ...traced,
    ...units.flatMap((unit) =>
      unexplainedStrings(search, unit, (start) => places.has(`${unit.file} ${start}`)),
    ),
  ];

  const read = new Set(
    findings.flatMap(({ change: { target } }) => (target.on === "field" ? target.objects : [])),
  );
  const lists = itemListsOf(search).filter(({ object }) => read.has(object));
  const several = [
    ...calls.flatMap((call) => madeBy(search, lists, call)),
    ...units.flatMap((unit) => searchedIn({ ...search, flow: near ?? flow }, lists, unit)),
  ]
    .filter(({ fact }) => !unitOf(fact).isTest)
    .map(({ object, fact }) => ({
      object,
      file: unitOf(fact).file,
      line: positionAt(unitOf(fact).text, fact.start).line,
    }));
  const severalItems = [...new Map(several.map((each) => [JSON.stringify(each), each])).values()];
  return {
    search,
    units,
    calls,
    findings,
    severalItems,
    gaps: gapsOf(search, findNames, repo, list, unfollowed, markedWith(marks, MARK.markup)),
  };
}
