import { usageQuerySchema, usageSchema } from "@/lib/sdk/usage";
import { route } from "./route";

export const usageRoutes = [
  route({
    method: "GET",
    path: "/usage",
    summary: "Container seconds and model tokens, for the project or for one run",
    role: "viewer",
    query: usageQuerySchema,
    data: usageSchema,
    handle: async ({ actor, query }, { db }) => ({ data: await db.usage.sum(actor.projectId, query) }),
  }),
];
