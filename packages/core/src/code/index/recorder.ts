import { memoized } from "../../run/collections.ts";
import { field, type Syntax } from "../syntax.ts";
import type { OmittedUse } from "./abridged.ts";
import { commentAbove, docOf, signatureOf } from "./declaration.ts";
import {
  CALL,
  EXPRESSION,
  type IndexEntry,
  KEY,
  LINK,
  NO_RECEIVER,
  packOwner,
  RECEIVER,
  SELF,
} from "./entry.ts";
import {
  type DefinitionDetails,
  type DefinitionKind,
  definitionKinds,
  type Import,
  type Recorder,
  type SymbolReader,
} from "./symbols.ts";

/** A longer receiver is an expression, not the path of a module or class. */
const MAX_RECEIVER = 120;
const PATH = /^[\p{ID_Continue}$.:\\]+$/u;

/** All that a reader says of one node type, so that a node costs one look-up. */
type Role = {
  isName: boolean;
  isKey: boolean;
  isFunction: boolean;
  member: SymbolReader["members"][string] | undefined;
  callee: string | undefined;
  rule: SymbolReader["rules"][string] | undefined;
};
type Scope = {
  index: number;
  qualifiedName: string;
  kind: DefinitionKind;
  node: Syntax;
  outer: Scope | undefined;
};

const rolesOf = memoized((reader: SymbolReader) => {
  const { names, keys = [], functions, members, calls, rules } = reader;
  const roles = new Map<string, Role>();
  for (const type of [...names, ...functions, ...[members, calls, rules].flatMap(Object.keys)]) {
    const role = { member: members[type], callee: calls[type], rule: rules[type] };
    roles.set(type, {
      isName: names.includes(type),
      isKey: keys.includes(type),
      isFunction: functions.includes(type),
      ...role,
    });
  }
  return roles;
});

/** One pass over a file's nodes, applying its language's rules. `omitted` are the uses that have no node. */
export function record(
  nodes: readonly Syntax[],
  text: string,
  reader: SymbolReader,
  omitted: readonly OmittedUse[] = [],
): IndexEntry {
  const recorder = new FileRecorder(text, reader, omitted);
  for (const node of nodes) recorder.visit(node);
  return recorder.finish();
}

// A class, because V8 would optimise each file's closures anew.
class FileRecorder implements Recorder {
  private readonly source: string;
  private readonly omitted: readonly OmittedUse[];
  private readonly roles: Map<string, Role>;
  private readonly self: readonly string[];
  private readonly head: IndexEntry["head"];
  private readonly words = new Map<string, number>([[NO_RECEIVER, 0]]);
  private readonly numbers: number[] = [];
  private scope: Scope | undefined;
  private nextOmitted = 0;
  private lastLine = 0;
  /** Where the skipped node, the import or export list and the outermost function being read end. */
  private skipEnd = 0;
  private linksEnd = 0;
  private functionEnd = 0;

  constructor(text: string, reader: SymbolReader, omitted: readonly OmittedUse[]) {
    const { implicitSelf, submodules } = reader;
    this.source = text;
    this.omitted = omitted;
    this.roles = rolesOf(reader);
    this.self = reader.self;
    this.head = { definitions: [], imports: [], exports: [], namespace: undefined, implicitSelf, submodules };
  }

  visit(node: Syntax): void {
    if (node.start < this.skipEnd) return;
    if (node.skipped) {
      this.skipEnd = node.end;
      return;
    }
    const role = this.roles.get(node.type);
    if (!role) return;
    this.addOmitted(node.start);
    this.leaveScopes(node.start);
    if (this.functionEnd <= node.start) this.functionEnd = 0;
    role.rule?.(node, this);
    if (role.isName) this.addName(node, role.isKey);
    else if (role.isFunction && this.functionEnd === 0) this.functionEnd = node.end;
  }

  finish(): IndexEntry {
    this.addOmitted(this.source.length + 1);
    return { head: this.head, uses: { words: [...this.words.keys()], numbers: this.numbers } };
  }

  text(node: Syntax | undefined): string {
    return node ? this.source.slice(node.start, node.end) : "";
  }

