import type { Range } from "../../code/printer.ts";
import type { Syntax } from "../../code/syntax.ts";
import { rangeOfLines } from "../patched-file.ts";
import {
  childAt,
  closest,
  isCall,
  isComment,
  isFunction,
  memberName,
  overlaps,
  type Parsed,
  partsOf,
  within,
} from "../syntax.ts";
import { type ChangedLines, nodeAround, placeLabel } from "./places.ts";
import { attributePaths } from "./python-paths.ts";

/** An error to plant, which a checker reports by its `name`; and what its silence would mean. */
export type Probe = Range & { name: string; text: string; doubt: string };

export type Demands = {
  /** Nothing else shows that the SDK's types reach this place, so an error in a read or a call must. */
  typedValue: boolean;
  /** A helper that reads both shapes proves nothing of the new one with a type that it spells out itself. */
  sdkTypedHelper: boolean;
};

type Planting = { place: ChangedLines; now: Parsed; newName(): string };

const BLOCK =
  /^(program|module|source_file|statement_block|block|statement_list|switch_case|switch_default)$/;
const JAVA_BLOCK = /^(block|class_body)$/;
const NO_STATEMENT =
  /^(package_clause|import_declaration|future_import_statement|hash_bang_line|case_clause)$/;

/** The errors to plant at a place, or why none could vouch for it. */
export function probesAt(place: ChangedLines, demands: Demands, newName: () => string): Probe[] | string {
  const { now } = place.file;
  if (!now) return [];
  const planting = { place, now, newName };
  const lines = rangeOfLines(place.hunk.after);
  const spellsType = (node: Syntax): boolean =>
    node.type === "required_parameter" &&
    within(node, lines) &&
    partsOf(childAt(node, "type"))[0]?.type === "object_type";
  if (demands.sdkTypedHelper && now.nodes.some(spellsType))
    return `the helper at ${placeLabel(place)} reads two API versions, and does not take the SDK's type`;
  const helpers = addedFunctions(place);
  const isPython = now.language === "python" && demands.typedValue;
  const keyed = isPython ? inKeyedReads(planting, helpers) : [];
  const reads = inReads(planting);
  const hasRead = reads.length + keyed.length > 0;
  const plain = [...reads, ...(demands.typedValue ? inCalls(planting, helpers, hasRead) : [])];
  const values = [...keyed, ...plain.filter((probe) => !keyed.some((read) => within(probe, read)))];
  // What a Python helper reads is checked where it is called.
  if (
    isPython &&
    keyed.length === 0 &&
    helpers.some((helper) => within(helper, lines)) &&
    place.hunk.before.lines === 0
  )
    return beforeStatement(planting);
  if (demands.typedValue && values.length === 0)
    return `no type checker can tell whether the value at ${placeLabel(place)} is the SDK's`;
  return [...beforeStatement(planting), ...values];
}

/** An unknown name before the changed statement. */
function beforeStatement({ place, now, newName }: Planting): Probe[] {
  const { after = "" } = place.file;
  const isJava = now.language === "java";
  const block = isJava ? JAVA_BLOCK : BLOCK;
  const isStatement = (node: Syntax): boolean =>
    node.named &&
    block.test(node.parent?.type ?? "") &&
    !block.test(node.type) &&
    node.field !== "value" &&
    !isComment(node) &&
    !NO_STATEMENT.test(node.type);
  const statement =
    now.nodes.find(
      (node) =>
        isStatement(node) && within(node, rangeOfLines(place.hunk.after)) && overlaps(node, place.range),
    ) ??
    nodeAround(place, isStatement) ??
    now.nodes.findLast((node) => isStatement(node) && (isJava || node.parent?.parent === undefined));
  if (!statement) return [];
  const name = newName();
  const indent = after.slice(after.lastIndexOf("\n", statement.start) + 1, statement.start);
  const forms: Record<string, string> = {
    go: `var _ = ${name}; `,
    java: `Object ${name.slice(0, -1)} = ${name}; `,
    python: /^\s*$/.test(indent) ? `${name}\n${indent.replace("\uFEFF", "")}` : `${name}; `,
  };
  // A JSDoc comment gives its types to whatever follows it, and only from a line of its own.
  const siblings = statement.parent?.children ?? [];
  const doc = siblings[siblings.indexOf(statement) - 1];
  const { start } = doc?.text.startsWith("/**") ? doc : statement;
  const doubt = `the type check does not cover ${placeLabel(place)}`;
  return [{ start, end: start, name, text: forms[now.language] ?? `${name};\n`, doubt }];
}

