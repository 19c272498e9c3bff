import type { Fact } from "../../code/flow/facts/facts.ts";
import { parentOf, unitOf } from "../../code/flow/facts/tree.ts";
import type { Unit } from "../../code/flow/facts/unit.ts";
import { mayBeLost } from "../../code/flow/untraced.ts";
import type { Flow, Untraced, Value } from "../../code/flow/values.ts";
import { flat } from "../spelling.ts";
import { type Catalog, withoutFiller } from "./catalog.ts";
import { tracked } from "./values.ts";

/** The API's method that a member is, where its client cannot be traced and only the names say so. */
export function onUntracedClient(
  flow: Flow,
  catalog: Catalog,
  value: Untraced,
  member: Fact,
): Value[] | undefined {
  const [unit, { isTelling }] = [unitOf(member), flow.domain];
  if (value.path.some(isTelling) || (value.kind === "unknown" && isTelling(unit.text)))
    return injected(catalog, value.path, unit, isTelling);
  // With only the method's spelling to go by, it may still be anything.
  const mayBeIt = isSpelledOut(member) && mayBeLost(flow, { ...value, path: value.path.slice(0, -2) });
  const guessed = mayBeIt && injected(catalog, value.path, unit, isTelling);
  return guessed && namesClient(flow, catalog, unit) ? [...guessed, value] : undefined;
}

/** `context.shop.orders.pay`: a method of the API, on a client that cannot be traced. */
function injected(
  catalog: Catalog,
  names: string[],
  unit: Unit,
  isTelling: (name: string) => boolean,
): Value[] | undefined {
  const sdk = catalog.sdkOf(unit);
  if (!sdk || names.length < 3) return undefined;
  for (let at = 1; at < names.length - 1; at += 1) {
    const path = withoutFiller(names.slice(at), sdk);
    const spelled = flat(path.join(""));
    // Exactly as the client spells it: a database's `subscription.create` is no `subscriptions.create`.
    const resource = flat(path.slice(0, -1).join(""));
    const isMethod = catalog
      .methodsAt(path, sdk)
      .some(
        ({ name }) =>
          flat(name) === spelled || (sdk.methodNames && flat(name.replace(/\w+$/, "")) === resource),
      );
    if (!isMethod && !sdk.webhooks?.constructors?.some((each) => flat(each) === spelled)) continue;
    const owner = names.slice(0, at).join();
    const doubtful =
      !isTelling(owner) && !sdk.clients.some((each) => each.length > 1 && flat(owner).includes(flat(each)));
    return [tracked({ role: "sdk", path, unit, sender: { kind: "injected", unit }, typed: false, doubtful })];
  }
  return undefined;
}

/** A model's `user.charges.create` is spelled like a request too, so the code must name a client's class somewhere. */
function namesClient({ program }: Flow, catalog: Catalog, unit: Unit): boolean {
  const isMade = (path: string): boolean =>
    /^\*?$/.test(path) || program.holding(path.split(".").at(-1) ?? "", unit.language).length > 0;
  return catalog.sdkOf(unit)?.clients.some(isMade) ?? false;
}

/** A call such as `x.projects.get(…)`. Not `data["projects"].get`, nor `projects.get` on a variable. */
function isSpelledOut(method: Fact): boolean {
  const isCalled = parentOf(method)?.kind === "call" || unitOf(method).reader.implicitCalls;
  const holder = method.kind === "member" && isCalled ? method.object : undefined;
  const resource = holder?.kind === "call" ? holder.callee : holder;
  return resource?.kind === "member" && resource.form === "read";
}
