import { getInput } from "@actions/core";
import { InputError } from "@driftpatch/core/run/errors";

/** A workflow passes an empty string for a value that it does not have. */
export function input(name: string): string | undefined {
  return getInput(name) || undefined;
}

export function flag(name: string): boolean | undefined {
  const value = input(name);
  if (value === undefined) return undefined;
  if (/^(true|false)$/i.test(value)) return value.toLowerCase() === "true";
  throw new InputError(`The input \`${name}\` is ${JSON.stringify(value)}.`, "Make it `true` or `false`.");
}

/** Separated by commas, spaces or lines. */
export function words(name: string): string[] {
  return (input(name) ?? "").split(/[\s,]+/).filter(Boolean);
}

export function choices<T extends string>(name: string, known: readonly T[]): T[] {
  return words(name).map((word) => {
    const choice = known.find((candidate) => candidate === word.toLowerCase());
    if (choice) return choice;
    throw new InputError(
      `The input \`${name}\` has ${JSON.stringify(word)}.`,
      `Choose from ${known.join(", ")}.`,
    );
  });
}
