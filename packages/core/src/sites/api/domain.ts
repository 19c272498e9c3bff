import escapeRegExp from "escape-string-regexp";
import type { Fact } from "../../code/flow/facts/facts.ts";
import { parentOf, referenceName, unitOf } from "../../code/flow/facts/tree.ts";
import type { Unit } from "../../code/flow/facts/unit.ts";
import {
  type Domain,
  type Flow,
  type FramedAccess,
  type FramedCall,
  PLAIN,
  type Untraced,
  type Value,
} from "../../code/flow/values.ts";
import type { Sdk } from "../../providers/usage.ts";
import { memoized } from "../../run/collections.ts";
import { libraryGuesses } from "../hints/libraries.ts";
import { flat, loose } from "../spelling.ts";
import { type Catalog, own, withoutFiller } from "./catalog.ts";
import {
  apiObjectOf,
  dataElement,
  dataMember,
  dataValues,
  eventMember,
  payloadMember,
  replyMember,
} from "./data.ts";
import { typesAt } from "./event-types.ts";
import { handledTypes, registeredTypes } from "./handlers.ts";
import { httpRequests } from "./http.ts";
import { onUntracedClient } from "./injected.ts";
import {
  type ApiValue,
  type ApiValueOf,
  isApi,
  type Provenance,
  type Sender,
  tracked,
  traitsOf,
} from "./values.ts";

/** Calls that give the same client or class again, with other settings. */
const RECONFIGURES = /^(plugin|defaults|with_?[oO]ptions|copy|bind|WithAuthToken|WithEnterpriseURLs)$/;

/** How one API's values come about and pass through code. */
export function apiDomain(flow: Flow, catalog: Catalog, sendsHttp: boolean): Domain {
  const reading = { flow, catalog };
  const telling = new RegExp(catalog.usage.keyword.split(/[-_]/).map(escapeRegExp).join("[-_]?"), "i");
  const { envelope, sdks } = catalog.usage;
  const payloadPath = envelope?.payload.split(".").map(flat);
  const hasWebhooks = envelope || Object.values(sdks).some(({ webhooks }) => webhooks);
  const isTelling = memoized((name): boolean => telling.test(name));

  return {
    isTelling,
    sign: telling,
    guesses: libraryGuesses,
    isData: (value: ApiValue) => value.role !== "sdk" && value.role !== "parameters",
    outside(name, unit) {
      const sdk = catalog.sdkOf(unit);
      const root = sdk?.root.exec(name);
      if (!sdk || root?.index !== 0) return undefined;
      const path = name.slice(root[0].length).split(/[./\\]/);
      return tracked({ role: "sdk", path: withoutFiller(path, sdk), unit, typed: isChecked(unit) });
    },
    member(value: ApiValue, name, access) {
      switch (value.role) {
        case "sdk":
          return sdkMember(flow, catalog, value, name, access);
        case "data":
          return dataMember(catalog, value, name, access);
        case "reply":
          return replyMember(catalog, value, name);
        case "event":
          return eventMember(catalog, value, name, access);
        case "payload":
          return payloadMember(catalog, value, name, access);
        case "parameters":
          return [];
      }
    },
    element: (value: ApiValue, index) =>
      value.role === "data" ? dataElement(catalog, value, index) : [value],
    call: (value: ApiValue, call) => (value.role === "sdk" ? sdkCall(flow, catalog, value, call) : [value]),
    // An SDK's own callback gets an error, then the response.
    calledBack: (value: ApiValue, call, _position, index) =>
      index === 1 ? flow.domain.call(value, call) : [],
    instances: (value: ApiValue, at) => (value.role === "sdk" ? sdkInstances(catalog, value, at) : []),
    genericType(name) {
      const { vagueTypes, listTypes } = catalog.sdkOf(unitOf(name)) ?? {};
      if (listTypes && referenceName(name)?.match(listTypes)) return "list";
      return vagueTypes && referenceName(name)?.match(vagueTypes) ? "any" : undefined;
    },
    declare(value: ApiValue, declared: ApiValue[], isBinding) {
      const typed = declared.some((each) => each.typed);
      const objects = declared.flatMap((each) => apiObjectOf(each) ?? []);
      const event = declared.find((each) => each.role === "event");
      const view = value.view === "own-type" ? undefined : value.view;
      if (value.role === "payload" && event) return [];
      if (value.role === "payload")
        return [tracked({ ...value, typed, view, claimed: objects.length > 0 ? objects : value.claimed })];
      if (value.role === "event")
        return event ? [tracked({ ...value, typed, view, types: value.types ?? event.types })] : [];
      const object = apiObjectOf(value);
      if (isBinding && object && objects.length > 0 && !objects.includes(object)) return [];
      return [
        tracked({ ...value, view, doubtful: false, typed: typed && (!object || objects.includes(object)) }),
      ];
    },
    erase: (value: ApiValue, how) =>
      tracked({
        ...value,
        typed: false,
        view:
          value.view === "schema" || value.view === "partial" ? value.view : how === "any" ? undefined : how,
      }),
    doubt: (value: ApiValue) => tracked({ ...value, typed: false, doubtful: true }),
    narrow(value: ApiValue, at) {
      if (value.role !== "event" && value.role !== "payload") return value;
      const tested = typesAt(reading, at, value.types);
      const types =
        tested ?? (value.role === "payload" ? typesAt(reading, at, handledTypes(reading, at)) : undefined);
      return types === value.types ? value : tracked({ ...value, types });
    },
    recognise(value, access) {
      if (access.fact.kind === "call") {
        const mayReply = sendsHttp && value.path.length > 0;
        return (
          wrappedResult(catalog, value.path, access.fact) ??
          (mayReply ? replies(flow, catalog, value, access as FramedCall) : undefined)
        );
      }
      const isPayload =
        payloadPath && value.path.slice(-payloadPath.length).map(flat).join() === payloadPath.join();
      if (isPayload) return [tracked({ role: "payload", typed: false, doubtful: true })];
      return onUntracedClient(flow, catalog, value, access.fact);
    },
    received(fn) {
      const types = hasWebhooks ? registeredTypes(reading, fn) : undefined;
      if (!types) return [];
      const payload = tracked({ role: "payload", types, typed: false });
      return envelope ? [tracked({ role: "event", path: [], types, typed: false }), payload] : [payload];
    },
  };
}

