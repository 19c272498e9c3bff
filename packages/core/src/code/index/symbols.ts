export const definitionKinds = [
  "function",
  "method",
  "class",
  "interface",
  "type",
  "enum",
  "module",
  "variable",
  "field",
] as const;
export type DefinitionKind = (typeof definitionKinds)[number];

/** Lines are 1-based and inclusive. Local variables are not definitions. */
export type Definition = {
  file: string;
  name: string;
  /** With the definitions around it: `Billing.renew`. */
  qualifiedName: string;
  kind: DefinitionKind;
  line: number;
  endLine: number;
  /** The declaration up to its body, on one line. */
  signature: string;
  /** The start of its doc comment or docstring, or `""`. */
  doc: string;
  /** Other files can use it. */
  exported: boolean;
};

export type Reference = {
  file: string;
  name: string;
  line: number;
  isCall: boolean;
  /** The innermost definition around it. Absent at the top level of a file. */
  within?: Definition;
};

export type Import = {
  specifier: string;
  line: number;
  /** `imported` is `*` for the module as a whole, and `local` is `*` when all its names come into scope. */
  names: { imported: string; local: string }[];
  /** The repository's files that it names. None for someone else's package. */
  files: readonly string[];
};

export type SymbolReader = unknown;
