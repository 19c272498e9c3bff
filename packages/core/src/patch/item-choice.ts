import type { Config } from "../run/config/schema.ts";
import type { Change } from "../run/record/change.ts";
import type { ProviderRun } from "../run/record/run.ts";

/** Where the repository shows that the list which a field moved into can hold several items. */
export function severalItemsAt(
  change: Change,
  provider: ProviderRun,
): ProviderRun["severalItems"][number] | undefined {
  const { target } = change;
  if (target.on !== "field" || !becamePerItem(change)) return undefined;
  return provider.severalItems.find((place) => target.objects.includes(place.object));
}

/** One value that every object had is now one value for each item of a list. */
export function becamePerItem(change: Change): boolean {
  return change.target.on === "field" && !change.wasNullable && !!change.move?.path.some((step) => step.list);
}

/** Whether a person must say which item is meant. Neither a rule nor a model may guess it. */
export function needsChoice(change: Change, provider: ProviderRun, config: Config): boolean {
  return (
    severalItemsAt(change, provider) !== undefined && config.providers[provider.name]?.item === undefined
  );
}
