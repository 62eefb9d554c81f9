import { LRUCache } from "lru-cache";
import type { App } from "@/lib/apps";
import type { Json, JsonObject } from "@/lib/flow/json";
import { parseInSlices } from "@/lib/flow/json-slices";
import { cached } from "@/lib/flow/lazy";
import { DEFAULT_SIZE_LIMITS } from "@/lib/flow/limits";
import { expandOperation } from "@/lib/openapi/expand";
import { summaryOf, type Api, type Operation, type OperationSummary } from "@/lib/openapi/operation";
import type { Database } from "../../db";
import type { ConnectionOf, HttpSettings } from "../../db/resource";

/** The operations of a connection's app, and then those of its document. */
export interface ConnectionApi {
  baseUrl: string;
  server?: string;
  summaries: OperationSummary[];
  /** Expanded, so it has no references. */
  operation(id: string): Operation | undefined;
  appOf(id: string): App | undefined;
  /** Only for an MCP server, whose operations are its tools. */
  mcp?: {
    schemaOf(id: string): JsonObject | undefined;
    call(id: string, input: JsonObject, signal: AbortSignal, timeoutMs?: number): Promise<Json>;
  };
}

const KEPT = { max: 32, ttl: 30 * 60_000, ttlAutopurge: true, updateAgeOnGet: true };
const LIMITS = { ...DEFAULT_SIZE_LIMITS, jsonDepth: 1000 };

/** Some documents list the key as a parameter, and the connection sends that itself. */
function withoutKey(operation: Operation, { auth, baseUrl }: HttpSettings): Operation {
  const inBaseUrl = [...new URL(baseUrl).searchParams.keys()].map((name) => `query ${name}`);
  const own = "name" in auth ? [`${auth.type} ${auth.name}`.toLowerCase()] : [];
  const parameters = operation.parameters
    .filter((one) => !own.includes(`${one.in} ${one.name}`.toLowerCase()))
    .map((one) => (inBaseUrl.includes(`${one.in} ${one.name}`) ? { ...one, required: false } : one));
  return { ...operation, parameters };
}

async function load(db: Database, { id, settings }: ConnectionOf<HttpSettings>): Promise<ConnectionApi> {
  const { findApp, apiOfApp } = await import("@/lib/apps");
  const app = findApp(settings.app);
  const text = settings.openapi && (await db.resources.document(id));
  const document = text ? ((await parseInSlices(text, LIMITS)) as unknown as Api) : undefined;
  const ofApp = new Map((app ? (await apiOfApp(app)).operations : []).map((one) => [one.id, one]));
  const all = new Map([
    ...ofApp,
    ...(document?.operations ?? []).flatMap((one) => (ofApp.has(one.id) ? [] : [[one.id, one] as const])),
  ]);
  const expanded = new LRUCache<string, Operation>({
    max: 100,
    memoMethod: (name) =>
      expandOperation(withoutKey(all.get(name) as Operation, settings), document ?? { schemas: [] }),
  });
  return {
    baseUrl: settings.baseUrl,
    server: document?.server,
    summaries: [...all.values()].map(summaryOf),
    operation: (name) => (all.has(name) ? expanded.memo(name) : undefined),
    appOf: (name) => (ofApp.has(name) ? app : undefined),
  };
}

const heldBy = cached((_db: Database) => new LRUCache<string, Promise<ConnectionApi>>(KEPT));

/** Read once for each revision of the connection. */
export function apiOf(db: Database, connection: ConnectionOf<HttpSettings>): Promise<ConnectionApi> {
  const held = heldBy(db);
  const key = `${connection.id} ${connection.revision}`;
  const known = held.get(key);
  if (known) return known;
  const loading = load(db, connection);
  held.delete(`${connection.id} ${connection.revision - 1}`);
  held.set(key, loading);
  loading.catch(() => held.delete(key));
  return loading;
}
