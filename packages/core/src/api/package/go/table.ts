import { posix } from "node:path";
import { withTree } from "../../../code/parser.ts";
import { children, descendants, field, type Syntax } from "../../../code/syntax.ts";
import { nodesOf } from "../../../code/tree-memory.ts";
import { publishedFiles } from "../../../ecosystems/registry-clients.ts";
import type { Checkout } from "../../../run/checkout.ts";
import { memoized } from "../../../run/collections.ts";
import { routeIn } from "../routes.ts";
import {
  BASIC,
  basicTypes,
  docStart,
  type ExportedType,
  type ExportTable,
  type Member,
  type Signature,
} from "../table.ts";

const SKIPPED = /_test\.go$|(^|\/)(testdata|vendor|[_.][^/]*)\//;
const EXPORTED = /^\p{Lu}/u;
const NUMBER = /^(u?int\d*|float\d+|byte|rune)$/;

export async function readGoTable(
  name: string,
  release: string,
  context: Checkout,
): Promise<Pick<ExportTable, "modules" | "types" | "runtime" | "deprecated">> {
  const files = await publishedFiles(
    "go",
    name,
    release,
    (path) => path === "go.mod" || (path.endsWith(".go") && !SKIPPED.test(path)),
    context,
  );
  const builder = tableBuilder(name);
  for (const [path, text] of files) {
    if (path === "go.mod" || /^package main\b|^\/\/go:build ignore/m.test(text)) continue;
    const [root] = await withTree("go", text, (node) => nodesOf(node, text));
    if (root) builder.read(posix.join(name, posix.dirname(path)), root);
  }
  const manifest = files.get("go.mod") ?? "";
  const floor = /^go ([\d.]+)/m.exec(manifest)?.[1];
  return {
    ...builder.finish(),
    runtime: floor ? { name: "Go", floor } : undefined,
    deprecated: /^\/\/ Deprecated: *(.*)/m.exec(manifest)?.[1],
  };
}

type File = { path: string; imports: Map<string, string> };

