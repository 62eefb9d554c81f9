import { z } from "zod";
import { SQL_TYPES, wrongTypeMessage } from "@/lib/flow/connection-types";
import { MODEL_APIS } from "@/lib/flow/model-apis";
import { messageOf } from "@/lib/flow/step-error";
import type { ConnectionChanges } from "@/lib/sdk";
import {
  connectionChangesSchema,
  connectionSchema,
  httpChanges,
  modelListSchema,
  newConnectionSchema,
} from "@/lib/sdk/connections";
import { connectionTestSchema, tableListSchema } from "@/lib/sdk/server-connections";
import type { Resource } from "../../db/resource";
import { listModels } from "../../outside/models/list-models";
import { listTables } from "../../outside/servers/tables";
import { testConnection } from "../../outside/test-connection";
import { requireResource } from "../../project/resources/find-resource";
import { apiConnectionOf } from "./api-connection";
import { operationRoutes } from "./operation-routes";
import { resourceRoutes, type Caller } from "./resource-routes";
import { route } from "./route";
import { refuse, SEALED_ROLES } from "./sealing";
import { changeServerConnection, serverConnectionOf } from "./server-connection";

function update(old: Resource<"connection">, body: ConnectionChanges, caller: Caller) {
  const { name, settings } = old;
  if (!("auth" in settings)) return changeServerConnection(caller, { ...old, settings }, body);
  const foreign = Object.keys(body).find((field) => !(field in httpChanges));
  if (foreign) refuse(`A connection to an HTTP API has no ${foreign}.`);
  return apiConnectionOf(caller, { name, ...body }, { ...old, settings });
}

export const connectionRoutes = [
  ...resourceRoutes({
    kind: "connection",
    path: "/connections",
    roles: SEALED_ROLES,
    schemas: { create: newConnectionSchema, update: connectionChangesSchema, view: connectionSchema },
    create: (body, caller) => ("auth" in body ? apiConnectionOf(caller, body) : serverConnectionOf(caller, body)),
    update,
  }),
  route({
    method: "POST",
    path: "/connections/:id/test",
    summary: "Try a connection, and say what is wrong with it",
    role: "editor",
    data: connectionTestSchema,
    handle: async ({ actor, params }, { db, vault }) => ({
      data: await testConnection(vault, await requireResource(db, actor.projectId, "connection", params.id)),
    }),
  }),
  route({
    method: "GET",
    path: "/connections/:id/tables",
    summary: "List a database's tables, with their columns",
    role: "editor",
    data: tableListSchema,
    async handle({ actor: { projectId }, params }, { db, vault }) {
      const { name, settings } = await requireResource(db, projectId, "connection", params.id);
      try {
        if ("auth" in settings || settings.type === "smtp")
          throw new Error(wrongTypeMessage(name, settings.type, SQL_TYPES));
        return { data: { tables: await listTables(vault.servers.of(projectId), name, settings.type), problem: null } };
      } catch (error) {
        return { data: { tables: [], problem: messageOf(error) } };
      }
    },
  }),
  route({
    method: "GET",
    path: "/connections/:id/models",
    summary: "List the models that a provider offers",
    role: "editor",
    query: z.object({ api: z.enum(MODEL_APIS).default("openai-chat") }),
    data: modelListSchema,
    async handle({ actor: { projectId }, params, query }, { db, vault }) {
      const { name, settings } = await requireResource(db, projectId, "connection", params.id);
      if (settings.type !== "http") refuse(wrongTypeMessage(name, settings.type, ["http"]));
      return {
        data: await listModels(vault, { projectId, name, baseUrl: settings.baseUrl }, query.api === "anthropic"),
      };
    },
  }),
  ...operationRoutes,
];
