import type { Guesses } from "../../code/flow/values.ts";
import { memoized } from "../../run/collections.ts";

const STORE =
  /prisma|drizzle|supabase|knex|kysely|sequelize|typeorm|mongo|firestore|firebase|convex|sqlalchemy|django\.db|^(pg|postgres|mysql2?|db|sql)$/i;
const QUERY =
  /^(find(One|First|Many|Unique|All|By|_by|_one)\w*|select|where|single|maybeSingle|objects|rpc|eq|get_(row|results))$/;
const CACHE = /cache|remember|redis|get_?or_?set/i;
const IN_PROCESS = /^(react|functools|lru.?cache|cached_property|cachetools)$/;
const namesStore = memoized((name): boolean => STORE.test(name) || QUERY.test(name));

/** What the names of other libraries' members suggest, where their code is not there to read. */
export const libraryGuesses: Guesses = {
  isStored: (path) => path.some(namesStore),
  isCached: (path) => path.some((name) => CACHE.test(name)) && !path.some((name) => IN_PROCESS.test(name)),
  opaque: /^(body|rawBody|raw_body|payload|json|data|locals|detail|params|props|state|message|POST)$/,
  decodes:
    /^(parse|loads?|json\w*|get_json|decode\w*|unmarshal\w*|deserialize\w*|read(Valid\w+)?Body|use[A-Z]\w*|\$?fetch\w*|ref|reactive|defineProps)$/i,
  saves: /^(create|save|insert|update|upsert|sync|build|new)/i,
  carriers: /^(req|request|res|ctx|context|global|globalThis|window|app|fastify|g)$/,
  keeps:
    /^(app\w*|current\w*|self|Rails|Fastify\w+|req|[rR]equest|ctx|\w*[cC]ontext\w*|settings|config(uration)?|extensions|(session_|get)?[sS]tate|getStore|LocalProxy|(Open)?Struct)$/,
  noClient:
    /^(@|\$|current_?)?(user|account|team|org(anization)?|company|customer|models?|services?|storage|dataSources)$/i,
  resolves: /^(inject|resolve|get|getAsync|getBean|getInstance)$/,
};

/** Functions that take an object and the name of a field to read from it. */
export const ACCESSOR =
  /get|pick|pluck|read|field|attr|prop|^path|value|dig|fetch|extract|has|map|[a-z]_?by$/i;

/** The parts of a request that hold strings alone, and so none of the API's objects. */
export const TEXT_ONLY = /^(GET|query|query_params|searchParams|headers|cookies|metadata|env|environ)$/;

/** A URL's parameters, and the calls that give them. A member is spelled with its dot. */
export const URL_QUERY =
  /^(\.?(searchParams|useSearchParams|URLSearchParams|parse_qs)|\.(GET|query|query_params))$/;

/** Functions that only show a value to a person, so that no code reads it afterwards. */
export const LOGS =
  /^(log|info|debug|trace|warn(ing)?|error|exception|dir|p?print(f|ln)?|puts|dump|var_dump|error_log|capture\w*)$/i;

/** Functions that pick the items which are like a literal: `filter(orders, { paid: true })`. */
export const MATCHER = /^(filter|find\w*|where|some|every|reject|remove|partition)$/;

/** What the code of a class holds when its instances answer for another object's fields. */
export const FORWARDS =
  /__getattr__|__get\b|method_missing|delegate_(missing_to|all)|Delegator\b|DelegateClass|setattr\(self|__dict__\.update|assign\(this|instance_variable_set/;

/** Classes whose instance variables Rails hands to a template. */
export const RENDERS = /(Controller|Mailer|Component)$/;

/** Methods by which a schema or a model takes the fields that it declares from an object. */
export const FILLS =
  /parse|validate|construct|^from|^(cast|decode|load|dump|fill|create!?|build|insert\w*)$/i;

/** Java's ways to fill one object from another's properties. */
export const COPIES_FIELDS = /^(copyProperties|convertValue)$/;

/** Base classes that make an answer from the object that they are given. */
export const SERIALIZER = /Serializer|JsonResource|Blueprint|Grape,Entity|Draper/;

/** The keys under which a table's or an export's column names its field. */
export const COLUMN_KEY = /^(key|field|accessor(Key)?|dataIndex|source|prop|sortBy)$/;
