import { readFileSync, statSync } from "node:fs";
import { InputError, messageOf } from "./errors.ts";

/** Text that is only read, never edited: without its byte order mark, and from UTF-16 too, as PowerShell writes it. */
export function decodeText(bytes: Uint8Array): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder("utf-16le").decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder("utf-16be").decode(bytes);
  return new TextDecoder().decode(bytes);
}

/** YAML forbids tabs as indentation, but where nothing else indents they can only mean one thing. */
export function withoutTabIndents(yaml: string): string {
  return /^ +[^\s#]/m.test(yaml) ? yaml : yaml.replace(/^\t+/gm, (tabs) => "  ".repeat(tabs.length));
}

/** A file that the user named, such as a task or a patch. `what` names it in errors. */
export function readNamedFile(path: string, what: string, maxBytes: number): string {
  try {
    if (statSync(path).size <= maxBytes) return decodeText(readFileSync(path));
  } catch (error) {
    throw new InputError(`The ${what} ${path} cannot be read (${messageOf(error)}).`, "Check the path.");
  }
  throw new InputError(
    `The ${what} ${path} is larger than ${Math.round(maxBytes / 1024)} KiB.`,
    "Give a smaller one.",
  );
}
