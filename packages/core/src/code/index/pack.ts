import { hash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { ENTRY_VERSION } from "./entry.ts";

/** One file of the repository, as the cache holds it. */
export type Stored = {
  path: string;
  /** The file's size, times and inode when it was read, or `""` where they would prove nothing. */
  stamp: string;
  /** The hash of its content and ending. */
  key: string;
  symbols: number;
  /** The entry's head and uses, as a line of JSON each. */
  entry: Buffer;
};

type Row = [path: string, stamp: string, key: string, symbols: number, length: number];

const MAGIC = Buffer.from(`driftpatch index ${ENTRY_VERSION}\n`);
/** After the magic line: a checksum of the rest, and the length of the table that precedes the entries. */
const HEADER_BYTES = MAGIC.length + 8;
/** One pack a checkout. Temporary checkouts would otherwise fill the cache. */
const MAX_PACKS = 32;

function packPath(cacheDir: string, repo: string): string {
  return join(cacheDir, "index", `${hash("sha256", repo).slice(0, 24)}.pack`);
}

/** This checkout's pack. Entries go by content, so for a checkout that has moved, the newest pack is tried. */
export function readPack(cacheDir: string, repo: string): Stored[] {
  const own = unpack(packPath(cacheDir, repo));
  if (own) return own;
  const [newest] = packsByAge(cacheDir);
  return ((newest && unpack(newest)) || []).map((stored) => ({ ...stored, stamp: "" }));
}

function unpack(file: string): Stored[] | undefined {
  try {
    const bytes = readFileSync(file);
    if (!MAGIC.equals(bytes.subarray(0, MAGIC.length))) return undefined;
    if (bytes.readUInt32LE(MAGIC.length) !== crc32(bytes.subarray(MAGIC.length + 4))) return undefined;
    let offset = HEADER_BYTES + bytes.readUInt32LE(MAGIC.length + 4);
    const rows: Row[] = JSON.parse(bytes.toString("utf8", HEADER_BYTES, offset));
    return rows.map((row) => {
      offset += row[4];
      return {
        path: row[0],
        stamp: row[1],
        key: row[2],
        symbols: row[3],
        entry: bytes.subarray(offset - row[4], offset),
      };
    });
  } catch {
    return undefined;
  }
}

/** A cache that cannot be written is no error. */
export function writePack(cacheDir: string, repo: string, files: readonly Stored[]): void {
  const rows = files.map(
    ({ path, stamp, key, symbols, entry }): Row => [path, stamp, key, symbols, entry.length],
  );
  const table = Buffer.from(JSON.stringify(rows));
  const bytes = Buffer.concat([MAGIC, Buffer.alloc(8), table, ...files.map(({ entry }) => entry)]);
  bytes.writeUInt32LE(table.length, MAGIC.length + 4);
  bytes.writeUInt32LE(crc32(bytes.subarray(MAGIC.length + 4)), MAGIC.length);
  const file = packPath(cacheDir, repo);
  const draft = `${file}.${process.pid}`;
  try {
    mkdirSync(join(cacheDir, "index"), { recursive: true });
    writeFileSync(draft, bytes);
    // Renaming over a file makes ext4 wait for the disk. A reader that finds no pack only parses again.
    rmSync(file, { force: true, recursive: true });
    renameSync(draft, file);
    for (const old of packsByAge(cacheDir).slice(MAX_PACKS)) rmSync(old, { force: true });
  } catch {
    // The next run parses again.
  }
}

/** Newest first, with any drafts that a killed run left behind. */
function packsByAge(cacheDir: string): string[] {
  try {
    return readdirSync(join(cacheDir, "index"))
      .filter((name) => /^[0-9a-f]{24}\.pack(\.\d+)?$/.test(name))
      .map((name) => join(cacheDir, "index", name))
      .map((file) => ({ file, time: statSync(file).mtimeMs }))
      .sort((a, b) => b.time - a.time)
      .map(({ file }) => file);
  } catch {
    return [];
  }
}
