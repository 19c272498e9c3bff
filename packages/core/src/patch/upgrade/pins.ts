import { readSource } from "../../code/source.ts";
import type { Edit } from "../../run/record/fix.ts";
import type { Pin } from "../../run/record/site.ts";

/** A whole-line ignore comment above a line that holds nothing but the pin. */
const IGNORED_PIN = /^([ \t]*\/\/\s*@ts-(?:ignore|expect-error)\b.*\r?\n)[ \t]*\w+:\s*["'`](?![\s\S])/m;

/** `typed`: the SDK's declarations describe the target, so a comment that silenced the old pin is dead. */
export function pinEdits(repo: string, pin: Pin, target: string, typed: boolean): Edit[] {
  if (pin.value === target) return [];
  const { file, start, end } = pin;
  const edits: Edit[] = [{ kind: "replace", file, start, end, text: target }];
  const text = readSource(repo, file) ?? "";
  const ignored =
    typed && /^["'`],?[ \t]*(\/\/.*)?\r?\n/.test(text.slice(end)) && IGNORED_PIN.exec(text.slice(0, start));
  if (ignored) {
    edits.push({
      kind: "replace",
      file,
      start: ignored.index,
      end: ignored.index + (ignored[1]?.length ?? 0),
      text: "",
    });
  }
  return edits;
}
