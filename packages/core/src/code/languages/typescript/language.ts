import type { Language } from "../language.ts";
import { scriptBlocks } from "./script-blocks.ts";

export const typescript: Language = {
  name: "typescript",
  ecosystem: "npm",
  grammars: {
    ".ts": "typescript",
    ".mts": "typescript",
    ".cts": "typescript",
    ".tsx": "tsx",
    ".js": "javascript",
    ".mjs": "javascript",
    ".cjs": "javascript",
    ".jsx": "javascript",
    ".vue": "typescript",
    ".svelte": "typescript",
    ".astro": "typescript",
  },
  codeOf: scriptBlocks,
  symbols: async () => (await import("./symbols.ts")).symbols,
  modules: async () => (await import("./modules.ts")).modules,
  facts: async () => (await import("./facts.ts")).facts,
  printer: async () => (await import("./printer.ts")).printer,
};
