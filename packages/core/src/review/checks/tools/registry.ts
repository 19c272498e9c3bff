import type { ToolName } from "../../../run/config/review.ts";
import type { Check, Tool } from "../check.ts";
import { goBuild, goTest } from "./go.ts";
import { jest, vitest } from "./jest.ts";
import { mocha } from "./mocha.ts";
import { nodeTest } from "./node-test.ts";
import { mypy, pyright, pytest } from "./python.ts";
import { tsc } from "./tsc.ts";

export const tools: Record<ToolName, Tool> = {
  tsc,
  vitest,
  jest,
  mocha,
  "node-test": nodeTest,
  pytest,
  mypy,
  pyright,
  "go-build": goBuild,
  "go-test": goTest,
};

export function toolOf(check: Check): Tool | undefined {
  return check.tool && tools[check.tool];
}

export function kindOf(check: Check): "types" | "tests" | "command" {
  return toolOf(check)?.kind ?? (check.junit || check.isTest ? "tests" : "command");
}
