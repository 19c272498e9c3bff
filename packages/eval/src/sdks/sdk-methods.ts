import type { Ecosystem } from "@driftpatch/core/run/record/site";
import type { SdkSource } from "./sdk-source.ts";

/** A method's dotted name to its endpoint, `GET /v1/invoices/*`, where its source spells that out. */
export type Methods = Map<string, string | undefined>;

type Layout = {
  /** The files that hold methods. Its groups are the resource's name. */
  files: RegExp;
  /** The start of a method. Its last group is the name. */
  method: RegExp;
};

const layouts: Record<Ecosystem, Layout> = {
  npm: {
    files: /^(?:src|lib|cjs)\/resources\/([\w/]+)\.[jt]s$/,
    method: /^ {2,4}(\w+)(?:: stripeMethod)?\(/gm,
  },
  pypi: {
    files: /^stripe\/(?:api_resources\/)?(?!params\/|events\/)([\w/]+?)(?:_service)?\.py$/,
    method: /^ {4}(?:async )?def (\w+)\(|\b(Delet)ableAPIResource(?=[,[)])/gm,
  },
  rubygems: {
    files: /^lib\/stripe\/(?:resources|services)\/([\w/]+?)(?:_service)?\.rb$/,
    method: /^ +def (?:self\.)?(\w+)|APIOperations::(Delet)e/gm,
  },
  composer: {
    files: /^lib\/(?:Service\/)?([\w/]+?)(?:Service)?\.php$/,
    method: /^ +public (?:static )?function (\w+)|ApiOperations\\(Delet)e/gm,
  },
  go: {
    files: /^([\w/]+)(?:\/client|_service)\.go$/,
    method: /^func \(\w+ \*?\w*(?:Client|Service)\) (\w+)/gm,
  },
  maven: {
    files: /^com\/stripe\/(?:model|service)\/([\w/]+?)(?:Service)?\.java$/,
    method: /^ {2}public (?:static )?[\w<>.]+\s+(\w+)\(/gm,
  },
};

const VERB = /(?:["':]|Method\.?)(get|post|delete)\b/i;
const PATH = /["'`](\/v1\/[^"'`\s]*)/;

export async function methodsOf(ecosystem: Ecosystem, source: SdkSource, release: string): Promise<Methods> {
  const { files, method } = layouts[ecosystem];
  const methods: Methods = new Map();
  for (const [path, text] of await source.files(
    release,
    (each) => files.test(each) && !/test_?helpers|\bv2/i.test(each),
  )) {
    const resource = (files.exec(path)?.[1] ?? "")
      .split("/")
      .map((part) => part.replace(/^_/, ""))
      .join(".");
    const code = text.replace(/^\s*(\/\/|\/?\*|#).*$/gm, "").replace(/"""[\s\S]*?"""/g, "");
    const starts = [...code.matchAll(method)];
    for (const [at, start] of starts.entries()) {
      const body = code.slice(start.index, starts[at + 1]?.index);
      const name = `${resource}.${start[2] ? "delete" : start[1]?.replace(/^_cls_|_async$/g, "")}`;
      const [verb, url] = [VERB.exec(body)?.[1], PATH.exec(body)?.[1]];
      const endpoint =
        verb && url && !start[2]
          ? `${verb.toUpperCase()} ${url.replace(/\$?\{[^}]*\}?|%<\w+>s|%s/g, "*")}`
          : undefined;
      methods.set(name, methods.get(name) ?? endpoint);
    }
  }
  return methods;
}
