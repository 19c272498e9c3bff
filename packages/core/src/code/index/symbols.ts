import type { Syntax } from "../syntax.ts";
import type { Abridged } from "./abridged.ts";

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

/** What a language's rules may record about the file being read. */
export type Recorder = {
  text(node: Syntax | undefined): string;
  /** Whether the node being read is inside a function's body. */
  isLocal(): boolean;
  /** The kind of the innermost definition around the node being read. */
  enclosingKind(): DefinitionKind | undefined;
  define(node: Syntax, name: Syntax | undefined, kind: DefinitionKind, details: DefinitionDetails): void;
  /** With no names, the module is loaded for its effects or used in ways that cannot be seen. */
  addImport(node: Syntax, specifier: string, names: Import["names"]): void;
  /** Other files know `local` as `exported`. */
  addExport(exported: string, local: string): void;
  /** A use of a name that the node types alone do not show. */
  addReference(node: Syntax, name: string): void;
  /** The names inside this node are listed for import or export, not used. */
  onlyLinks(node: Syntax): void;
  /** The names inside this node are not references. */
  skip(node: Syntax | undefined): void;
  /** Files in one namespace see each other's definitions without an import. `.` is the file's folder. */
  setNamespace(name: string): void;
};

export type DefinitionDetails = {
  exported: boolean;
  /** The node with its decorators and modifiers, which is the one that a doc comment precedes. */
  outer?: Syntax;
  /** Where the signature stops. By default, the node's `body`. */
  body?: Syntax;
  doc?: string;
  /** Its name, where that is not the text of the name's node. */
  name?: string;
  /** Put before the name: a Go method's type, or the `A` of Ruby's `class A::B`. */
  qualifier?: string;
};

/** How one language's syntax gives definitions, references and imports. Keys and lists hold node types. */
export type SymbolReader = {
  /** Nodes whose text is a name. */
  names: readonly string[];
  /** Those of them that are never variables: outside a member access, they are keys of some object. */
  keys?: readonly string[];
  /** Nodes such as `a.b`: the fields of the receiver and the name. `""` stands for the first and last child. */
  members: Readonly<Record<string, readonly [receiver: string, name: string]>>;
  /** Calls, with the field of what is called. */
  calls: Readonly<Record<string, string>>;
  /** Nodes that hold local variables. */
  functions: readonly string[];
  /** What a method calls its own object or class. */
  self: readonly string[];
  /** A bare name can mean a member of the class around it. */
  implicitSelf?: boolean;
  /** An imported name can be a module inside the one named, as in `from a import b`. */
  submodules?: boolean;
  /** Spares the grammar the parts that define and import nothing. Nothing, where it cannot tell them apart. */
  abridge?(text: string, grammar: string): Abridged | undefined;
  rules: Readonly<Record<string, (node: Syntax, out: Recorder) => void>>;
};
