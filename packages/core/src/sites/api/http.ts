import escapeRegExp from "escape-string-regexp";
import type { Fact, Span } from "../../code/flow/facts/facts.ts";
import { usesOfVariable, variableOf } from "../../code/flow/facts/scopes.ts";
import { parentOf, spelledPath } from "../../code/flow/facts/tree.ts";
import { memberValues } from "../../code/flow/members.ts";
import {
  type Flow,
  type FramedCall,
  literalFactOf,
  stringFactsOf,
  type Value,
} from "../../code/flow/values.ts";
import { memoized } from "../../run/collections.ts";
import type { Catalog } from "./catalog.ts";
import { fieldsIn, type Piece, spanIn, spellings, type UrlField } from "./url-text.ts";

export type HttpRequest = {
  operation: string;
  /** Where the URL spells the operation. */
  url: { fact: Fact; at: Span };
  /** The URL's base is not written out, so only its path matches. */
  doubtful: boolean;
  /** The objects that hold its body and query parameters. */
  parameters: Value[];
  /** The parameters that the URL or a body's text spells. */
  query: UrlField[];
  /** The arguments, and the client, in which a version header may stand. */
  settings: Fact[];
  /** The call gives the parsed body, and no reply around it. */
  isParsed: boolean;
};

const VERB = /^(get|post|put|patch|delete|head)(?:_?(?:json|async|form))?$/i;
const SENDER =
  /^(\$?o?fetch\w*|\w*[Ff]etch|request|paginate|axios|got|ky|urlopen|NewRequest\w*|stream|iterator)$/i;
const HOLDERS = [
  "body",
  "data",
  "json",
  "params",
  "query",
  "searchParams",
  "form",
  "form_params",
  "qs",
  "content",
];
const BASES = ["baseURL", "baseUrl", "base_url", "prefixUrl", "base_uri", "url"];
/** Libraries that take a host when they connect, and a path with each request. */
const CONNECTION = /HTTPS?Connection|Net\.HTTP\.new|Faraday\.new|Excon\.new/;
/** Stands for a part of a URL that is not written out. */
const HOLE = "\0";

export function maySend(name: string): boolean {
  return VERB.test(name) || SENDER.test(name);
}

/** The API's operations that a call of an HTTP library may be. `made` is the call that set the library's client up. */
export function httpRequests(
  flow: Flow,
  catalog: Catalog,
  call: FramedCall,
  callee: { path: string[]; made?: FramedCall | undefined; isSdk?: boolean },
): HttpRequest[] {
  const names = [callee.path.at(-1) ?? "", spelledPath(call.fact.callee).at(-1) ?? ""];
  const verb = names.map((name) => VERB.exec(name)?.[1]).find(Boolean);
  if (!names.some(maySend) && !callee.path.some((name) => /^(axios|got|ky|ofetch)$/.test(name))) return [];
  const args = call.fact.args.map((arg) => flow.evaluate(arg, call.frame));
  const objects = args.map((values) => values.filter((value) => literalFactOf(value, "object")));
  const option = (name: string, among = objects.flat()): Value[] =>
    memberValues(flow, among, name, undefined);
  const methodAt = args.findIndex((values) => stringFactsOf(values).some(({ value }) => VERB.test(value)));
  const written = [...(verb ? [] : (args[methodAt] ?? [])), ...(verb ? [] : option("method"))];
  const methods = verb
    ? [verb]
    : written.length === 0
      ? ["GET"]
      : stringFactsOf(written).map(({ value }) => value);
  const urlAt = verb ? 0 : methodAt + 1;
  const hosts = spellings(
    flow,
    [...option("hostname"), ...option("host")].filter((value) => value.kind !== "plain"),
  );
  const urls = objects[urlAt]?.length ? [...option("url"), ...option("path")] : (args[urlAt] ?? []);
  const setup = callee.made?.fact.args.flatMap((arg) => flow.evaluate(arg, callee.made?.frame)) ?? [];
  const setupObjects = setup.filter((value) => literalFactOf(value, "object"));
  const bases = spellings(flow, [
    ...BASES.flatMap((name) => option(name, setupObjects)),
    ...option("baseURL"),
    ...(CONNECTION.test(callee.path.join("."))
      ? setup.filter((value) => !literalFactOf(value, "object")).slice(0, 1)
      : []),
  ]);
  if (objects[urlAt]?.length) bases.push(...hosts);
  const isBodyNext =
    verb !== undefined &&
    !/^(get|delete|head)$/i.test(verb) &&
    !literalFactOf(objects[1]?.[0] ?? { kind: "plain" }, "object")?.keywords;
  const direct = callee.isSdk || isBodyNext ? (objects[urlAt + 1] ?? []) : [];

  return spellings(flow, urls).flatMap((url) => {
    const [, routeMethod] = /^([A-Z]+) /.exec(url[0]?.text ?? "") ?? [];
    const isWhole = /^https?:/.test(url[0]?.text ?? "") || bases.length === 0;
    return (isWhole ? [url] : bases.map((base) => [...base, { text: "/" }, ...url])).flatMap((pieces) => {
      const located = locate(flow, catalog, pieces, callee.isSdk === true);
      if (!located) return [];
      const verbs = routeMethod ? [routeMethod] : methods;
      const question = `${catalog.usage.keyword} serves ${verbs} ${located.path}`;
      return flow.program
        .remember(question, () => operationsAt(catalog, located.path, verbs))
        .flatMap(({ operation, last }) => ({
          operation,
          url: placeOf(pieces, last) ?? { fact: call.fact, at: call.fact.callee },
          doubtful: located.doubtful || (methods.length === 0 && !routeMethod),
          parameters: [...direct, ...HOLDERS.flatMap((name) => option(name)), ...bodiesOf(flow, call)],
          query: [
            pieces,
            ...spellings(flow, [...option("body"), ...(isBodyNext ? (args[urlAt + 1] ?? []) : [])]),
          ].flatMap(fieldsIn),
          settings: [
            ...call.fact.args,
            ...(call.fact.callee.kind === "member" ? [call.fact.callee.object] : []),
            ...(callee.made?.fact.args ?? []),
          ],
          isParsed: names.some((name) => /^(\$fetch|ofetch|paginate)$/.test(name)),
        }));
    });
  });
}

