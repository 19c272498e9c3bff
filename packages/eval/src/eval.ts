import { Command } from "commander";
import { command as migrations } from "./migrations/command.ts";
import { start } from "./program.ts";

start(new Command("npm run eval --").addCommand(migrations, { isDefault: true }));