/** Whether a compiler holds this file to the SDK's types. */
function isChecked({ file, language }: Unit): boolean {
  return language.name === "go" || language.name === "java" || /\.[cm]?tsx?$/i.test(file);
}

function isClientPath(path: string[], sdk: Sdk): boolean {
  const spelled = path.join(".");
  return sdk.clients.some((each) =>
    each === "*" ? /^[A-Z]\w*$/.test(spelled) : withoutFiller(each.split("."), sdk).join(".") === spelled,
  );
}

function sdkMember(
  flow: Flow,
  catalog: Catalog,
  value: ApiValueOf<"sdk">,
  name: string,
  access: FramedAccess | undefined,
): Value[] {
  const sdk = catalog.sdkOf(value.unit);
  if (!sdk) return [];
  const isSame = name === "new" || RECONFIGURES.test(name);
  const member = tracked({ ...value, path: isSame ? value.path : withoutFiller([...value.path, name], sdk) });
  if (!access || !unitOf(access.fact).reader.implicitCalls) return [member];
  const parent = parentOf(access.fact);
  const isCalledHere = !(parent?.kind === "call" && parent.callee === access.fact);
  return isCalledHere && catalog.methodsAt(member.path, sdk).length > 0
    ? [member, ...sdkCall(flow, catalog, member, undefined)]
    : [member];
}

export function senderOf(catalog: Catalog, { sender, unit }: ApiValueOf<"sdk">): Sender {
  return sender ?? { kind: catalog.sdkOf(unit)?.static ? "global" : "injected", unit };
}

function responseTo(call: Fact | undefined, sender: Sender): Provenance {
  return { from: "call", sender, call, path: [] };
}

