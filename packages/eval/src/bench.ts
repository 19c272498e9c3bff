import { Command } from "commander";
import { command as index } from "./index/bench.ts";
import { start } from "./program.ts";

start(new Command("npm run bench --").addCommand(index));
