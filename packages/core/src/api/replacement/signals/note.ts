import { variantsOf } from "../../variants.ts";
import { type Loss, type Replacement, yieldAt } from "../loss.ts";
import type { Path } from "../path.ts";
import { changesUnit, derives, namedIn, sharedStems } from "../words.ts";

export function byNote(loss: Loss): Replacement | undefined {
  for (const offered of namedIn(loss.note)) {
    const bare = (path: Path): string => path.join(".").replaceAll("[]", "");
    const named = loss.candidates.find(({ path }) => bare(path) === offered.replace(/\[\d*\]/g, ""));
    if (!named) continue;
    const signal = `its deprecation note names \`${offered}\``;
    // "Use `discounts`" means the field of the same name in it, or one of its elements.
    const inside = loss.candidates.find(
      ({ path, name }) => name === loss.name && bare(path.slice(0, -1)) === bare(named.path),
    );
    const element = [...named.path.slice(0, -1), `${named.name}[]`];
    const path =
      [named.path, inside?.path, element].find((one) => one && yieldAt(loss, one) !== "reshaped") ??
      named.path;
    const isNumber = [...variantsOf(loss.field.schema).scalars.keys()].some((kind) => kind !== "string");
    // The note says what to use, not that it means the same: `enabled` for `disabled`, cents for dollars.
    const rescaled =
      isNumber &&
      path.at(-1) !== loss.name &&
      (sharedStems(loss.name, named.name).length === 0 || changesUnit(loss.name, named.name));
    const split = loss.note.includes(`\`${offered}\` and \``);
    const caveat =
      path.at(-1) === loss.name
        ? undefined
        : `The provider names \`${offered}\` as the successor of \`${loss.name}\`; confirm that it means the same here.`;
    return {
      path,
      signal,
      caveat,
      yields:
        rescaled || split || (path.at(-1) !== loss.name && derives(loss.name, named.name))
          ? "reshaped"
          : undefined,
    };
  }
  return undefined;
}
