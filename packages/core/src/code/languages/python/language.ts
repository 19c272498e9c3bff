import type { Language } from "../language.ts";

export const python: Language = {
  name: "python",
  ecosystem: "pypi",
  grammars: { ".py": "python", ".pyi": "python" },
  symbols: async () => (await import("./symbols.ts")).symbols,
  modules: async () => (await import("./modules.ts")).modules,
  facts: async () => (await import("./facts.ts")).facts,
  printer: async () => (await import("./printer.ts")).printer,
};
