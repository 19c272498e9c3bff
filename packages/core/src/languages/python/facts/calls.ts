import {
  ENTERS,
  type Fact,
  type FactEntry,
  type Span,
  type TypeFact,
} from "../../../code/flow/facts/facts.ts";
import {
  assign,
  block,
  call,
  cast,
  either,
  element,
  formatted,
  keyed,
  list,
  member,
  named,
  object,
  other,
  removed,
  returned,
  spread,
  withKeywords,
} from "../../fact-forms.ts";
import { constructorOf } from "./definitions.ts";
import { mockPatchOf, PATCHES } from "./mocks.ts";

export type CallParts = {
  span: Span;
  callee: Fact;
  args: Fact[];
  keywords: FactEntry[];
  typeAt(index: number): TypeFact;
};

/** The callee's last names, as written: `os.environ.get`. */
function pathOf(fact: Fact): string {
  if (fact.kind === "name") return fact.name;
  if (fact.kind === "import") return fact.module;
  if (fact.kind === "call") return `${pathOf(fact.callee)}()`;
  return fact.kind === "member" ? `${pathOf(fact.object)}.${fact.name}` : "?";
}

export const entering = (manager: Fact): Fact => call(manager, named(manager, ENTERS), [manager]);

function builtin({ span, args, keywords, typeAt }: CallParts, name: string): Fact | undefined {
  const [first, second, third] = args;
  const rest = other(
    span,
    keywords.map(({ value }) => value),
  );
  if (name === "super") return { kind: "self", base: true, ...span };
  // A namespace cannot be read by key as a copy can, and its fields can be set in many ways, so it proves nothing.
  if (name === "SimpleNamespace") return object(span, [...keywords, { value: other(span, args) }]);
  if (name === "dict")
    return args.length === 1 && keywords.length === 0
      ? first
      : object(span, [...args.map((value) => ({ value })), ...keywords]);
  if (!first) return undefined;
  if (name === "Depends") return entering(call(span, first, [spread(other(span, [rest]))]));
  if (name === "getattr" && second) return either(keyed(first, second, "accessor"), third);
  if (name === "setattr" && second?.kind === "string" && third)
    return assign(keyed(first, second, "accessor"), third);
  if (name === "hasattr" && second) return keyed(first, second, "accessor");
  if (name === "isinstance" && second) return { kind: "instance", value: first, type: typeAt(1), ...span };
  if (name === "cast" && second) return cast(second, typeAt(0));
  if (name === "next") return either(element(first), second);
  if (name === "enumerate") return list(span, [list(span, [{ kind: "scalar", ...span }, element(first)])]);
  if (name === "zip")
    return list(span, [
      list(
        span,
        args.map((arg) => element(arg)),
      ),
    ]);
  if (name === "get_object_or_404") return cast(other(span, [...args, rest]), typeAt(0));
  if ((name === "map" || name === "filter") && second) return call(span, member(second, name, span), [first]);
  if (second) return undefined;
  if (/^(type|iter|sync_to_async|async_to_sync)$/.test(name)) return first;
  if (!/^(list|tuple|set|sorted|reversed|min|max)$/.test(name)) return undefined;
  const key = keywords.find((keyword) => keyword.name === "key")?.value;
  const items = key
    ? call(span, member(first, "filter", span), [key])
    : block(span, [rest, list(span, [spread(first)])]);
  return name === "min" || name === "max" ? element(items) : items;
}

/** Calls that run another function later or elsewhere: Celery, RQ, threads and background tasks. */
function deferred({ span, callee, args, keywords }: CallParts, name: string): Fact | undefined {
  const given = (key: string): Fact | undefined => keywords.find((keyword) => keyword.name === key)?.value;
  const packed = (target: Fact, [values = given("args"), named = given("kwargs")]: Fact[]): Fact => {
    const positional = values?.kind === "list" ? values.items : values ? [spread(values)] : [];
    return call(span, target, withKeywords(span, positional, named ? [{ value: named }] : []));
  };
  if (callee.kind === "member" && /^(delay|delay_on_commit|si)$/.test(name))
    return call(span, callee.object, withKeywords(span, args, keywords));
  if (callee.kind === "member" && name === "apply_async") return packed(callee.object, args);
  const thread = name === "Thread" ? given("target") : undefined;
  if (thread) return packed(thread, []);
  const [target, ...passed] = name === "run_in_executor" ? args.slice(1) : args;
  if (target?.kind !== "name" && target?.kind !== "member") return undefined;
  // The callers of a partial give it the rest.
  const rest = name === "partial" ? [spread(other(span, []))] : [];
  const direct = call(span, target, withKeywords(span, [...passed, ...rest], keywords));
  if (name === "partial") return { kind: "function", parameters: [], body: [returned(direct)], ...span };
  return /^(to_thread|run_in_threadpool|run_in_executor|run_sync|add_task|enqueue|async_task)$/.test(name)
    ? direct
    : undefined;
}