function sdkCall(
  flow: Flow,
  catalog: Catalog,
  value: ApiValueOf<"sdk">,
  call: FramedCall | undefined,
): Value[] {
  const { path } = value;
  const sdk = catalog.sdkOf(value.unit);
  if (!sdk) return [];
  const callee = call?.fact.callee;
  if (callee?.kind === "member" && RECONFIGURES.test(callee.name)) return [value];
  const methods = catalog.methodsAt(path, sdk);
  if (methods.length === 0 && !value.sender && isClientPath(path, sdk)) {
    const sender: Sender = call ? { kind: "made", call: call.fact } : { kind: "injected", unit: value.unit };
    return [tracked({ ...value, path: [], sender })];
  }
  if (sdk.webhooks?.constructors?.some((each) => loose(path.join(".")).endsWith(loose(each)))) {
    const traits = { ...traitsOf(value), doubtful: false };
    // With no envelope, the API's shapes describe the whole event, which is then its own payload.
    return [
      tracked(
        catalog.usage.envelope ? { role: "event", path: [], ...traits } : { role: "payload", ...traits },
      ),
    ];
  }
  const routed = methods.length === 0 && call ? httpRequests(flow, catalog, call, { path, isSdk: true }) : [];
  const provenance = responseTo(call?.fact, senderOf(catalog, value));
  const paginated =
    path[0] === "paginate" && call?.fact.args[0]
      ? flow.evaluate(call.fact.args[0], call.frame).filter(isApi)
      : [];
  const handed = paginated.flatMap((each) => (each.role === "sdk" ? catalog.methodsAt(each.path, sdk) : []));
  const responses = [...methods, ...routed, ...handed].flatMap(({ operation }) => {
    const shape = own(catalog.apiShapes.operations, operation)?.returns ?? { kind: "scalar" };
    if (sdk.wrapsReplies && path.at(-1) !== "paginate")
      return [tracked({ role: "reply", shape, provenance, ...traitsOf(value) })];
    return dataValues(catalog, shape, provenance, value);
  });
  if (responses.length > 0) return responses;
  // `Invoice.construct_from(data)` and `new Invoice()` make an object with no request.
  const isBuilt = /^(construct|from|model_?validate|parse|refresh)/i.test(path.at(-1) ?? "");
  const built =
    value.sender || !call
      ? []
      : sdkInstances(catalog, { ...value, path: isBuilt ? path.slice(0, -1) : path }, call.fact);
  if (built.length > 0) return built;
  return (call?.fact.args.length ?? 0) === 0 ? [value] : [PLAIN];
}

function sdkInstances(catalog: Catalog, value: ApiValueOf<"sdk">, at: Fact): Value[] {
  const unit = unitOf(at);
  const sdk = catalog.sdkOf(value.unit);
  const { path } = value;
  if (!sdk) return [];
  const typed = isChecked(unit);
  const name = path.at(-1) ?? "";
  const object = path.length > 0 ? catalog.objectAt(path) : undefined;
  const operation = path.length > 0 ? catalog.parametersAt(path) : undefined;
  const client = (below: string[], sender: Sender = { kind: "injected", unit }): Value[] => [
    tracked({ role: "sdk", path: below, unit, sender, typed }),
  ];
  if (!object && !operation && isClientPath(path, sdk)) return client([], value.sender);
  const { envelope } = catalog.usage;
  if (envelope?.object) {
    const type = name.endsWith("Event") ? catalog.eventNamed(name) : undefined;
    if (type || flat(path.join("")) === flat(envelope.object))
      return [tracked({ role: "event", path: [], types: type ? [type] : undefined, typed })];
    if (flat(path.join("")) === flat(envelope.object + envelope.payload))
      return [tracked({ role: "payload", typed })];
  }
  if (operation) return [tracked({ role: "parameters", operation, typed })];
  if (object) return dataValues(catalog, { kind: "object", name: object }, { from: "type" }, { typed });
  // The type of one resource of a client: `OrdersResource`, `OrderService`.
  const resource = name.replace(/(Resource|Service)$/, "");
  return resource === name ? [] : client([...path.slice(0, -1), resource]);
}

/** The SDK's object, from a library around the SDK whose method is named for it. */
function wrappedResult(catalog: Catalog, callee: string[], call: Fact): Value[] | undefined {
  const unit = unitOf(call);
  const sdk = catalog.sdkOf(unit);
  const type = sdk?.resultType && callee.at(-1)?.match(sdk.resultType)?.[1];
  const name = type && catalog.objectAt([type]);
  if (!name) return undefined;
  const provenance = responseTo(call, { kind: "injected", unit });
  return dataValues(catalog, { kind: "object", name }, provenance, { typed: false });
}

function replies(flow: Flow, catalog: Catalog, callee: Untraced, call: FramedCall): Value[] | undefined {
  const values = httpRequests(flow, catalog, call, callee).flatMap(
    ({ operation, doubtful, settings, isParsed }) => {
      const shape = own(catalog.apiShapes.operations, operation)?.returns ?? { kind: "scalar" };
      const provenance = responseTo(call.fact, { kind: "http", call: call.fact, settings });
      const traits = { typed: false, doubtful };
      return isParsed
        ? dataValues(catalog, shape, provenance, traits)
        : [tracked({ role: "reply", shape, provenance, ...traits })];
    },
  );
  return values.length > 0 ? values : undefined;
}
