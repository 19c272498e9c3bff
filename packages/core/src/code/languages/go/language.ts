import type { Language } from "../language.ts";

export const go: Language = {
  name: "go",
  ecosystem: "go",
  grammars: { ".go": "go" },
  symbols: async () => (await import("./symbols.ts")).symbols,
  modules: async () => (await import("./modules.ts")).modules,
  facts: async () => (await import("./facts.ts")).facts,
  printer: async () => (await import("./printer.ts")).printer,
};
