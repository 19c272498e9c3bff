import { InvalidArgumentError } from "commander";

export function parseCount(value: string): number {
  if (!/^[1-9]\d{0,8}$/.test(value.trim())) throw new InvalidArgumentError("Give a whole number above zero.");
  return Number(value);
}
