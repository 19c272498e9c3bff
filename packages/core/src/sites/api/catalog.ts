import { type ApiShapes, objectsIn, type Shape } from "../../api/timeline/shapes.ts";
import type { Unit } from "../../code/flow/facts/unit.ts";
import { wordsOf } from "../../code/names.ts";
import type { Sdk, Usage } from "../../providers/usage.ts";
import { append, memoized, memoizedWeakly, once } from "../../run/collections.ts";
import { flat, loose } from "../spelling.ts";

/** An indirect one reaches the operation under a name that the API's description does not have. */
export type Method = { operation: string; name: string; isIndirect?: boolean };

/** The apiShapes, looked up by the names that code in any language uses. */
export type Catalog = {
  apiShapes: ApiShapes;
  usage: Usage;
  sdkOf(unit: Unit): Sdk | undefined;
  fields(object: string): Record<string, Shape>;
  /** The API's name for a member as this file's language spells it, if it is one of `names`. */
  nameAmong(names: Record<string, unknown>, member: string, unit: Unit): string | undefined;
  methodsAt(path: string[], sdk: Sdk | undefined): Method[];
  /** Whether some method ends so. It spares tracing the receivers of all other calls. */
  mayBeMethod(path: string[], sdk: Sdk | undefined): boolean;
  objectAt(path: string[]): string | undefined;
  parametersAt(path: string[]): string | undefined;
  /** The SDK's path for an object's resource, whose methods its instances have too. */
  resourceOf(object: string): string[];
  /** The event type that a constant, a type or a handler is named after. */
  eventNamed(name: string): string | undefined;
  /** Whether some event has this object as its payload. */
  isEventObject(object: string): boolean;
  /** The objects that have a field of this name. */
  owners(field: string): string[];
  /** The fields through which an object is reached. */
  leads(object: string): string[];
};

export function own<Item>(record: Record<string, Item>, key: string): Item | undefined {
  return Object.hasOwn(record, key) ? record[key] : undefined;
}

/** By whole name, and by last part for the many ways in which SDKs export one type. */
function typeTable(types: Record<string, string>): (path: string[]) => string | undefined {
  const tables = once(() => {
    const [whole, last] = [new Map<string, string>(), new Map<string, string[]>()];
    for (const [name, value] of Object.entries(types)) {
      if (!whole.has(loose(name))) whole.set(loose(name), value);
      append(last, flat(name.split(".").at(-1) ?? ""), value);
    }
    return { whole, last };
  });
  return (path) => {
    const { whole, last } = tables();
    const exact = own(types, path.join(".")) ?? whole.get(loose(path.join(".")));
    const namesakes = new Set(last.get(flat(path.at(-1) ?? "")));
    return exact ?? (namesakes.size === 1 ? [...namesakes][0] : undefined);
  };
}

export function createCatalog(apiShapes: ApiShapes, usage: Usage): Catalog {
  const methods = new Map<string, Method[]>();
  const verbs = new Set<string>();
  for (const [operation, { methods: names, routed = [] }] of Object.entries(apiShapes.operations)) {
    for (const name of [...names, ...routed]) {
      append(methods, loose(name), { operation, name, isIndirect: routed.includes(name) });
      verbs.add(loose(name.split(".").at(-1) ?? ""));
    }
  }
  const events = new Map(Object.keys(apiShapes.events).map((type) => [flat(type), type]));
  const graph = once(() => {
    const [owners, leads] = [new Map<string, string[]>(), new Map<string, string[]>()];
    for (const [object, fields] of Object.entries(apiShapes.objects)) {
      for (const [field, shape] of Object.entries(fields)) {
        append(owners, field, object);
        for (const reached of objectsIn(shape)) append(leads, reached, field);
      }
    }
    return { owners, leads };
  });
  const eventObjects = new Set(Object.values(apiShapes.events).flatMap(objectsIn));
  const flatNames = memoizedWeakly(
    (names: object) => new Map(Object.keys(names).map((name) => [flat(name), name])),
  );
  const sdkOf = (unit: Unit): Sdk | undefined => usage.sdks[unit.language.name];
  const methodSpellings = (path: string[], sdk: Sdk | undefined): string[] => [
    path.join("."),
    ...(sdk?.methodNames?.(path) ?? []),
  ];
  const lookUp = (path: string[], sdk: Sdk | undefined): Method[] =>
    methodSpellings(path, sdk)
      .map((name) => methods.get(loose(name)))
      .find(Boolean) ??
    methods
      .get(loose(sdk?.standsFor?.(path)?.join(".") ?? ""))
      ?.map((method) => ({ ...method, isIndirect: true })) ??
    [];
  const methodsFor = memoized((sdk: Sdk | undefined) =>
    memoized((lines) => lookUp(lines ? lines.split("\n") : [], sdk)),
  );

  return {
    apiShapes,
    usage,
    sdkOf,
    fields: (object) => own(apiShapes.objects, object) ?? {},
    nameAmong(names, member, unit) {
      if (Object.hasOwn(names, member)) return member;
      // Ruby's objects also answer to `name?` for a boolean.
      if (member.endsWith("?") && Object.hasOwn(names, member.slice(0, -1))) return member.slice(0, -1);
      if (!respellsFields(unit.language.name)) return undefined;
      const table = flatNames(names);
      const getter = sdkOf(unit)?.fieldName;
      return (
        table.get(flat((getter && member.match(getter)?.[1]) || member)) ??
        table.get(flat(member.replace(/^get(?=[A-Z])/, "")))
      );
    },
    methodsAt: (path, sdk) => methodsFor(sdk)(path.join("\n")),
    mayBeMethod: (path, sdk) =>
      methodSpellings(path, sdk).some((name) => verbs.has(loose(name.split(".").at(-1) ?? ""))) ||
      sdk?.standsFor?.(path) !== undefined ||
      sdk?.standsFor?.(path.slice(-1)) !== undefined ||
      (sdk?.methodNames !== undefined && /^[a-z_]+$|^[A-Z]/.test(path.at(-1) ?? "")),
    objectAt: typeTable(apiShapes.types),
    parametersAt: typeTable(apiShapes.parameterTypes),
    resourceOf: memoized((object) =>
      (Object.keys(apiShapes.types).find((name) => apiShapes.types[name] === object) ?? object).split("."),
    ),
    eventNamed(name) {
      const words = wordsOf(name)
        .filter((word) => word !== usage.keyword)
        .join(" ");
      const core = words.replace(
        /^(?:(?:handle|on|process|when|event|type) )+|(?: (?:event|handler|job|webhook|listener))+$/g,
        "",
      );
      return events.get(flat(name)) ?? events.get(flat(core));
    },
    isEventObject: (object) => eventObjects.has(object),
    owners: (field) => graph().owners.get(field) ?? [],
    leads: memoized((object) => [...new Set(graph().leads.get(object))]),
  };
}

/** These SDKs write `current_period_end` as `CurrentPeriodEnd`. Elsewhere such a name is the repository's own. */
export function respellsFields(language: string): boolean {
  return language === "go" || language === "java";
}

export function withoutFiller(path: string[], sdk: Sdk): string[] {
  return path.filter((name) => name !== "" && !sdk.filler?.includes(name));
}
