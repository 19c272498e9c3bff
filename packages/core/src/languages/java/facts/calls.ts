import type { Fact, FactEntry, Span } from "../../../code/flow/facts/facts.ts";
import { field, type Syntax } from "../../../code/syntax.ts";
import {
  all,
  assign,
  block,
  call,
  cast,
  either,
  element,
  entry,
  equals,
  formatted,
  keyed,
  list,
  member,
  named,
  object,
  other,
  shared,
  spanOf,
  spread,
  textOf,
} from "../../fact-forms.ts";
import { type Scope, staticOf } from "./names.ts";

type Call = { span: Span; on: Fact; name: string; at: Span; args: Fact[]; receiver: string };

/** What one call of a builder sets: `setCoupon(x)`, `addItem(x)`, `putExtraParam("k", x)`, `maxTokens(x)`. */
function builderEntry({ span, name, at, args }: Call): FactEntry | undefined {
  const [first, second] = args;
  if (!first) return undefined;
  if (/^put(Extra|Additional)/.test(name) && second) return entry(first, second);
  const [, verb, all, field = name] = /^(set|add|put)(All)?([A-Z].*)$/.exec(name) ?? [];
  if (verb === "put" && second) return { name: field, at, value: object(span, [entry(first, second)]) };
  return {
    name: field,
    at,
    value: verb === "add" && !all ? list(span, args) : args.length > 1 ? other(span, args) : first,
  };
}

/** A builder is the object that it builds: one written as a chain is a literal, one in a variable is assigned to. */
function built(made: Call, scope: Scope): Fact | undefined {
  const { span, on, name, args, receiver } = made;
  if (on.kind === "global" && name === "builder" && args.length === 0)
    return { ...object(span, []), type: { kind: "named", name: on } };
  const chained = on.kind === "object" && on.type !== undefined;
  const variable = /^\w+/.exec(receiver)?.[0] ?? "";
  if (!chained && !(scope.builders.has(variable) && !receiver.includes(".build()"))) return undefined;
  if (name === "build") {
    const type = chained && on.type?.kind === "named" ? on.type.name : undefined;
    // A client's builder holds the options that its constructor would take.
    const isClient = type?.kind === "global" && /Client(Async)?$/.test(type.candidates[0] ?? "");
    return isClient && chained ? call(span, type, [object(span, on.entries)]) : block(span, [on]);
  }
  const added = builderEntry(made);
  if (!added) return on;
  if (chained) {
    const earlier = on.entries.find((one) => one.name === added.name)?.value;
    if (earlier?.kind !== "list" || added.value.kind !== "list")
      return { ...on, entries: [...on.entries, added], ...span };
    earlier.items.push(...added.value.items);
    return on;
  }
  const target =
    added.name && added.at
      ? member(named(span, variable), added.name, added.at)
      : element(named(span, variable));
  return block(span, [on, assign(target, added.value), named(span, variable)]);
}

function staticIdiom({ span, name, at, args, receiver }: Call): Fact | undefined {
  const [first] = args;
  const path = `${receiver.split(".").at(-1)}.${name}`;
  if (/^(\w*List\.of|Set\.of|Stream\.of|Arrays\.asList|Collections\.singleton(List)?)$/.test(path))
    return list(span, args);
  if (/^(\w*Map\.of|Collections\.singletonMap)$/.test(path)) {
    return object(
      span,
      args.flatMap((value, index) => (index % 2 === 1 ? entry(args[index - 1] ?? value, value) : [])),
    );
  }
  if (!first) return undefined;
  if (/^(Optional\.of(Nullable)?|Objects\.requireNonNull|CompletableFuture\.completedFuture)$/.test(path))
    return first;
  if (path === "CompletableFuture.supplyAsync") return call(span, first, []);
  if (path === "JsonParser.parseString") return first;
  if (path === "StreamSupport.stream") return first;
  // An SDK's static setter for what its builder keeps from ordinary use.
  const [, forced] = /^unsafeSet(\w+)$/.exec(name) ?? [];
  if (forced && args[1]) {
    const set = { name: forced, at, value: args[1] };
    if (first.kind === "object") return { ...first, entries: [...first.entries, set], ...span };
    return shared(first, (builder) => [
      assign(member(first.kind === "name" ? { ...first } : builder(), forced, at), set.value),
      builder(),
    ]);
  }
  if (path === "Objects.equals" && args[1]) return equals(span, first, args[1]);
  if (first.kind !== "string") return undefined;
  if (/^System\.(getenv|getProperty)$/.test(path)) return { kind: "environment", name: first.value, ...span };
  return path === "String.format" ? formatted(span, first, /%[\d$.]*[a-z]/, args.slice(1)) : undefined;
}

