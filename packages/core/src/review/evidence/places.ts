import type { Range } from "../../code/printer.ts";
import type { Syntax } from "../../code/syntax.ts";
import { newSyntaxError } from "../../languages/syntax-errors.ts";
import type { Hunk, LineSpan } from "../../patch/hunks.ts";
import { once } from "../../run/collections.ts";
import { nodesWithin, type PatchedFile, rangeOfLines } from "../patched-file.ts";
import { decidesInstall } from "../prepare/project.ts";
import { closest, isComment, type Parsed, parse, within } from "../syntax.ts";

/** Changed lines that evidence has to account for. */
export type ChangedLines = {
  file: PatchedFile;
  hunk: Hunk;
  line: number;
  /** The part of the patched text that differs. */
  range: Range;
  /** The patched file with this place alone put back; nothing where that does not parse. */
  reverted(): Promise<string | undefined>;
  /** False where only types or imports change, which no test can feel. */
  runs: boolean;
};

const PROSE = /\.(md|mdx|rst|txt|adoc)$|(^|\/)(LICENSE|CHANGELOG|\.gitignore)$/i;
const TYPES_ONLY =
  /^(type_annotation|type_arguments|type_parameters|interface_declaration|type_alias_declaration|function_signature|ambient_declaration|type)$/;
const IMPORT = /^(import_statement|import_from_statement|import_declaration|namespace_use_declaration)$/;

/** The places in code other than tests. Changes to comments, layout, prose and manifests have none. */
export async function changedLinesIn(files: readonly PatchedFile[]): Promise<ChangedLines[]> {
  const places: ChangedLines[] = [];
  for (const file of files.filter(
    ({ file, isTest }) => !isTest && !PROSE.test(file) && !decidesInstall(file),
  )) {
    const { after = "", now } = file;
    const [oldRunning, running] = [tokensOf(file.old, true), tokensOf(now, true)];
    const whole = once(() => ({ all: textOf(tokensOf(now, false)), running: textOf(running) }));
    const leavesOn = (tokens: Syntax[], span: LineSpan): string =>
      textOf(nodesWithin(tokens, rangeOfLines(span)).filter(({ type }) => type !== "block"));
    for (const hunk of file.hunks) {
      const { start, end } = rangeOfLines(hunk.after);
      const text = (): string => after.slice(0, start) + hunk.before.text + after.slice(end);
      // Mostly the lines' own tokens differ. Only where they do not is the file parsed again for this hunk.
      let runs = !now || leavesOn(oldRunning, hunk.before) !== leavesOn(running, hunk.after);
      if (!runs) {
        const old = await parse(file.file, text());
        if (textOf(tokensOf(old, false)) === whole().all) continue;
        // An import that only comes or goes is felt where its names are used. One that is swapped is a change.
        runs = textOf(tokensOf(old, true)) !== whole().running || swapsModule(hunk);
      }
      const reverted = once(async () =>
        (now ?? file.old) && (await newSyntaxError(file.file, now ? after : file.before, text()))
          ? undefined
          : text(),
      );
      places.push({ file, hunk, line: hunk.after.line, range: differingPart(hunk), reverted, runs });
    }
  }
  return places;
}

function tokensOf(parsed: Parsed | undefined, runningOnly: boolean): Syntax[] {
  const silent = new Set<Syntax | undefined>();
  return (parsed?.nodes ?? []).filter((node) => {
    if (silent.has(node.parent) || isComment(node) || isDocstring(node) || (runningOnly && isErased(node))) {
      silent.add(node);
      return false;
    }
    const isText =
      /^(string_(content|fragment)|.*_literal)$/.test(node.type) &&
      node.children.every(({ type }) => type === "escape_sequence");
    return node.type === "block" || ((node.children.length === 0 || isText) && !/^[,;"']$/.test(node.type));
  });
}

/** In Python, indentation is syntax, so a block counts by its length. */
function textOf(tokens: readonly Syntax[]): string {
  return tokens
    .map(({ type, text, children }) =>
      type === "block"
        ? `{${children.filter((child) => !isComment(child) && !isDocstring(child)).length}`
        : text,
    )
    .join(" ");
}

function isDocstring({ type, children }: Syntax): boolean {
  return (
    type === "expression_statement" && children.length === 1 && /^r?("""|''')/.test(children[0]?.text ?? "")
  );
}

function isErased(node: Syntax): boolean {
  const { type, parent, text } = node;
  if (/^(as|satisfies|non_null)_expression$/.test(parent?.type ?? "")) return parent?.children[0] !== node;
  if (type === "export_statement") return /^export (type|interface|declare) /.test(text);
  if (IMPORT.test(type)) return !/^import\s*["']/.test(text);
  return (
    (node.named && TYPES_ONLY.test(type)) ||
    type === "->" ||
    (type === ":" && /^typed_/.test(parent?.type ?? ""))
  );
}

function swapsModule({ before, after }: Hunk): boolean {
  const modules = (text: string): string[] =>
    [...text.matchAll(/^(?!\s*(?:import|export) type\b).*\bfrom\s+["']?([\w@./-]+)/gm)].map(
      (match) => match[1] ?? "",
    );
  const [old, now] = [modules(before.text), modules(after.text)];
  return old.some((name) => !now.includes(name)) && now.some((name) => !old.includes(name));
}

/** The new lines without the whole words that they share with the old ones at either end. */
function differingPart({ before, after }: Hunk): Range {
  const [old = [], now = []] = [before, after].map(({ text }) => text.match(/\w+|\s+|\W/g) ?? []);
  const shared = Math.min(old.length, now.length);
  let head = 0;
  while (head < shared && old[head] === now[head]) head += 1;
  let tail = 0;
  while (head + tail < shared && old.at(-1 - tail) === now.at(-1 - tail)) tail += 1;
  const start = after.start + now.slice(0, head).join("").length;
  const middle = now.slice(head, now.length - tail).join("");
  return {
    start: start + middle.length - middle.trimStart().length,
    end: start + Math.max(middle.trimEnd().length, middle.length - middle.trimStart().length),
  };
}

/** The smallest node around the place that fits. */
export function nodeAround(
  { file, range }: ChangedLines,
  fits: (node: Syntax) => boolean,
): Syntax | undefined {
  return closest(
    file.now?.nodes.findLast((node) => within(range, node)),
    fits,
  );
}

export function spliced(text: string, edits: readonly (Range & { text: string })[]): string {
  return edits
    .toSorted((a, b) => b.start - a.start || b.end - a.end)
    .reduce((result, edit) => result.slice(0, edit.start) + edit.text + result.slice(edit.end), text);
}

export function placeLabel({ file, line }: ChangedLines): string {
  return `\`${file.file}:${line}\``;
}