function method({ span, args, keywords }: CallParts, of: Fact, name: string): Fact | undefined {
  const [first, second] = args;
  // A URL or a path in `.get()` is a request, not a key.
  if (
    /^(get|pop)$/.test(name) &&
    first?.kind === "string" &&
    /^\w+$/.test(first.value) &&
    keywords.length === 0
  ) {
    const read = member(of, first.value, first, "accessor");
    return either(name === "pop" ? removed(read) : read, second);
  }
  if (name === "setdefault" && first && second)
    return { kind: "assign", target: keyed(of, first, "accessor"), value: second, ...span };
  if (name === "format" && of.kind === "string")
    return formatted(span, of, /\{[^{}]*\}/, [...args, ...keywords.map(({ value }) => value)]);
  if (args.length > 0 || keywords.length > 0) return undefined;
  if (name === "items") return list(span, [list(span, [{ kind: "scalar", ...span }, element(of)])]);
  return name === "values" ? list(span, [element(of)]) : undefined;
}

/** A Django query gives rows of its model, whatever their columns are called. */
function rows({ span, callee, args, keywords }: CallParts, path: string): Fact | undefined {
  const last =
    /^[\w.]*\b[A-Z]\w*\.objects\.(?:\w+\(\)\.)*a?(get|create|first|last|latest|get_or_create|update_or_create)$/.exec(
      path,
    )?.[1];
  if (!last) return undefined;
  let model = callee;
  while (model.kind === "call" || (model.kind === "member" && pathOf(model).includes(".objects"))) {
    model = model.kind === "call" ? model.callee : model.object;
  }
  const row = cast(call(span, callee, withKeywords(span, args, keywords)), {
    kind: "named",
    name: structuredClone(model),
  });
  return last.includes("_or_") ? list(span, [row, { kind: "scalar", ...span }]) : row;
}

/** `namedtuple("Row", "id total")`, whose fields are a text or a list. */
function madeClass(span: Span, name: Fact, fields: Fact): Fact | undefined {
  const items = fields.kind === "list" ? fields.items : [fields];
  const texts = items.map((item) => (item.kind === "list" ? item.items[0] : item));
  if (name.kind !== "string" || !texts.every((text) => text?.kind === "string")) return undefined;
  const members = texts.flatMap(({ value }) => value.match(/\w+/g) ?? []).map((field) => ({ name: field }));
  return {
    kind: "class",
    name: name.value,
    bases: [],
    members: [...members, constructorOf(span, members)],
    ...span,
  };
}

/** The plain fact that a call of the standard library, or of a common framework, stands for. */
export function idiom(made: CallParts): Fact | undefined {
  const { span, callee, args, keywords } = made;
  const [first, second] = args;
  const path = pathOf(callee);
  const name = path.slice(path.lastIndexOf(".") + 1);
  if (first?.kind === "string" && /(^|\.)(environ\.get|getenv)$|^(env|env\.str|config)$/.test(path)) {
    return either({ kind: "environment", name: first.value, ...span }, second);
  }
  if (first && second && /^(namedtuple|NamedTuple|make_dataclass)$/.test(name))
    return madeClass(span, first, second);
  if (PATCHES.test(path)) return mockPatchOf(span, args, keywords);
  if (first && /^asyncio\.(wait_for|shield|run|create_task|ensure_future)$/.test(path)) return first;
  if (path === "asyncio.gather") return list(span, args);
  if (first && /^(copy\.)?(deep)?copy$/.test(path)) return first;
  if (callee.kind === "name" || path === "typing.cast") return builtin(made, name) ?? deferred(made, name);
  if (callee.kind !== "member") return undefined;
  return rows(made, path) ?? method(made, callee.object, name) ?? deferred(made, name);
}