  isLocal(): boolean {
    return this.functionEnd > 0;
  }

  enclosingKind(): DefinitionKind | undefined {
    return this.scope?.kind;
  }

  define(node: Syntax, nameNode: Syntax | undefined, kind: DefinitionKind, details: DefinitionDetails): void {
    const { exported, outer = node, body, doc, name = this.text(nameNode), qualifier } = details;
    if (name === "") return;
    this.skip(nameNode);
    // `a, b = 1, 2` defines both over one range, and neither inside the other.
    const around = this.scope?.node === node ? this.scope.outer : this.scope;
    const qualifiedName = `${around ? `${around.qualifiedName}.` : ""}${qualifier ? `${qualifier}.` : ""}${name}`;
    this.scope = { index: this.head.definitions.length, qualifiedName, kind, node, outer: around };
    this.head.definitions.push([
      qualifiedName,
      name.length,
      definitionKinds.indexOf(kind),
      outer.line,
      node.endLine,
      exported ? 1 : 0,
      signatureOf(this.source, node, body ?? field(node, "body")),
      docOf(doc ?? commentAbove(this.source, outer)),
    ]);
  }

  addImport(node: Syntax, specifier: string, names: Import["names"]): void {
    if (specifier !== "") this.head.imports.push({ specifier, line: node.line, names });
  }

  addExport(exported: string, local: string): void {
    this.head.exports.push([exported, local]);
  }

  addReference(node: Syntax, name: string): void {
    this.addUse(node.start, node.line, name, NO_RECEIVER, 0);
  }

  onlyLinks(node: Syntax): void {
    this.linksEnd = Math.max(this.linksEnd, node.end);
  }

  skip(node: Syntax | undefined): void {
    if (node) node.skipped = true;
  }

  setNamespace(name: string): void {
    this.head.namespace ??= name;
  }

  private leaveScopes(offset: number): void {
    while (this.scope && this.scope.node.end <= offset) this.scope = this.scope.outer;
  }

  private addOmitted(before: number): void {
    for (; this.nextOmitted < this.omitted.length; this.nextOmitted += 1) {
      const { at, line, name, receiver, flags } = this.omitted[this.nextOmitted] as OmittedUse;
      if (at >= before) return;
      this.leaveScopes(at);
      this.addUse(at, line, name, receiver, flags);
    }
  }

  private addName(node: Syntax, isKey: boolean): void {
    const { parent } = node;
    const around = parent && this.roles.get(parent.type);
    let receiver = isKey ? KEY : NO_RECEIVER;
    let flags = around?.callee === node.field ? CALL : 0;
    if (parent && around?.member) {
      const [receiverField, nameField] = around.member;
      const object = receiverField === "" ? parent.first : field(parent, receiverField);
      if (object === node) flags = RECEIVER;
      else if (object && (nameField === "" ? !node.next : node.field === nameField)) {
        receiver = this.receiverOf(object);
        const outer = parent.parent && this.roles.get(parent.parent.type);
        if (outer?.callee === parent.field) flags |= CALL;
        else if (outer?.member && !parent.previous) flags |= RECEIVER;
      }
    }
    if (node.end > node.start) this.addUse(node.start, node.line, this.text(node), receiver, flags);
  }

  private receiverOf(node: Syntax): string {
    if (node.end - node.start > MAX_RECEIVER) return EXPRESSION;
    const text = this.text(node).replaceAll("?.", ".");
    if (this.self.includes(text)) return SELF;
    return PATH.test(text) ? text : EXPRESSION;
  }

  private addUse(at: number, line: number, name: string, receiver: string, flags: number): void {
    const owner = packOwner(this.scope?.index ?? -1, at < this.linksEnd ? LINK : flags);
    const receiverWord = receiver === NO_RECEIVER ? 0 : this.wordOf(receiver);
    this.numbers.push(this.wordOf(name), receiverWord, line - this.lastLine, owner);
    this.lastLine = line;
  }

  private wordOf(word: string): number {
    const known = this.words.get(word);
    if (known !== undefined) return known;
    return this.words.set(word, this.words.size).size - 1;
  }
}
