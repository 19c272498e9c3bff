import { readFileSync } from "node:fs";
import { configSchema } from "@driftpatch/core/run/config/schema";
import { expect, test } from "vitest";
import { z } from "zod";

// `npx vitest run config-reference --update` rewrites both files from the schema.
const schema = z.toJSONSchema(configSchema, { io: "input", target: "draft-7" });

function typeOf(node) {
  if (node.enum || "const" in node)
    return (node.enum ?? [node.const]).map((value) => `\`${value}\``).join(", ");
  if (node.anyOf) return [...new Set(node.anyOf.map(typeOf))].join(" or ");
  const names = { string: "text", integer: "number", array: "list", object: "map", null: "`null`" };
  return [node.type]
    .flat()
    .map((type) => names[type] ?? type)
    .join(" or ");
}

function keysOf(node, path) {
  if (node.anyOf) return node.anyOf.flatMap((branch) => keysOf(branch, path));
  if (node.items) return keysOf(node.items, `${path}[]`);
  if (node.additionalProperties) return keysOf(node.additionalProperties, `${path}.<name>`);
  return Object.entries(node.properties ?? {}).flatMap(([name, child]) => {
    const key = path ? `${path}.${name}` : name;
    return [{ key, ...child }, ...keysOf(child, key)];
  });
}

/** The loader reads a key with nothing after it as an empty section, so editors must not flag one. */
function allowingEmpty(node) {
  if (Array.isArray(node)) return node.map(allowingEmpty);
  if (typeof node !== "object" || node === null) return node;
  const copy = Object.fromEntries(Object.entries(node).map(([key, value]) => [key, allowingEmpty(value)]));
  return copy.type === "object" && !copy.required ? { ...copy, type: ["object", "null"] } : copy;
}

test("every key is described", () => {
  expect(
    keysOf(schema, "")
      .filter(({ description }) => !description)
      .map(({ key }) => key),
  ).toEqual([]);
});

test("the JSON Schema for editors is current", async () => {
  const text = JSON.stringify({ title: "Driftpatch config", ...allowingEmpty(schema) }, null, 2);
  await expect(`${text}\n`).toMatchFileSnapshot("../config.schema.json");
});

test("the manual's table of keys is current", async () => {
  const rows = keysOf(schema, "").map((node) => {
    const fallback = JSON.stringify(node.default) ?? "{}";
    const shown = ["{}", "[]"].includes(fallback) ? "" : `\`${fallback.replaceAll('"', "")}\``;
    return `| \`${node.key}\` | ${typeOf(node)} | ${shown} | ${node.description.replaceAll("|", "\\|")} |`;
  });
  const [introduction] = readFileSync(new URL("../docs/config.md", import.meta.url), "utf8").split(
    "## Keys\n",
  );
  const table = ["| Key | Type | Default | Meaning |", "| --- | --- | --- | --- |", ...rows].join("\n");
  await expect(`${introduction}## Keys\n\n${table}\n`).toMatchFileSnapshot("../docs/config.md");
});
