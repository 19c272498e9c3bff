import type { ManagerTool } from "../../code/manifests/manager-tool.ts";
import type { ExecResult } from "../../run/exec.ts";

/** A copy of the repository in which a package tool may reach its registry. */
export type Workbench = {
  dir: string;
  run(
    command: string,
    args: readonly string[],
    options: { cwd: string; tool?: ManagerTool; env?: Record<string, string>; input?: string },
  ): Promise<ExecResult>;
  close(): void;
};
