import { posix } from "node:path";
import { managerTool } from "../../code/manifests/manager-tool.ts";
import { type PackageManager, packageManagerOf } from "../../code/manifests/package-manager.ts";
import { readSource } from "../../code/source.ts";
import { SCRIPTS_OFF } from "./downloads.ts";
import type { Installer } from "./project.ts";

const NEEDS_PACKAGES = /"(\w*[dD]ependencies|workspaces)"\s*:\s*[[{]\s*"/;

export const installNode: Installer = async ({ project, place, download, context, frozen }) => {
  const manager = packageManagerOf(place.copy, project.root);
  const manifest = readSource(place.copy, posix.join(project.root, "package.json")) ?? "";
  if (manager.name === "npm" && !NEEDS_PACKAGES.test(manifest)) return undefined;
  const tool = await managerTool(manager, context);
  place.tools.unshift(tool);
  const args = argumentsOf(manager, frozen && manager.lockfile !== undefined);
  return download([tool.command, ...args], { dir: project.root, env: SCRIPTS_OFF });
};

function argumentsOf({ name }: PackageManager, frozen: boolean): string[] {
  const frozenFlag = frozen ? ["--frozen-lockfile"] : [];
  switch (name) {
    case "npm":
      return [
        frozen ? "ci" : "install",
        "--ignore-scripts",
        "--include=dev",
        "--prefer-offline",
        "--no-audit",
        "--no-fund",
      ];
    case "pnpm":
      return [
        "install",
        frozen ? "--frozen-lockfile" : "--no-frozen-lockfile",
        "--ignore-scripts",
        "--prefer-offline",
      ];
    case "yarn":
      return ["install", ...frozenFlag, "--ignore-scripts", "--ignore-engines", "--non-interactive"];
    case "yarn-berry":
      return ["install", frozen ? "--immutable" : "--no-immutable", "--mode=skip-build"];
    case "bun":
      return ["install", ...frozenFlag, "--ignore-scripts"];
  }
}
