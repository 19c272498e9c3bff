/** A node of a syntax tree, which outlives the parser's. Offsets are in UTF-16 units, and lines 1-based. */
export class Syntax {
  readonly type: string;
  /** What its parent calls it, or `""`. */
  readonly field: string;
  /** False for a keyword or punctuation. */
  readonly named: boolean;
  readonly parent: Syntax | undefined;
  readonly previous: Syntax | undefined;
  readonly #source: string;
  start = 0;
  end = 0;
  line = 0;
  endLine = 0;
  next: Syntax | undefined;
  first: Syntax | undefined;
  last: Syntax | undefined;
  /** Set by a rule of the index: the names inside it are not references. */
  skipped = false;

  /** The node becomes its parent's last child. */
  constructor(type: string, field: string, named: boolean, parent: Syntax | undefined, source: string) {
    this.type = type;
    this.field = field;
    this.named = named;
    this.parent = parent;
    this.previous = parent?.last;
    this.#source = source;
    if (!parent) return;
    if (parent.last) parent.last.next = this;
    else parent.first = this;
    parent.last = this;
  }

  get text(): string {
    return this.#source.slice(this.start, this.end);
  }

  get children(): Syntax[] {
    return children(this);
  }
}

export function field(node: Syntax | undefined, name: string): Syntax | undefined {
  let child = node?.first;
  while (child && child.field !== name) child = child.next;
  return child;
}

export function fields(node: Syntax | undefined, name: string): Syntax[] {
  return children(node).filter((child) => child.field === name);
}

export function previousNamed(node: Syntax | undefined): Syntax | undefined {
  let before = node?.previous;
  while (before && !before.named) before = before.previous;
  return before;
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