/** One in place of the last field of each new read. */
function inReads({ place, now, newName }: Planting): Probe[] {
  const functions = now.nodes.filter((node) => isFunction(node) && overlaps(node, place.range));
  const reads = now.nodes.filter((node) => {
    const field = memberName(node);
    const takesCallback =
      node.parent &&
      isCall(node.parent) &&
      functions.some((inner) => node.parent && within(inner, node.parent));
    // A callback's parameters would lose their types along with the method's name.
    return (
      field &&
      overlaps({ start: node.start, end: node.end + 1 }, { ...place.range, end: place.range.end + 1 }) &&
      within(field, rangeOfLines(place.hunk.after)) &&
      !takesCallback &&
      node.field !== "left"
    );
  });
  const isReceiver = (node: Syntax): boolean =>
    closest(node.parent, (outer) => reads.includes(outer)) !== undefined;
  return reads
    .filter((node) => !isReceiver(node))
    .map((read) => {
      const { start = 0, end = 0, text: field } = memberName(read) ?? {};
      const name = newName();
      const doubt = `the value that \`${field}\` is read from at ${placeLabel(place)} has no checked type`;
      return { start, end, name, text: name, doubt };
    });
}

/** An unknown key beside a changed one, and an unknown field of what a new call of a helper is given. */
function inCalls({ place, now, newName }: Planting, added: readonly Syntax[], hasRead: boolean): Probe[] {
  const at = (start: number, what: string, textOf: (name: string) => string): Probe => {
    const name = newName();
    return {
      start,
      end: start,
      name,
      text: textOf(name),
      doubt: `${what} at ${placeLabel(place)} has no checked type`,
    };
  };
  const names = now.language === "python" ? [] : added.map((helper) => childAt(helper, "name")?.text);
  const helpers = now.nodes
    .filter(
      (node) =>
        isCall(node) && overlaps(node, place.range) && names.includes(childAt(node, "function")?.text ?? ""),
    )
    .flatMap((call) => partsOf(childAt(call, "arguments")).slice(0, 1))
    .map((argument) => at(argument.end, `\`${argument.text.slice(0, 40)}\``, (name) => `.${name}`));
  const holder = nodeAround(
    place,
    (node) => isFunction(node) || /^(object|dictionary|argument_list)$/.test(node.type),
  );
  const isKeyed =
    holder &&
    !isFunction(holder) &&
    (holder.type !== "argument_list" || partsOf(holder).at(-1)?.type === "keyword_argument");
  // A value that is read is vouched for by that read, unless its entry comes, goes or is renamed.
  const changesEntry =
    place.range.start === place.range.end ||
    partsOf(holder).some((entry) => overlaps(childAt(entry, "key", "name") ?? entry, place.range));
  if (!isKeyed || (!changesEntry && (hasRead || helpers.length > 0))) return helpers;
  const entry = partsOf(holder).find(
    ({ type }) => holder.type !== "argument_list" || type === "keyword_argument",
  );
  const forms: Record<string, (name: string) => string> = {
    object: (name) => `${name}: 0, `,
    dictionary: (name) => `"${name}": 0, `,
  };
  return [
    ...helpers,
    at(entry?.start ?? holder.start + 1, "the call", forms[holder.type] ?? ((name) => `${name}=0, `)),
  ];
}

/** An unknown field after each path. It is reported only if the whole path has a type. */
function inKeyedReads({ place, now, newName }: Planting, helpers: readonly Syntax[]): Probe[] {
  return attributePaths(now, place.range, helpers).flatMap(({ start, end, paths }) => {
    const doubt = `the path that is read at ${placeLabel(place)} is not in a checked type`;
    // One stands in the read's place, and the others before it.
    return paths.map((path, at) => {
      const name = newName();
      const isLast = at === paths.length - 1;
      return {
        start,
        end: isLast ? end : start,
        name,
        text: `${path}.${name}${isLast ? "" : " or "}`,
        doubt,
      };
    });
  });
}

/** The named functions that the patch adds to the file. */
function addedFunctions({ file }: ChangedLines): Syntax[] {
  const functions = (parsed: Parsed | undefined): Syntax[] =>
    parsed?.nodes.filter((node) => isFunction(node) && childAt(node, "name")) ?? [];
  const old = new Set(functions(file.old).map((node) => childAt(node, "name")?.text));
  return functions(file.now).filter((node) => !old.has(childAt(node, "name")?.text));
}
