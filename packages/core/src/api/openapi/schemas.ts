import { deprecationOf } from "../deprecation.ts";
import { anything, type Field, nothing, nullSchema, type Schema, unionOf } from "../surface.ts";
import { type Choice, Choices, nameOf, partsOf, shapes } from "./composition.ts";
import { limitsOf } from "./limits.ts";
import { child, children, type Part, placeOf, problemAt, type Raw, type Spec, textIn } from "./spec.ts";
import { allowedValues, firstOf, kindsOf, meaningOf } from "./values.ts";

/** GitHub's description has about 60,000. Choices that multiply each other can make millions from a page of text. */
const MOST_SCHEMAS = 1_000_000;

/** Turns JSON Schemas into a graph. Schemas come back empty, and `finish` fills them: references run too deep for recursion. */
export class SchemaReader {
  private readonly read = new Map<Raw | string, Schema>();
  private readonly serials = new Map<Raw, number>();
  private readonly waiting: (() => void)[] = [];
  private readonly choices: Choices;
  private readonly spec: Spec;

  constructor(spec: Spec) {
    this.spec = spec;
    this.choices = new Choices(spec);
  }

  finish(): void {
    for (const fill of this.waiting) fill();
    this.waiting.length = 0;
  }

  of(start: Part | undefined): Schema {
    return start ? this.merged(partsOf([start], this.spec), []) : anything;
  }

  /** `declaration` is where a parameter or header says what a property says in its schema. */
  field(name: string, starts: Part[], required: boolean, declaration?: Part): Field {
    const parts = partsOf(starts, this.spec);
    const described = declaration ? [declaration, ...parts] : parts;
    const own = declaration ?? starts[0];
    const description = (own && textIn(own, "description")) ?? "";
    const flagged = firstOf(described, "deprecated") === true || firstOf(described, "x-deprecated") === true;
    return {
      schema: this.merged(parts, []),
      required,
      only:
        firstOf(parts, "readOnly") === true
          ? "response"
          : firstOf(parts, "writeOnly") === true
            ? "request"
            : undefined,
      deprecation: deprecationOf({
        flagged,
        description,
        field: name,
        sunset: flagged && firstOf(described, "x-sunset"),
      }),
      meaning: meaningOf(description),
      at: own && placeOf(own),
    };
  }

  /** `made` holds the members of choices that led here; `own` are the parts that may name it. */
  private merged(all: Part[], made: Part[], own = all): Schema {
    const parts = all.filter(({ value }) => shapes(value));
    const [first] = parts;
    if (!first) return anything;
    const key =
      parts.length === 1 && made.length === 0
        ? first.value
        : [parts, made].map((list) => list.map(({ value }) => this.serialOf(value)).sort()).join(" ");
    let schema = this.read.get(key);
    if (!schema) {
      if (this.read.size > MOST_SCHEMAS)
        throw problemAt(
          first,
          `makes the spec more than ${MOST_SCHEMAS.toLocaleString("en-US")} schemas`,
          "Combine fewer `oneOf` and `anyOf` in one `allOf`.",
        );
      // A schema that adds to a named one does not take that one's name.
      const extending = parts.length > 1 ? own.findIndex(({ value }) => value.allOf !== undefined) : -1;
      const names = (extending < 0 ? own : own.slice(0, extending + 1)).flatMap((part) => nameOf(part) ?? []);
      const shell: Schema = { kind: "union", name: parts.length === 1 ? names.at(-1) : names[0] };
      this.read.set(key, shell);
      this.waiting.push(() => Object.assign(shell, this.build(parts, made, shell.name !== undefined)));
      schema = shell;
    }
    const nullable = all.some(({ value }) => value.nullable === true || value["x-nullable"] === true);
    return nullable ? unionOf([schema, nullSchema]) : schema;
  }

  private serialOf(value: Raw): number {
    const serial = this.serials.get(value) ?? this.serials.size;
    this.serials.set(value, serial);
    return serial;
  }

