import type { Language } from "../language.ts";

export const ruby: Language = {
  name: "ruby",
  ecosystem: "rubygems",
  grammars: { ".rb": "ruby", ".rake": "ruby" },
  symbols: async () => (await import("./symbols.ts")).symbols,
  modules: async () => (await import("./modules.ts")).modules,
  facts: async () => (await import("./facts.ts")).facts,
  printer: async () => (await import("./printer.ts")).printer,
};
