/** A named node of a syntax tree, as plain data. Offsets are in UTF-16 units, and lines 1-based. */
export type Syntax = {
  readonly type: string;
  /** What its parent calls it, or `""`. */
  readonly field: string;
  start: number;
  end: number;
  readonly line: number;
  readonly endLine: number;
  readonly parent: Syntax | undefined;
  readonly previous: Syntax | undefined;
  next: Syntax | undefined;
  first: Syntax | undefined;
  last: Syntax | undefined;
  /** Set by a rule: the names inside it are not references. */
  skipped: boolean;
};

export function field(node: Syntax | undefined, name: string): Syntax | undefined {
  let child = node?.first;
  while (child && child.field !== name) child = child.next;
  return child;
}

export function childOfType(node: Syntax | undefined, type: string): Syntax | undefined {
  let child = node?.first;
  while (child && child.type !== type) child = child.next;
  return child;
}

export function children(node: Syntax | undefined): Syntax[] {
  const all: Syntax[] = [];
  for (let child = node?.first; child; child = child.next) all.push(child);
  return all;
}

export function descendants(node: Syntax | undefined, ...types: string[]): Syntax[] {
  const found: Syntax[] = [];
  for (const pending = node ? [node] : []; pending.length > 0; ) {
    const each = pending.pop() as Syntax;
    if (types.includes(each.type)) found.push(each);
    for (let child = each.last; child; child = child.previous) pending.push(child);
  }
  return found;
}