  private build(parts: Part[], made: Part[], isNamed: boolean): Schema {
    const open = this.choices.open(parts, made);
    const choice = open.find((one) => !this.choices.isConstraint(one));
    if (choice) return this.union(choice, parts, made, open.length);
    const values = allowedValues(parts);
    const kinds = kindsOf(parts, values?.list);
    const members = kinds.map((kind): Schema => {
      const limits = limitsOf(
        parts,
        kind,
        this.spec,
        open.map(({ key }) => key),
      );
      const given = firstOf(parts, "default");
      const common = {
        kind,
        limits,
        default: given === undefined || given === null ? undefined : JSON.stringify(given),
      };
      if (kind === "null") return nullSchema;
      if (kind === "object") return { ...common, ...this.object(parts, isNamed) };
      if (kind === "array") return { ...common, items: this.below(parts, "items") };
      const own = values?.list.filter(
        (value) =>
          value !== null &&
          (kinds.filter((other) => other !== "null").length === 1 ||
            typeof value === (kind === "integer" ? "number" : kind)),
      );
      const format = parts.some(({ value }) => value.type === "file") ? "binary" : firstOf(parts, "format");
      return {
        ...common,
        values: own?.map(String),
        open: values?.open,
        format: typeof format === "string" ? format : undefined,
      };
    });
    return members.length === 0 ? nothing : unionOf(members);
  }

  /** What stands beside a choice holds for each of its members. */
  private union({ owner, key, members }: Choice, parts: Part[], made: Part[], openChoices: number): Schema {
    const plain = (keyword: string): boolean =>
      [key, "discriminator", "type", "default"].includes(keyword) || !shapes({ [keyword]: true });
    const alone =
      openChoices === 1 &&
      key !== "discriminator" &&
      parts.every(({ value }) => Object.keys(value).every(plain));
    const discriminator = child(owner, "discriminator");
    const mapping = discriminator && child(discriminator, "mapping");
    const memberOf = (member: Part): Schema => {
      const own = partsOf([member], this.spec);
      if (alone || own.some(({ value }) => value.type === "null" || value === owner.value))
        return this.merged(own, []);
      return this.merged(partsOf([member, ...parts], this.spec), [...made, this.spec.resolve(member)], own);
    };
    const given = firstOf(parts, "default");
    const nullable = parts.some(({ value }) => Array.isArray(value.type) && value.type.includes("null"));
    return {
      kind: "union",
      members: [...members.map(memberOf), ...(nullable ? [nullSchema] : [])],
      values: mapping && Object.keys(mapping.value),
      default: given === undefined || given === null ? undefined : JSON.stringify(given),
    };
  }

  private below(parts: Part[], key: string): Schema | undefined {
    const starts = parts.flatMap((part) => child(part, key) ?? []);
    return starts.length > 0 ? this.merged(partsOf(starts, this.spec), []) : undefined;
  }

  private object(parts: Part[], isNamed: boolean): Pick<Schema, "fields" | "rest" | "tag"> {
    const required = new Set(
      parts.flatMap(({ value }) => (Array.isArray(value.required) ? value.required.map(String) : [])),
    );
    const declarations = new Map<string, Part[]>();
    for (const part of parts)
      for (const [name, property] of children(part, "properties"))
        declarations.set(name, [...(declarations.get(name) ?? []), property]);
    const fields = new Map<string, Field>();
    for (const [name, starts] of declarations) fields.set(name, this.field(name, starts, required.has(name)));
    const tags =
      isNamed && required.has("object")
        ? allowedValues(partsOf(declarations.get("object") ?? [], this.spec))?.list
        : undefined;
    const tag =
      tags?.length === 1 && typeof tags[0] === "string" && !/^(?:list|search_result)$/.test(tags[0])
        ? tags[0]
        : undefined;
    return { fields, rest: this.below(parts, "additionalProperties"), tag };
  }
}
