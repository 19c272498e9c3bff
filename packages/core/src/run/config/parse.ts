import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from "yaml";
import { z } from "zod";
import { InputError, messageOf } from "../errors.ts";
import { suggest } from "../suggestion.ts";
import { type Config, configSchema } from "./schema.ts";

type Path = readonly PropertyKey[];
type JsonSchema = z.core.JSONSchema.JSONSchema;

export function parseConfig(text: string, file: string): Config {
  const lines = new LineCounter();
  const document = parseDocument(text, { lineCounter: lines, prettyErrors: false, merge: true });
  const at = (offset: number): string => `${file}:${lines.linePos(offset).line}`;
  const [syntax] = document.errors;
  if (syntax) {
    const cure = syntax.code === "TAB_AS_INDENT" ? "Indent with spaces." : "Correct the YAML there.";
    throw new InputError(`${at(syntax.pos[0])}: ${syntax.message}.`, cure);
  }
  const parsed = configSchema.safeParse(valuesOf(document, file));
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.flatMap((issue) =>
    issue.code === "unrecognized_keys"
      ? issue.keys.map(
          (key) => `${at(offsetOf(document, [...issue.path, key]))}: ${unknownKey(issue.path, key)}`,
        )
      : [`${at(offsetOf(document, issue.path))}: ${wrongValue(issue)}`],
  );
  throw new InputError(`${problems.join("\n")}\nNothing was changed.`, "docs/config.md lists every key.");
}

function valuesOf(document: Document, file: string): unknown {
  visit(document, {
    Pair(_, pair, ancestors) {
      if (!isScalar(pair.value)) return undefined;
      const { value, source } = pair.value;
      // `to: 1.10` must not become 1.1.
      const isVersion = isScalar(pair.key) && /^(to|runtime)$|version$/i.test(String(pair.key.value));
      if (isVersion && typeof value === "number" && source) pair.value.value = source;
      if (value !== null) return undefined;
      // A key with nothing after it: a provider named with no settings, or a section whose lines are commented out.
      const parent = ancestors.at(-2);
      const inProviders =
        ancestors.length === 4 && parent && "key" in parent && String(parent.key) === "providers";
      if (!inProviders) return visit.REMOVE;
      pair.value = document.createNode({});
      return undefined;
    },
  });
  try {
    return document.toJS() ?? {};
  } catch (error) {
    throw new InputError(`${file}: ${messageOf(error)}.`, "Write the values out in place of the aliases.");
  }
}

/** Where the deepest key of the path that exists is written. */
function offsetOf(document: Document, path: Path): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const node = isMap(parent)
    ? parent.items.find((pair) => String(pair.key) === path.at(-1))?.key
    : document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, path.slice(0, -1));
}

function unknownKey(path: Path, key: string): string {
  const known = keysAt(z.toJSONSchema(configSchema, { io: "input" }), path);
  const meant = suggest(key, known);
  const hint = meant ? `Did you mean \`${meant}\`?` : `The keys here are ${known.join(", ")}.`;
  return `unknown key \`${[...path, key].join(".")}\`. ${hint}`;
}

function keysAt(schema: JsonSchema | boolean | undefined, path: Path): string[] {
  if (typeof schema !== "object") return [];
  if (schema.anyOf) return schema.anyOf.flatMap((branch) => keysAt(branch, path));
  const [step, ...rest] = path;
  if (step === undefined) return Object.keys(schema.properties ?? {});
  if (typeof step === "number") return Array.isArray(schema.items) ? [] : keysAt(schema.items, rest);
  return keysAt(schema.properties?.[String(step)] ?? schema.additionalProperties, rest);
}

function wrongValue(issue: z.core.$ZodIssue): string {
  if (issue.path.length === 0) return "the file must hold `key: value` lines.";
  const detail =
    issue.code === "invalid_union" || issue.code === "invalid_key"
      ? (issue.code === "invalid_union" ? issue.errors.flat() : issue.issues)
          .map((each) => each.message)
          .join(", or ")
      : issue.message;
  return `\`${issue.path.join(".")}\` is wrong: ${(detail || issue.message).replaceAll("Invalid input: ", "")}.`;
}
