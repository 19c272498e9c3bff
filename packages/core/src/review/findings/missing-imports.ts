import { posix } from "node:path";
import { readBytes } from "../../code/source.ts";
import type { Syntax } from "../../code/syntax.ts";
import { languageOf } from "../../languages/registry.ts";
import { submoduleOf } from "../../repository/index/unit.ts";
import { memoized, memoizedWeakly } from "../../run/collections.ts";
import type { Finding } from "../../run/record/review.ts";
import { childAt, closest, isFunction, type Parsed, parse, partsOf } from "../syntax.ts";
import { filesInReach, type RepoState, stateOf } from "./patched-repo.ts";
import type { Finder } from "./subject.ts";

/** Modules whose names cannot be listed from their own text. */
const OPEN_ENDED =
  /export\s+(type\s+)?\*\s+from|export\s*=|\bexports\b|\bdeclare (module|global)|import \*$|__getattr__|globals\(\)/m;

/**
 * Imports, in TypeScript, JavaScript and Python, that the patch leaves with nothing behind them: new ones, and old
 * ones whose target it removes. One that was already unresolved, such as of generated code, is not the patch's.
 */
export const missingImports: Finder = async (subject) => {
  const [before, after] = [await stateOf(subject, "before"), await stateOf(subject, "after")];
  const changed = new Set(subject.files.map(({ file }) => file));
  const findings: Finding[] = [];
  for (const file of filesInReach(subject)) {
    const language = languageOf(file)?.language.name;
    if (language !== "typescript" && language !== "python") continue;
    const isRelevant = (specifier: string): boolean =>
      changed.has(file) || before.resolve(file, specifier).some((target) => changed.has(target));
    const isUnlisted = (specifier: string): boolean =>
      !before.resolve(file, specifier).length &&
      readBytes(subject.index.repo, posix.join(posix.dirname(file), specifier)) !== undefined;
    const missingIn = async (state: RepoState): Promise<{ message: string; line: number }[]> => {
      const missing = [];
      for (const { specifier, names, line } of await state.importsOf(file)) {
        if (!isRelevant(specifier)) continue;
        const [target] = state.resolve(file, specifier);
        const isModule = (imported: string): boolean =>
          language === "python" && state.resolve(file, submoduleOf(specifier, imported)).length > 0;
        const isPackage = names.some(({ imported }) => isModule(imported));
        // A bare specifier may be a package; one with a query or another ending is a bundler's.
        const isOwn =
          before.resolve(file, specifier).length > 0 ||
          /^\.(?!.*(\?|generated|\$types|\+types))/.test(specifier);
        if (!target && isOwn && !isPackage && !isUnlisted(specifier)) {
          missing.push({ message: `\`${specifier}\` names no file.`, line });
        }
        const known = target === undefined ? undefined : await namesIn(state)(target);
        for (const { imported } of known ? names : []) {
          if (imported === "*" || isModule(imported) || known?.has(imported) || /^__\w+__$/.test(imported))
            continue;
          missing.push({ message: `\`${target}\` does not export \`${imported}\`.`, line });
        }
      }
      return missing;
    };
    const old = new Set((await missingIn(before)).map(({ message }) => message));
    for (const each of await missingIn(after)) {
      if (!old.has(each.message)) findings.push({ rule: "missing-import", severity: "error", file, ...each });
    }
  }
  return findings;
};

const namesIn = memoizedWeakly((state: RepoState) =>
  memoized(async (file) => {
    const text = state.read(file) ?? "";
    const isListable = /\.(py|[cm]?[jt]sx?)$/.test(file) && !file.endsWith(".d.ts") && !OPEN_ENDED.test(text);
    return exportedNames(isListable ? await parse(file, text) : undefined);
  }),
);

/** Errs towards too many: for Python, every name that stands outside a function's body. */
function exportedNames(parsed: Parsed | undefined): Set<string> | undefined {
  if (!parsed?.isValid) return undefined;
  const isInBody = (node: Syntax): boolean =>
    closest(
      node,
      ({ field, parent }) =>
        (field === "body" && parent !== undefined && (isFunction(parent) || /class/.test(parent.type))) ||
        field === "parameters",
    ) !== undefined;
  const names = parsed.nodes.flatMap((node): string[] => {
    if (parsed.language === "python") {
      return node.type === "identifier" && (!isInBody(node) || node.parent?.type === "global_statement")
        ? [node.text]
        : [];
    }
    if (node.type === "default" || node.type === "export_specifier") {
      return [(childAt(node, "alias") ?? childAt(node, "name") ?? node).text.replace(/["']/g, "")];
    }
    if (node.type === "namespace_export") return partsOf(node).map(({ text }) => text);
    const isDeclared =
      /identifier(_pattern)?$/.test(node.type) &&
      !isInBody(node) &&
      !closest(node, ({ field, parent }) => field === "value" && parent?.type === "variable_declarator");
    return isDeclared &&
      closest(node, ({ type }) => type === "export_statement")?.children.some(
        ({ field }) => field === "declaration",
      )
      ? [node.text]
      : [];
  });
  return new Set(names);
}
