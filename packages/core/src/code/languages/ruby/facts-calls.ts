import type { Fact, Span } from "../../flow/facts.ts";
import {
  call,
  cast,
  either,
  element,
  equals,
  keyed,
  list,
  member,
  not,
  other,
  self,
  shared,
  spread,
} from "../fact-forms.ts";

/** `at` is the method's name. Keywords and a block are among `args`. */
export type Call = { span: Span; receiver?: Fact; name: string; at: Span; args: Fact[] };

const UNCHANGED =
  /^(freeze|dup|deep_dup|clone|presence|class|itself|with_indifferent_access|(deep_)?(symbolize|stringify)_keys!?|to_unsafe_h|permit!)$/;
const JOBS = /^perform_(later|now|async|inline|in|at)$/;
const ROWS = /^(find|find_by\w*!?|find_or_\w+!?|find_sole_by)$/;

function isConstant(fact: Fact | undefined, name: string): boolean {
  return fact?.kind === "global" && fact.candidates.at(-1) === name;
}

/** The method that a test double replaces: `allow(X).to receive(:list)`, `X.stubs(:list)`. */
function doubled({ span, receiver, name, args: [first, ...rest] }: Call): Fact | undefined {
  if (receiver && first?.kind === "string" && /^(stubs?|expects)$/.test(name))
    return other(span, [keyed(receiver, first, "accessor"), ...rest]);
  const target =
    receiver?.kind === "call" && /^(to|not_to|to_not)$/.test(name) ? receiver.args[0] : undefined;
  let matcher = first;
  while (matcher?.kind === "member" || (matcher?.kind === "call" && matcher.callee.kind === "member")) {
    matcher = matcher.kind === "member" ? matcher.object : matcher.callee;
  }
  if (!target || !first || matcher?.kind !== "call" || matcher.callee.kind !== "name") return undefined;
  const [method] = matcher.args;
  if (!/^(have_)?received?$/.test(matcher.callee.name) || method?.kind !== "string") return undefined;
  return other(span, [keyed(target, { ...method }, "accessor"), first, ...rest]);
}

function bare({ span, name, args }: Call): Fact | undefined {
  if (name === "raise" || name === "fail") return { kind: "exit", value: other(span, args), ...span };
  if (name === "new") return call(span, self(span), args);
  if (name === "Array" && args[0]) return list(span, [spread(args[0])]);
  return name === "lambda" || name === "proc" ? args[0] : undefined;
}

function lookup({ span, name, args }: Call, receiver: Fact): Fact | undefined {
  const [first, second] = args;
  if (!first) return undefined;
  if (name === "dig")
    return args.reduce(
      (of, key) => (key.kind === "scalar" ? element(of) : keyed(of, key, "accessor")),
      receiver,
    );
  if (name === "fetch") {
    const environment = isConstant(receiver, "ENV") && first.kind === "string";
    return either(
      environment ? { kind: "environment", name: first.value, ...span } : keyed(receiver, first, "accessor"),
      second,
    );
  }
  if (name === "values_at")
    return shared(receiver, (of) => [
      list(
        span,
        args.map((key) => keyed(of(), key, "accessor")),
      ),
    ]);
  if (first.kind !== "string") return undefined;
  if (/^((has_)?key\?|respond_to\?)$/.test(name)) return keyed(receiver, first, "accessor");
  if (!/^(try!?|(public_)?send)$/.test(name)) return undefined;
  const reached = keyed(receiver, first, "accessor");
  return second ? call(span, reached, args.slice(1)) : reached;
}

/** The plain fact that a call of the standard library, or of Rails, stands for. */
export function idiom(made: Call): Fact | undefined {
  const { span, receiver, name, at, args } = made;
  const [first] = args;
  if (!receiver) return bare(made);
  if (name === "new") return call(span, receiver, args);
  if (!first && UNCHANGED.test(name)) return receiver;
  if (!first && name === "values") return list(span, [element(receiver)]);
  if (name === "nil?" || name === "blank?") return not(receiver);
  if (JOBS.test(name)) {
    const job =
      receiver.kind === "call" && receiver.callee.kind === "member" ? receiver.callee.object : receiver;
    return call(
      span,
      member(call(span, job, []), "perform", at),
      /_(in|at)$/.test(name) ? args.slice(1) : args,
    );
  }
  if (!first) return undefined;
  if (/^(is_a|kind_of|instance_of)\?$/.test(name))
    return { kind: "instance", value: receiver, type: { kind: "named", name: first }, ...span };
  if (name === "in?" || name === "eql?") return equals(span, receiver, first);
  if (name === "include?" && first.kind !== "string") return equals(span, first, receiver);
  if (name === "start_with?") return call(span, member(receiver, "startsWith", at), args);
  if (name === "then" && first.kind === "function") return call(span, first, [receiver]);
  if (name === "tap" && first.kind === "function")
    return shared(receiver, (value) => [call(span, first, [value()]), value()]);
  // An Active Record query gives a row of its model, whatever its columns are called.
  if (receiver.kind === "global" && ROWS.test(name) && first.kind !== "function") {
    return cast(call(span, member(receiver, name, at), args), { kind: "named", name: { ...receiver } });
  }
  return lookup(made, receiver) ?? doubled(made);
}
