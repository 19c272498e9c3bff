import type { Command } from "commander";

export const commands: Record<string, () => Promise<{ command: Command }>> = {
  migrate: () => import("./commands/migrate.ts"),
  diff: () => import("./commands/diff.ts"),
  accept: () => import("./commands/accept.ts"),
  index: () => import("./commands/index.ts"),
  map: () => import("./commands/map.ts"),
  impact: () => import("./commands/impact.ts"),
  risk: () => import("./commands/risk.ts"),
  locate: () => import("./commands/locate.ts"),
  propose: () => import("./commands/propose.ts"),
  repair: () => import("./commands/repair.ts"),
  review: () => import("./commands/review.ts"),
  history: () => import("./commands/history.ts"),
  doctor: () => import("./commands/doctor.ts"),
  init: () => import("./commands/init.ts"),
};
