import type { Language } from "../language.ts";

export const java: Language = {
  name: "java",
  ecosystem: "maven",
  grammars: { ".java": "java" },
  symbols: async () => (await import("./symbols.ts")).symbols,
  facts: async () => (await import("./facts.ts")).facts,
  printer: async () => (await import("./printer.ts")).printer,
};
