import { integrationChangesSchema, integrationsSchema } from "@/lib/sdk/integrations";
import { requireResource } from "../../project/resources/find-resource";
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
    async handle({ actor: { projectId }, body }, { db, integrations }) {
      if (body.models)
        body.models.connection = (await requireResource(db, projectId, "connection", body.models.connection)).handle;
      await integrations.change(projectId, body);
      return { data: await integrations.describe(projectId) };
    },
  }),
];
