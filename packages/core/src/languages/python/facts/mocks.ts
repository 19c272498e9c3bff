import type { Fact, FactEntry, FactOf, Span } from "../../../code/flow/facts/facts.ts";
import { assign, dotted, keyed, member, shared, spanOf } from "../../fact-forms.ts";

/** The callees that put a mock in the place of something. */
export const PATCHES = /(^|\.)(patch|patch\.object|monkeypatch\.setattr)$/;

/** What `patch("app.billing.shop.Invoice.list")` names: a module, then members from the first class on. */
function targetOf(path: FactOf<"string">): Fact {
  const names = path.value.split(".");
  const firstClass = names.findIndex((name) => /^[A-Z]/.test(name));
  const modules = names.slice(0, Math.max(1, firstClass === -1 ? names.length - 1 : firstClass));
  const source =
    modules.length > 1
      ? { module: modules.slice(0, -1).join("."), name: modules.at(-1) }
      : { module: modules.join(".") };
  // A long path is written as several strings, so its names are placed from its end.
  const aligned = { ...path, start: path.end - path.value.length };
  return dotted(
    { kind: "import", ...source, ...spanOf(path) },
    aligned,
    "accessor",
    modules.join(".").length,
  );
}

/** A mock stands for what it replaces, and its keywords (`return_value`) are set on it. */
export function mockPatchOf(span: Span, args: Fact[], keywords: FactEntry[]): Fact | undefined {
  const [first, second] = args;
  const isPath = first?.kind === "string" && /^\w+(\.\w+)+$/.test(first.value);
  const named = first && first.kind !== "string" && second?.kind === "string" && /^\w+$/.test(second.value);
  const target = isPath ? targetOf(first) : named ? keyed(first, second, "accessor") : undefined;
  if (!target) return undefined;
  const replacements = args.slice(isPath ? 1 : 2).map((value): FactEntry => ({ value }));
  return shared(target, (mock) => [
    ...[...replacements, ...keywords].map(({ name = "side_effect", at = span, value }) =>
      assign(member(mock(), name, at), value),
    ),
    mock(),
  ]);
}
