import type { Language } from "../language.ts";

export const php: Language = {
  name: "php",
  ecosystem: "composer",
  grammars: { ".php": "php" },
  symbols: async () => (await import("./symbols.ts")).symbols,
  modules: async () => (await import("./modules.ts")).modules,
  facts: async () => (await import("./facts.ts")).facts,
  printer: async () => (await import("./printer.ts")).printer,
};
