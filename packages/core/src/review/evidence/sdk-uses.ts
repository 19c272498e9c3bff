import { readSource } from "../../code/source.ts";
import type { Syntax } from "../../code/syntax.ts";
import { isTestFile } from "../../code/test-files.ts";
import type { FileChange } from "../../patch/edits.ts";
import type { CodeIndex } from "../../repository/index/code-index.ts";
import type { Run } from "../../run/record/run.ts";
import type { Client } from "../../run/record/site.ts";
import { readPatch } from "../patched-file.ts";
import type { ReviewSession } from "../session.ts";
import { childAt, isCall, memberName } from "../syntax.ts";
import type { ChangedLines } from "./places.ts";

/** The clients whose SDK a change to these files moves. */
function movedClients(run: Run, changed: readonly string[]): Client[] {
  return run.providers
    .flatMap(({ clients, upgrade }) => clients.filter(({ id }) => upgrade?.moving.includes(id)))
    .filter(({ sdk }) => changed.some((file) => file === sdk?.manifest || file === sdk?.lockfile));
}

function isOfSdk({ sdk }: Client, specifier: string): boolean {
  const [name = ""] = sdk?.package.split(":") ?? [];
  return [`${specifier}/`, `${specifier}.`].some((each) => each.startsWith(name + each.at(-1)));
}

/** The code that a moved SDK reaches first: what imports it, and what imports one of its clients. */
export function sdkUsers(run: Run, index: CodeIndex, changed: readonly string[]): string[] {
  const files = movedClients(run, changed).flatMap((client) => {
    const scope = client.sdk?.manifest.replace(/(requirements\/)?[^/]*$/, "") ?? "";
    const importers = index.filesImporting((specifier) => isOfSdk(client, specifier));
    return [client.file, ...importers, ...index.dependentsOf(client.file)].filter((file) =>
      file.startsWith(scope),
    );
  });
  return [...new Set(files)].filter((file) => !isTestFile(file));
}

/** Each call on the SDK or on a client of it. They stand for the changed lines of an upgrade that has none. */
export async function sdkCalls(
  session: ReviewSession,
  patched: readonly FileChange[],
): Promise<ChangedLines[]> {
  const index = await session.index();
  const changed = patched.map(({ file }) => file);
  const clients = movedClients(session.run, changed);
  const held = clients.flatMap(({ file, line }) =>
    index.definitionsIn(file).filter((each) => each.line === line),
  );
  const texts = sdkUsers(session.run, index, changed).map((file) => {
    const text = patched.find((change) => change.file === file)?.after ?? readSource(index.repo, file);
    return { file, before: text, after: text };
  });
  return (await readPatch(texts)).flatMap((file) => {
    const imported = index
      .importsOf(file.file)
      .filter(({ specifier }) => clients.some((each) => isOfSdk(each, specifier)));
    const names = [
      ...imported.flatMap((each) => each.names.map(({ local }) => local)),
      ...held.map(({ name }) => name),
    ];
    return (file.now?.nodes ?? []).filter(isCall).flatMap((call): ChangedLines[] => {
      const callee = childAt(call, "function") ?? call;
      const method = memberName(callee) ?? childAt(call, "name");
      if (!method || !names.includes(rootOf(childAt(callee, "object"))?.text ?? "")) return [];
      const { line, start, text } = method;
      const span = { line, lines: 1, start, text };
      return [
        {
          file,
          hunk: { before: span, after: span },
          line,
          range: method,
          reverted: async () => undefined,
          runs: true,
        },
      ];
    });
  });
}

function rootOf(node: Syntax | undefined): Syntax | undefined {
  return node && memberName(node) ? rootOf(childAt(node, "object")) : node;
}
