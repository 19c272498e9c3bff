import { expect, test } from "vitest";
import { expectSites, type Files, gated } from "./gated.ts";

/** A row is a whole repository, or the text that follows `head` in `file`. */
type Row = string | Files;

/** Tables for one language, whose rows share a manifest and the opening lines of a file. */
export function tablesFor(file: string, head: string, manifest: Files) {
  const repository = (row: Row): Files => ({
    ...manifest,
    ...(typeof row === "string" ? { [file]: head + row } : row),
  });
  return {
    /** A row's sites are the marked names, and no others. */
    sites(rows: Record<string, Row>): void {
      test.for(Object.entries(rows))("%s", async ([, row]) => {
        expect((await expectSites(repository(row))).gaps).toEqual([]);
      });
    },
    /** The version of the client behind a row's only site, where it comes from, and the kinds of its pins. */
    versions(rows: Record<string, [Row, string]>): void {
      test.for(Object.entries(rows))("%s", async ([, [row, expected]]) => {
        const { sites, clients } = await gated(repository(row));
        const described = clients
          .filter(({ id }) => sites.some((site) => site.clients.includes(id)))
          .map(({ version, versionFrom, pins }) =>
            [version, versionFrom, ...pins.map(({ kind }) => kind)].filter(Boolean).join(" "),
          );
        expect(described).toEqual([expected]);
      });
    },
  };
}
