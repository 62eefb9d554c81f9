import { integrationChangesSchema, integrationsSchema } from "@/lib/sdk/integrations";
import { route } from "./route";

export const integrationRoutes = [
  route({
    method: "GET",
    path: "/integrations",
    summary: "The project's models, whether it has a Daytona key, and the server's coding agents",
    role: "viewer",
    data: integrationsSchema,
    handle: async ({ actor }, { integrations }) => ({ data: await integrations.describe(actor.projectId) }),
  }),
  route({
    method: "PATCH",
    path: "/integrations",
    summary: "Set or remove the project's Daytona key and models",
    role: "owner",
    body: integrationChangesSchema,
    data: integrationsSchema,
    async handle({ actor: { projectId }, body }, { integrations }) {
      await integrations.change(projectId, body);
      return { data: await integrations.describe(projectId) };
    },
  }),
];