/** An `Optional` is read as the value in it. The same names on a stream are left for the engine. */
function optionalIdiom({ span, on, name, args: [first], receiver }: Call): Fact | undefined {
  if (/^(findFirst|findAny|getFirst|getLast)$/.test(name) && !first) return element(on);
  if (name === "orElseThrow" || (name === "get" && !first)) return on;
  if (!first) return undefined;
  if (name === "orElse") return either(on, first);
  if (name === "orElseGet") return either(on, call(span, first, []));
  const onStream = /[sS]tream(\(\)|\.of|Support)/.test(receiver.replace(/^.*\.find(First|Any)\(\)/s, ""));
  if (name === "ifPresent" || (!onStream && /^(map|flatMap)$/.test(name))) return call(span, first, [on]);
  return !onStream && name === "filter"
    ? shared(on, (value) => [call(span, first, [value()]), value()])
    : undefined;
}

/** A future is read as its value too. */
function futureIdiom({ span, on, name, args: [first] }: Call): Fact | undefined {
  if (!first) return /^(join|block|toCompletableFuture)$/.test(name) ? on : undefined;
  if (
    /^(then(Apply|Compose|Accept)|handle)(Async)?$/.test(name) &&
    (name[0] === "t" || first.kind === "function")
  )
    return call(span, first, [on]);
  if (name === "exceptionally") return either(on, call(span, first, []));
  return name === "whenComplete" ? shared(on, (value) => [call(span, first, [value()]), value()]) : undefined;
}

/** Gson and Jackson: the same JSON, as a tree or as an object of a class. */
function jsonIdiom({ on, name, args: [first, type] }: Call): Fact | undefined {
  if (!first) return /^(getAsJson(Object|Array)|getRawJsonObject|spliterator)$/.test(name) ? on : undefined;
  if (!/^(readTree|readValue|fromJson|convertValue|valueToTree|toJsonTree)$/.test(name)) return undefined;
  return type?.kind === "global" && !/(Map|Json\w+|Object)$/.test(type.candidates[0] ?? "")
    ? cast(first, { kind: "named", name: type })
    : first;
}

function collectionIdiom({ span, on, name, at, args }: Call): Fact | undefined {
  const [first, second] = args;
  if (/^(stream|toList|collect|iterator)$/.test(name))
    return name === "collect" ? block(span, [...args, on]) : list(span, [spread(on)]);
  if (!first) return undefined;
  if (/^(max|min)$/.test(name) && !second) return block(span, [first, element(on)]);
  if (/^equals(IgnoreCase)?$/.test(name)) return equals(span, on, first);
  if (name === "contains" && first.kind !== "string") return equals(span, first, on);
  if (name === "add" && !second) return call(span, member(on, "push", at), args);
  if (name === "put" && second) return assign(keyed(on, first, "accessor"), second);
  if (name === "get" && first.kind === "scalar") return element(on);
  const byKey =
    /^(get|getOrDefault|containsKey|has|path|(get|opt)(As)?(String|Long|Int|Boolean|JSON\w+|Json\w+))$/.test(
      name,
    );
  return byKey && first.kind === "string" && /^\w+$/.test(first.value)
    ? either(keyed(on, first, "accessor"), second)
    : undefined;
}

export function callOf(node: Syntax, scope: Scope): Fact {
  const [target, method] = [field(node, "object"), field(node, "name") ?? node];
  const [span, at] = [spanOf(node), spanOf(method)];
  const on = target && scope.read(target, scope);
  const args = all(field(node, "arguments"), scope);
  if (!on) return call(span, staticOf(method, scope) ?? named(at, method.text), args);
  const made = { span, on, name: method.text, at, args, receiver: textOf(node, "object") };
  const known =
    built(made, scope) ??
    jsonIdiom(made) ??
    (on.kind === "global"
      ? staticIdiom(made)
      : (optionalIdiom(made) ?? futureIdiom(made) ?? collectionIdiom(made)));
  return known ?? call(span, member(on, made.name, at), args);
}
