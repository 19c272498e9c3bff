import { findNodeAtLocation, parseTree } from "jsonc-parser";
import { type ManifestFiles, parsing, type Requirement } from "./requirement.ts";

const treeOf = parsing((text) => parseTree(text.replace(/^\uFEFF/, " ")));

/** The string at the first of these paths that has one in a JSON file, with its place. */
export function jsonString(
  checkout: ManifestFiles,
  file: string,
  paths: readonly (readonly (string | number)[])[],
): Required<Pick<Requirement, "range" | "written">> | undefined {
  const root = treeOf(checkout)(checkout.read(file));
  for (const path of paths) {
    const node = root && findNodeAtLocation(root, [...path]);
    if (node?.type !== "string") continue;
    return {
      range: node.value,
      written: { file, start: node.offset + 1, end: node.offset + node.length - 1 },
    };
  }
  return undefined;
}
