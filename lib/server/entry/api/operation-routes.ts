import { z } from "zod";
import { wrongTypeMessage } from "@/lib/flow/connection-types";
import { messageOf } from "@/lib/flow/step-error";
import { unknownOperationMessage } from "@/lib/openapi/arguments";
import { ApiError } from "@/lib/sdk";
import { operationSchema, operationSummarySchema } from "@/lib/sdk/operations";
import { readMcpApi } from "../../outside/mcp";
import { apiOf } from "../../project/resources/connection-api";
import { requireResource } from "../../project/resources/find-resource";
import type { Services } from "../services";
import { route } from "./route";
import { refuse } from "./sealing";

async function findApi({ db, vault }: Services, projectId: string, id: string) {
  const found = await requireResource(db, projectId, "connection", id);
  const { name, settings } = found;
  if (settings.type === "mcp")
    return { name, api: await readMcpApi(vault, projectId, name).catch((error: unknown) => refuse(messageOf(error))) };
  if (settings.type !== "http") refuse(wrongTypeMessage(name, settings.type, ["http"]));
  return { name, api: await apiOf(db, { ...found, settings }) };
}

export const operationRoutes = [
  route({
    method: "GET",
    path: "/connections/:id/operations",
    summary: "List the operations of a connection's app and OpenAPI document",
    role: "editor",
    list: true,
    data: operationSummarySchema,
    handle: async ({ actor, params }, services) => ({
      data: (await findApi(services, actor.projectId, params.id)).api.summaries,
      nextCursor: null,
    }),
  }),
  route({
    method: "GET",
    // Ids often hold a slash, which some proxies would decode in a path.
    path: "/connections/:id/operation",
    summary: "Read an operation, with the schemas of its parameters, body and reply",
    role: "editor",
    query: z.object({ id: z.string().default("") }),
    data: operationSchema,
    async handle({ actor, params, query }, services) {
      const { name, api } = await findApi(services, actor.projectId, params.id);
      if (!query.id) refuse("Name the operation in the query, as in ?id=sendMessage.");
      const data = api.operation(query.id);
      if (!data) throw new ApiError(404, "NOT_FOUND", unknownOperationMessage(name, query.id, api.summaries));
      return { data };
    },
  }),
];
