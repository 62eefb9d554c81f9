import { z } from "zod";
import { jsonEqual, type Json } from "@/lib/flow/json";
import { parseJson } from "@/lib/flow/json-text";
import { jsonObjectSchema } from "@/lib/flow/schema";
import { messageOf } from "@/lib/flow/step-error";
import { ApiError, type CollectionChanges } from "@/lib/sdk";
import * as schemas from "@/lib/sdk/collections";
import { hasRole } from "../../base/actor";
import { openCollection } from "../../project/collections/records";
import { permitOf } from "../../project/collections/rules";
import type { SettingsByKind } from "../../db/resource";
import { changedMeanwhile, resourceRoutes, type Caller } from "./resource-routes";
import { route } from "./route";

function withChanges(old: SettingsByKind["collection"], changes: CollectionChanges, { actor }: Caller) {
  const settings = { ...old, ...changes };
  if (!jsonEqual(settings.rules, old.rules) && !hasRole(actor, "owner"))
    throw new ApiError(403, "FORBIDDEN", "Only an owner may set a collection's rules.");
  return settings;
}

function filterOf({ filter }: { filter?: string }): Json | undefined {
  try {
    return filter === undefined ? undefined : parseJson(filter);
  } catch (error) {
    throw new ApiError(400, "INVALID_JSON", `The filter is not valid JSON: ${messageOf(error)}.`);
  }
}

// Anyone in the project may call these, and the collection's rules decide.
const role = "viewer";

const changeRoute = (method: "PATCH" | "PUT", summary: string) =>
  route({
    method,
    path: "/collections/:name/records/:id",
    summary,
    role,
    body: jsonObjectSchema,
    data: schemas.recordSchema,
    async handle({ actor, params, body }, { db }) {
      const collection = await openCollection(db, actor, params.name);
      return { data: await collection.update(params.id, body, { replace: method === "PUT" }) };
    },
  });

export const collectionRoutes = [
  ...resourceRoutes({
    kind: "collection",
    path: "/collections",
    // Deleting a collection would go round its rules.
    roles: { read: "viewer", write: "editor", delete: "owner" },
    schemas: {
      create: schemas.newCollectionSchema,
      update: schemas.collectionChangesSchema,
      view: schemas.collectionSchema,
    },
    create: ({ name, ...given }, caller) => ({
      name,
      settings: withChanges({ fields: [], unique: [], rules: {} }, given, caller),
    }),
    update(old, { revision = old.revision, ...changes }, caller) {
      // Fields decide which writes succeed, and the refusal of a change tells of the records.
      if ((["read", "update"] as const).some((action) => permitOf(old.settings.rules, caller.actor, action) !== "all"))
        throw new ApiError(
          403,
          "FORBIDDEN",
          `Changing "${old.name}" needs the right to read and update all its records.`,
        );
      if (revision !== old.revision) throw changedMeanwhile(old);
      return { name: old.name, settings: withChanges(old.settings, changes, caller) };
    },
  }),
  route({
    method: "GET",
    path: "/collections/:name/records",
    summary: "List a collection's records, oldest first",
    role,
    query: schemas.recordQuerySchema,
    list: true,
    data: schemas.recordSchema,
    async handle({ actor, params, query }, { db, settings }) {
      const collection = await openCollection(db, actor, params.name);
      return collection.list(filterOf(query), { ...query, maxBytes: settings.limits.outputBytes });
    },
  }),
  route({
    method: "GET",
    path: "/collections/:name/count",
    summary: "Count a collection's records",
    role,
    query: schemas.countQuerySchema,
    data: schemas.recordCountSchema,
    handle: async ({ actor, params, query }, { db }) => ({
      data: { count: await (await openCollection(db, actor, params.name)).count(filterOf(query)) },
    }),
  }),
  route({
    method: "POST",
    path: "/collections/:name/records",
    summary: "Create a record",
    role,
    body: jsonObjectSchema,
    data: schemas.recordSchema,
    handle: async ({ actor, params, body }, { db }) => ({
      status: 201,
      data: await (await openCollection(db, actor, params.name)).create(body),
    }),
  }),
  route({
    method: "POST",
    path: "/collections/:name/upsert",
    summary: "Create or change many records, by the collection's unique fields",
    role,
    body: schemas.upsertSchema,
    data: schemas.upsertResultSchema,
    handle: async ({ actor, params, body }, { db }) => ({
      data: await (await openCollection(db, actor, params.name)).upsert(body),
    }),
  }),
  route({
    method: "GET",
    path: "/collections/:name/records/:id",
    summary: "Read a record",
    role,
    data: schemas.recordSchema,
    handle: async ({ actor, params }, { db }) => ({
      data: await (await openCollection(db, actor, params.name)).get(params.id),
    }),
  }),
  changeRoute("PATCH", "Change some fields of a record"),
  changeRoute("PUT", "Replace all the fields of a record"),
  route({
    method: "DELETE",
    path: "/collections/:name/records/:id",
    summary: "Delete a record",
    role,
    data: z.null(),
    handle: async ({ actor, params }, { db }) => ({
      data: await (await openCollection(db, actor, params.name)).delete(params.id),
    }),
  }),
];