/** What is written to a request once it is made, as Node's own client has it. */
function bodiesOf(flow: Flow, { fact, frame }: FramedCall): Value[] {
  const holder = parentOf(fact);
  const variable = holder?.kind === "assign" && holder.target.kind === "name" && variableOf(holder.target);
  return (variable ? usesOfVariable(variable) : [fact]).flatMap((request) => {
    const method = parentOf(request);
    const sent =
      method?.kind === "member" && /^(?:write|end)$/.test(method.name) ? parentOf(method) : undefined;
    return sent?.kind === "call" && sent.args[0] ? flow.evaluate(sent.args[0], frame) : [];
  });
}

/** A base's `{placeholder}` takes any text, and code may leave its subdomain to a variable. */
const patternOf = memoized((base) => {
  const source = base
    .split(/\{[^}]*\}/)
    .map(escapeRegExp)
    .join("[^/]+");
  const [, subdomain] = /^([\w-]+)\.[^/]+\./.exec(base) ?? [];
  const tenant = subdomain
    ? `(?:${escapeRegExp(subdomain)}|[\\w-]*${HOLE}[\\w-]*)${source.slice(escapeRegExp(subdomain).length)}`
    : source;
  return new RegExp(`^${tenant}(?=/)`, "i");
});

/** The URL's path below the API's base. */
function locate(
  flow: Flow,
  { usage }: Catalog,
  pieces: Piece[],
  isSdk: boolean,
): { path: string; doubtful: boolean } | undefined {
  const text = pieces
    .map((piece) => piece.text ?? HOLE)
    .join("")
    .replace(/^[A-Z]+ /, "");
  const tidy = (url: string): string =>
    url
      .replace(/^https?:\/\//, "")
      .replace(/[?#].*/s, "")
      .replace(/\/+/g, "/")
      .replace(/\/$/, "");
  const url = tidy(text);
  for (const base of usage.baseUrls.map(tidy)) {
    const [start] = patternOf(base).exec(url) ?? [];
    if (start) return { path: url.slice(start.length), doubtful: false };
  }
  if (isSdk && url.startsWith("/")) return { path: url, doubtful: false };
  const [first] = pieces;
  if (!first || first.text !== undefined) return undefined;
  return { path: url.slice(1), doubtful: !flow.domain.isTelling(first.name ?? "") };
}

type Match = { operation: string; last: string };

function operationsAt({ apiShapes, usage }: Catalog, path: string, methods: string[]): Match[] {
  const prefixes = usage.baseUrls.map((base) => base.replace(/^https?:\/\/[^/]*/, "").replace(/\/$/, ""));
  const paths = [
    path,
    ...prefixes.flatMap((prefix) => (prefix ? [prefix + path, path.replace(prefix, "")] : [])),
  ];
  const given = paths.map((each) => each.split("/").filter(Boolean));
  const isVariable = (segment: string): boolean => segment.includes("{");
  const matches = Object.entries(apiShapes.operations).flatMap(
    ([operation, { httpMethod, path: template }]) => {
      if (!template || (methods.length > 0 && !methods.some((method) => method.toUpperCase() === httpMethod)))
        return [];
      const wanted = template.split("/").filter(Boolean);
      const fits = (segments: string[]): boolean =>
        segments.length === wanted.length &&
        wanted.every(
          (each, at) =>
            isVariable(each) ||
            segments[at] === each ||
            (at === wanted.length - 1 && segments[at] === each + HOLE),
        );
      const literals = wanted.filter((each) => !isVariable(each));
      return given.some(fits) && literals.length > 0
        ? [{ operation, last: literals.at(-1) ?? "", exactness: literals.length }]
        : [];
    },
  );
  const best = Math.max(...matches.map(({ exactness }) => exactness));
  return matches.filter(({ exactness }) => exactness === best);
}

function placeOf(pieces: Piece[], segment: string): HttpRequest["url"] | undefined {
  for (const { fact } of pieces.toReversed()) {
    const offset = fact ? `/${fact.value.replace(/\?.*/, "")}`.lastIndexOf(`/${segment}`) : -1;
    if (fact && offset !== -1) return { fact, at: spanIn(fact, offset, segment.length) };
  }
  return undefined;
}