function tableBuilder(module: string): {
  read(path: string, root: Syntax): void;
  finish(): Pick<ExportTable, "modules" | "types">;
} {
  const types = basicTypes();
  const add = (type: ExportedType): number => types.push(type) - 1;
  const modules: Record<string, number> = {};
  /** A type may be named before it is declared. Until it is, it is unknown. */
  const named = memoized(() => add({ kind: "unknown" }));
  const listOf = memoized((item) => add({ kind: "list", item: Number(item) }));
  const mapOf = memoized((item) => add({ kind: "object", access: "map", open: true, item: Number(item) }));
  const membersOf = (id: number): Record<string, Member> => {
    const type = types[id] ?? { kind: "unknown" };
    type.members ??= {};
    return type.members;
  };
  const exactOf = (node: Syntax | undefined): string | undefined =>
    node?.text.replace(/\/\/.*|\s+/g, " ").replaceAll("interface{}", "any");

  function ofType(node: Syntax | undefined, file: File): number {
    const part = (name: string): number => ofType(field(node, name), file);
    switch (node?.type) {
      case "pointer_type":
        return ofType(node.first, file);
      case "generic_type":
        return part("type");
      case "slice_type":
      case "array_type":
        return listOf(String(part("element")));
      case "map_type":
        return mapOf(String(part("value")));
      case "qualified_type": {
        const path = file.imports.get(field(node, "package")?.text ?? "");
        return path ? named(`${path} ${field(node, "name")?.text}`) : BASIC.unknown;
      }
      case "type_identifier":
        if (node.text === "string" || node.text === "bool")
          return node.text === "bool" ? BASIC.boolean : BASIC.string;
        return NUMBER.test(node.text) ? BASIC.number : named(`${file.path} ${node.text}`);
      default:
        return BASIC.unknown;
    }
  }

  function parametersOf(list: Syntax | undefined, file: File): Signature["parameters"] {
    return children(list).flatMap((each) => {
      const written = field(each, "type");
      if (!written) return [];
      const rest = each.type.startsWith("variadic") ? { rest: "list" as const, optional: true } : {};
      const names = namesIn(each);
      return (names.length > 0 ? names : [""]).map((name) => ({
        name,
        type: ofType(written, file),
        exact: exactOf(written),
        ...rest,
      }));
    });
  }

  function functionOf(node: Syntax, file: File): Member {
    const written = field(node, "result");
    const results =
      written?.type === "parameter_list"
        ? parametersOf(written, file)
        : [{ type: ofType(written, file), exact: exactOf(written) }];
    const signature = {
      parameters: parametersOf(field(node, "parameters"), file),
      result: results[0]?.type ?? BASIC.unknown,
      exact: results.map(({ exact }) => exact).join(", "),
    };
    return {
      type: add({ kind: "function", signatures: [signature] }),
      ...notesOf(node),
      route: routeIn(field(node, "body")?.text ?? ""),
    };
  }

  function declareType(spec: Syntax, file: File): number {
    const [name = "", written] = [field(spec, "name")?.text, field(spec, "type")];
    const id = named(`${file.path} ${name}`);
    const [members, bases] = [membersOf(id), [] as number[]];
    const isOwn = written?.type === "struct_type" || written?.type === "interface_type";
    const parts = written?.type === "struct_type" ? children(written.first) : isOwn ? children(written) : [];
    for (const part of parts) {
      const type = field(part, "type") ?? (part.type === "type_elem" ? part.first : undefined);
      const names = namesIn(part);
      if (type && names.length === 0) {
        bases.push(ofType(type, file));
        names.push(type.text.replace(/\[.*|.*\./g, ""));
      }
      const key = /json:"(\w+)/.exec(field(part, "tag")?.text ?? "")?.[1];
      for (const each of names.filter((each) => EXPORTED.test(each)))
        members[each] = type
          ? { type: ofType(type, file), exact: exactOf(type), key, optional: true, ...notesOf(part) }
          : functionOf(part, file);
    }
    const underlying = ofType(written, file);
    const kind = isOwn
      ? "object"
      : underlying in Object.values(BASIC)
        ? (types[underlying]?.kind ?? "unknown")
        : "union";
    types[id] = {
      kind,
      name,
      members,
      bases: kind === "union" ? [underlying] : bases,
      access: written?.type === "struct_type" ? "model" : undefined,
    };
    return add({ kind: "class", name, instance: id });
  }

  function read(path: string, root: Syntax): void {
    modules[path] ??= add({ kind: "module" });
    const members = membersOf(modules[path]);
    const file: File = { path, imports: new Map() };
    const offer = (name: string, member: Member): void => {
      if (EXPORTED.test(name)) members[name] = member;
    };
    for (const node of children(root)) {
      const name = field(node, "name")?.text ?? "";
      if (node.type === "import_declaration") {
        for (const spec of descendants(node, "import_spec")) {
          const imported = withoutMajor(field(spec, "path")?.text.slice(1, -1) ?? "", module);
          const local = field(spec, "name")?.text ?? posix.basename(imported).replace(/^go-|-go$/, "");
          if (imported.startsWith(module)) file.imports.set(local, imported);
        }
      } else if (node.type === "type_declaration") {
        for (const spec of children(node).filter(({ type }) => type !== "comment"))
          offer(field(spec, "name")?.text ?? "", {
            type: declareType(spec, file),
            exact: `${field(spec, "name")?.text}${blanksFor(field(spec, "type_parameters"))}`,
            ...notesOf(node),
          });
      } else if (node.type === "const_declaration" || node.type === "var_declaration") {
        for (const spec of descendants(node, "const_spec", "var_spec"))
          for (const text of namesIn(spec))
            offer(text, { type: ofType(field(spec, "type"), file), ...notesOf(spec) });
      } else if (node.type === "function_declaration" && EXPORTED.test(name))
        offer(name, functionOf(node, file));
      else if (node.type === "method_declaration" && EXPORTED.test(name)) {
        const receiver = field(field(node, "receiver")?.first, "type");
        const owner = ofType(receiver, file);
        if (owner !== BASIC.unknown) membersOf(owner)[name] = functionOf(node, file);
      }
    }
  }
  return { read, finish: () => ({ modules, types }) };
}

/** An import path as tables have it. */
export function withoutMajor(path: string, module: string): string {
  return path.startsWith(module) ? module + path.slice(module.length).replace(/^\/v\d+(?=\/|$)/, "") : path;
}

/** Callers write a generic type with as many arguments, whatever its parameters are called. */
function blanksFor(parameters: Syntax | undefined): string {
  const blanks = children(parameters).flatMap(namesIn).fill("_");
  return blanks.length > 0 ? `[${blanks.join(", ")}]` : "";
}

function namesIn(node: Syntax): string[] {
  return children(node).flatMap((child) => (child.field === "name" ? child.text : []));
}

function notesOf(node: Syntax): Pick<Member, "doc" | "deprecated"> {
  const lines: string[] = [];
  let row = node.line;
  for (let at = node.previous; at?.type === "comment" && at.endLine === row - 1; at = at.previous) {
    lines.unshift(at.text.replace(/^\/\/ ?/, ""));
    row = at.line;
  }
  const text = lines.join("\n");
  // A Go comment opens with the name, which says nothing of whether two are the same.
  return {
    doc: docStart(text.replace(/^\w+ /, "")),
    deprecated: docStart(/^Deprecated:(.*)/ms.exec(text)?.[1] ?? ""),
  };
}
