import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Ajv } from "ajv";
import addFormats from "ajv-formats";

// biome-ignore lint/suspicious/noExplicitAny: an OpenAPI document, and the JSON that it describes
export type Json = any;

const require = createRequire(import.meta.url);
const description: Json = JSON.parse(
  readFileSync(require.resolve("@octokit/openapi/generated/api.github.com.json"), "utf8"),
);

const ajv = new Ajv({ strict: false, validateSchema: false, logger: false, code: { optimize: false } });
addFormats(ajv);
const added = new Set();

const resolve = (node: Json): Json =>
  node?.$ref
    ? resolve(
        node.$ref
          .split("/")
          .slice(1)
          .reduce((at, key) => at[key], description),
      )
    : node;

/** OpenAPI 3.0's dialect as JSON Schema. Only the schemas that are reached get compiled. */
function toJsonSchema(node: Json): Json {
  if (Array.isArray(node)) return node.map(toJsonSchema);
  if (node === null || typeof node !== "object") return node;
  if (typeof node.$ref === "string") {
    const id = node.$ref.split("/").pop();
    if (!added.has(id)) {
      added.add(id);
      ajv.addSchema(toJsonSchema(resolve(node)), id);
    }
    return { $ref: id };
  }
  const { nullable, example, examples, ...rest } = node;
  const schema = Object.fromEntries(Object.entries(rest).map(([key, value]) => [key, toJsonSchema(value)]));
  return nullable === true ? { anyOf: [{ type: "null" }, schema] } : schema;
}

const validators = new Map();

function faultsOf(schema: Json, value: Json): string[] {
  if (!validators.has(schema)) validators.set(schema, ajv.compile(toJsonSchema(schema)));
  const validate = validators.get(schema);
  return validate(value) ? [] : [ajv.errorsText(validate.errors)];
}

export type Operation = { id: string; method: string; pattern: RegExp; spec: Json };

/** The named operations, with GitHub's own methods and paths. */
export function operationsNamed(ids: string[]): Operation[] {
  return Object.entries<Json>(description.paths).flatMap(([path, methods]) =>
    Object.entries<Json>(methods)
      .filter(([, spec]) => ids.includes(spec.operationId))
      .map(([method, spec]) => ({
        id: spec.operationId,
        method: method.toUpperCase(),
        pattern: new RegExp(`^${path.replace(/\{(\w+)\}/g, "(?<$1>[^/]+)")}$`),
        spec,
      })),
  );
}

export function requestFaults({ spec }: Operation, query: URLSearchParams, body: Json): string[] {
  const parameters = (spec.parameters ?? []).map(resolve);
  const faults = [...query].flatMap(([name, value]) => {
    const known = parameters.find((parameter) => parameter.in === "query" && parameter.name === name);
    if (!known) return [`unknown query parameter ${name}`];
    return faultsOf(known.schema, known.schema.type === "integer" ? Number(value) : value);
  });
  const schema = spec.requestBody?.content["application/json"].schema;
  if (!schema) return body === undefined ? faults : [...faults, "a body where none is described"];
  const names = [schema, ...(schema.oneOf ?? [])].flatMap((shape) => Object.keys(shape.properties ?? {}));
  const unknown = Object.keys(body ?? {}).filter((name) => !names.includes(name));
  return [...faults, ...unknown.map((name) => `unknown field ${name}`), ...faultsOf(schema, body)];
}

/** The reply with every other field that GitHub promises filled in, and how it departs from the description. */
export function completeReply(
  { spec }: Operation,
  status: number,
  value: Json,
): { body: Json; faults: string[] } {
  const response = resolve(spec.responses[status]);
  if (!response) return { body: value, faults: [`status ${status} is not described`] };
  const schema = response.content?.["application/json"]?.schema;
  if (!schema) return { body: value, faults: [] };
  const body = filled(schema, value);
  return { body, faults: faultsOf(schema, body) };
}

const BLANKS = { uri: "https://example.com/", "date-time": "2026-01-01T00:00:00Z", email: "a@example.com" };

function filled(reference: Json, value: Json): Json {
  const schema = resolve(reference);
  if (value === null || (value === undefined && schema.nullable)) return null;
  if (schema.allOf) return schema.allOf.reduce((sofar, part) => filled(part, sofar), value);
  const choices = schema.oneOf ?? schema.anyOf;
  if (choices && !schema.properties) return value ?? filled(choices[0], undefined);
  if (schema.type === "array") return (value ?? []).map((item) => filled(schema.items, item));
  if (schema.properties) {
    const given = Object.keys(value ?? {}).filter((name) => value[name] !== undefined);
    const names = new Set([...(schema.required ?? []), ...given]);
    return Object.fromEntries(
      [...names].map((name) => [name, filled(schema.properties[name] ?? {}, value?.[name])]),
    );
  }
  const blank = { string: BLANKS[schema.format] ?? "", integer: 0, number: 0, boolean: false, object: {} };
  return value ?? schema.enum?.[0] ?? blank[schema.type];
}
