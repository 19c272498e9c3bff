import { commentAbove, docOf, signatureOf } from "./declaration.ts";
import { CALL, type Entry, EXPRESSION, KEY, LINK, NO_RECEIVER, packOwner, RECEIVER, SELF } from "./entry.ts";
import { type DefinitionKind, definitionKinds, type Recorder, type SymbolReader } from "./symbols.ts";
import { field, type Syntax } from "./syntax.ts";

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
type Scope = { index: number; qualifiedName: string; kind: DefinitionKind; end: number };

const rolesByReader = new Map<SymbolReader, Map<string, Role>>();

function rolesOf(reader: SymbolReader): Map<string, Role> {
  let roles = rolesByReader.get(reader);
  if (!roles) {
    const { names, keys = [], functions, members, calls, rules } = reader;
    roles = new Map();
    for (const type of [...names, ...functions, ...[members, calls, rules].flatMap(Object.keys)]) {
      const role = { member: members[type], callee: calls[type], rule: rules[type] };
      roles.set(type, {
        isName: names.includes(type),
        isKey: keys.includes(type),
        isFunction: functions.includes(type),
        ...role,
      });
    }
    rolesByReader.set(reader, roles);
  }
  return roles;
}

/** One pass over a file's nodes, applying its language's rules. */
export function record(nodes: readonly Syntax[], source: string, reader: SymbolReader): Entry {
  const roles = rolesOf(reader);
  const { implicitSelf, submodules } = reader;
  const head: Entry["head"] = { definitions: [], imports: [], exports: [], implicitSelf, submodules };
  const words = new Map<string, number>([[NO_RECEIVER, 0]]);
  const numbers: number[] = [];
  const scopes: Scope[] = [];
  const skipped = new Set<Syntax>();
  let scope: Scope | undefined;
  let lastLine = 0;
  let skipEnd = 0;
  let linksEnd = 0;
  let functionEnd = 0;

  function wordOf(word: string): number {
    let index = words.get(word);
    if (index === undefined) {
      index = words.size;
      words.set(word, index);
    }
    return index;
  }

  function addUse(node: Syntax, name: string, receiver: string, flags: number): void {
    const owner = packOwner(scope?.index ?? -1, node.start < linksEnd ? LINK : flags);
    numbers.push(wordOf(name), receiver === NO_RECEIVER ? 0 : wordOf(receiver), node.line - lastLine, owner);
    lastLine = node.line;
  }

  function receiverOf(node: Syntax): string {
    if (node.end - node.start > MAX_RECEIVER) return EXPRESSION;
    const text = source.slice(node.start, node.end);
    if (reader.self.includes(text)) return SELF;
    return !node.first || PATH.test(text) ? text : EXPRESSION;
  }

  function addName(node: Syntax, isKey: boolean): void {
    const { parent } = node;
    const around = parent && roles.get(parent.type);
    let receiver = isKey ? KEY : NO_RECEIVER;
    let flags = around?.callee === node.field ? CALL : 0;
    if (parent && around?.member) {
      const [receiverField, nameField] = around.member;
      const object = receiverField === "" ? parent.first : field(parent, receiverField);
      if (object === node) flags = RECEIVER;
      else if (object && (nameField === "" ? !node.next : node.field === nameField)) {
        receiver = receiverOf(object);
        const outer = parent.parent && roles.get(parent.parent.type);
        if (outer?.callee === parent.field) flags |= CALL;
        else if (outer?.member && !parent.previous) flags |= RECEIVER;
      }
    }
    if (node.end > node.start) addUse(node, source.slice(node.start, node.end), receiver, flags);
  }

  const out: Recorder = {
    text: (node) => (node ? source.slice(node.start, node.end) : ""),
    slice: (start, end) => source.slice(start, end),
    isLocal: () => functionEnd > 0,
    enclosingKind: () => scope?.kind,
    define(
      node,
      nameNode,
      kind,
      { exported, outer = node, body, doc, name = out.text(nameNode), qualifier },
    ) {
      if (!nameNode || name === "") return;
      skipped.add(nameNode);
      // `a, b = 1, 2` defines both over one range, and neither inside the other.
      const around = scopes.findLast(
        (each) => each.end > node.end || (each.end === node.end && each.kind !== kind),
      );
      const qualifiedName = `${around ? `${around.qualifiedName}.` : ""}${qualifier ? `${qualifier}.` : ""}${name}`;
      scope = { index: head.definitions.length, qualifiedName, kind, end: node.end };
      scopes.push(scope);
      head.definitions.push([
        qualifiedName,
        name.length,
        definitionKinds.indexOf(kind),
        outer.line,
        node.endLine,
        exported ? 1 : 0,
        signatureOf(source, node, body ?? field(node, "body")),
        docOf(doc ?? commentAbove(source, outer)),
      ]);
    },
    addImport(node, specifier, names) {
      if (specifier !== "") head.imports.push({ specifier, line: node.line, names });
    },
    addExport: (exported, local) => head.exports.push([exported, local]),
    addReference: (node, name) => addUse(node, name, NO_RECEIVER, 0),
    onlyLinks(node) {
      linksEnd = Math.max(linksEnd, node.end);
    },
    skip: (node) => node && skipped.add(node),
    setNamespace(name) {
      head.namespace ??= name;
    },
  };

  for (const node of nodes) {
    if (node.start < skipEnd) continue;
    if (skipped.size > 0 && skipped.delete(node)) {
      skipEnd = node.end;
      continue;
    }
    const role = roles.get(node.type);
    if (!role) continue;
    while (scope && scope.end <= node.start) {
      scopes.pop();
      scope = scopes.at(-1);
    }
    if (functionEnd <= node.start) functionEnd = 0;
    role.rule?.(node, out);
    if (role.isName) addName(node, role.isKey);
    else if (role.isFunction && functionEnd === 0) functionEnd = node.end;
  }
  return { head, uses: { words: [...words.keys()], numbers } };
}
