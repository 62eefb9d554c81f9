import { checkFilter } from "@/lib/flow/check-filter";
import type { Json, JsonObject } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import type * as Collections from "./collections";
import type { Page, Use } from "./common";
import type { ModelApi } from "@/lib/flow/model-apis";
import type { Connection, ConnectionChanges, ModelList, NewConnection } from "./connections";
import type { Operation, OperationSummary } from "./operations";
import type { DeleteQuery } from "./resources";
import type { NewScript, Script, ScriptChanges, ScriptTest } from "./scripts";
import type { NewSecret, Secret, SecretChanges } from "./secrets";
import type { ConnectionTest, TableList } from "./server-connections";
import type { SignIn, SignInStart } from "./sign-ins";
import type { NewTool, Tool, ToolChanges } from "./tools";
import { v1, type CallOptions, type Transport } from "./transport";

/** Except for a script, `id` may also be the name. */
function callsAt<Item, New, Changes>({ json, data }: Transport, root: string) {
  const at = (id: string) => `${root}/${encodeURIComponent(id)}`;
  return {
    /** All of them on one page, by name. */
    list: (options?: CallOptions) => json<Page<Item>>("GET", root, options),
    get: (id: string, options?: CallOptions) => data<Item>("GET", at(id), options),
    create: (body: New, options?: CallOptions) => data<Item>("POST", root, { ...options, body }),
    /** What is left out stays as it was. */
    update: (id: string, body: Changes, options?: CallOptions) => data<Item>("PATCH", at(id), { ...options, body }),
    /** Rejects with `IN_USE` (409), and `details.usedBy`, unless nothing uses it or `force` is set. */
    delete: (id: string, query?: DeleteQuery, options?: CallOptions) =>
      data<null>("DELETE", at(id), { ...options, query }),
    /** The flows, tools and connections that use it. */
    usedBy: (id: string, options?: CallOptions) => data<Use[]>("GET", `${at(id)}/used-by`, options),
  };
}

function recordCalls({ json, data }: Transport) {
  type Item = Collections.CollectionRecord;
  const all = (collection: string) => v1`/collections/${collection}/records`;
  const one = (collection: string, id: string) => v1`/collections/${collection}/records/${id}`;
  const asText = (filter?: Collections.RecordFilter) => {
    checkFilter(filter);
    return filter && stringifyJson(filter);
  };
  return {
    list: async (collection: string, { filter, ...query }: Collections.RecordQuery = {}, options?: CallOptions) =>
      json<Page<Item>>("GET", all(collection), { ...options, query: { ...query, filter: asText(filter) } }),
    async count(collection: string, filter?: Collections.RecordFilter, options?: CallOptions) {
      const call = { ...options, query: { filter: asText(filter) } };
      return (await data<{ count: number }>("GET", v1`/collections/${collection}/count`, call)).count;
    },
    get: (collection: string, id: string, options?: CallOptions) => data<Item>("GET", one(collection, id), options),
    create: (collection: string, body: JsonObject, options?: CallOptions) =>
      data<Item>("POST", all(collection), { ...options, body }),
    /** Sets these fields, and keeps the others. */
    update: (collection: string, id: string, body: JsonObject, options?: CallOptions) =>
      data<Item>("PATCH", one(collection, id), { ...options, body }),
    /** Sets these fields, and drops the others. */
    replace: (collection: string, id: string, body: JsonObject, options?: CallOptions) =>
      data<Item>("PUT", one(collection, id), { ...options, body }),
    delete: (collection: string, id: string, options?: CallOptions) =>
      data<null>("DELETE", one(collection, id), options),
    /** Updates those that the collection's unique fields find, and creates the rest: all or none. */
    upsert: (collection: string, body: JsonObject[], options?: CallOptions) =>
      data<Collections.UpsertResult>("POST", v1`/collections/${collection}/upsert`, { ...options, body }),
  };
}

/** For a connection whose auth is `oauth2-code`. */
const signInCalls = ({ data }: Transport) => ({
  get: (id: string, options?: CallOptions) => data<SignIn>("GET", v1`/connections/${id}/sign-in`, options),
  /** Gives the address at which the person signs in. */
  start: (id: string, body: SignInStart = {}, options?: CallOptions) =>
    data<{ url: string }>("POST", v1`/connections/${id}/sign-in`, { ...options, body }),
  /** `query` is that of the address to which the provider sent them back. Gives the connection. */
  finish: (query: string, options?: CallOptions) =>
    data<{ id: string; name: string }>("POST", v1`/sign-ins`, { ...options, body: { query } }),
  delete: (id: string, options?: CallOptions) => data<null>("DELETE", v1`/connections/${id}/sign-in`, options),
});

export const resourceCalls = (transport: Transport) => ({
  secrets: callsAt<Secret, NewSecret, SecretChanges>(transport, v1`/secrets`),
  connections: {
    ...callsAt<Connection, NewConnection, ConnectionChanges>(transport, v1`/connections`),
    /** Signs in, or asks an API for its base URL. It changes nothing there. */
    test: (id: string, options?: CallOptions) =>
      transport.data<ConnectionTest>("POST", v1`/connections/${id}/test`, options),
    tables: (id: string, options?: CallOptions) =>
      transport.data<TableList>("GET", v1`/connections/${id}/tables`, options),
    /** What a model provider offers, or why that is not known. */
    models: (id: string, query?: { api?: ModelApi }, options?: CallOptions) =>
      transport.data<ModelList>("GET", v1`/connections/${id}/models`, { ...options, query }),
    /** Those of its app and its OpenAPI document, on one page. */
    operations: (id: string, options?: CallOptions) =>
      transport.json<Page<OperationSummary>>("GET", v1`/connections/${id}/operations`, options),
    operation: (id: string, operation: string, options?: CallOptions) =>
      transport.data<Operation>("GET", v1`/connections/${id}/operation`, { ...options, query: { id: operation } }),
  },
  tools: {
    ...callsAt<Tool, NewTool, ToolChanges>(transport, v1`/tools`),
    /** Calls the tool, for real, with this argument. */
    test: (id: string, input: Json = {}, options?: CallOptions) =>
      transport.data<ScriptTest>("POST", v1`/tools/${id}/test`, { ...options, body: input }),
  },
  collections: callsAt<Collections.Collection, Collections.NewCollection, Collections.CollectionChanges>(
    transport,
    v1`/collections`,
  ),
  signIns: signInCalls(transport),
  records: recordCalls(transport),
  automate: {
    scripts: callsAt<Script, NewScript, ScriptChanges>(transport, v1`/automate/scripts`),
    /** Runs a saved script on mock input. Its requests and its writes to collections are real. */
    testScript: (id: string, input: Json = {}, options?: CallOptions) =>
      transport.json<{ data: ScriptTest }>("POST", v1`/automate/scripts/${id}/test`, { ...options, body: input }),
  },
});
