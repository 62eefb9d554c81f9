import { serverInfoSchema } from "@/lib/sdk/common";
import { VERSION } from "../../base/installation";
import { collectionRoutes } from "./collection-routes";
import { fileRoutes } from "./file-routes";
import { flowRoutes } from "./flow-routes";
import { integrationRoutes } from "./integration-routes";
import { peopleRoutes } from "./people-routes";
import { projectRoutes } from "./project-routes";
import { publishRoutes } from "./publish-routes";
import { replayRoutes } from "./replay-routes";
import { route, type Route } from "./route";
import { runRoutes } from "./run-routes";
import { scriptRoutes } from "./script-routes";
import { connectionRoutes } from "./connection-routes";
import { secretRoutes } from "./secret-routes";
import { signInRoutes } from "./sign-in-routes";
import { storeRoutes } from "./store-routes";
import { tokenRoutes } from "./token-routes";
import { toolRoutes } from "./tool-routes";
import { usageRoutes } from "./usage-routes";
import { waitRoutes } from "./wait-routes";

const infoRoute = route({
  method: "GET",
  path: "/info",
  summary: "The server's version, address and limits, and who is calling",
  role: "viewer",
  data: serverInfoSchema,
  handle: async ({ actor: { projectId, role, userId } }, { settings, access, executor }) => ({
    data: {
      version: VERSION,
      publicUrl: settings.publicUrl ?? null,
      limits: settings.limits,
      runtimes: await executor.runtimes(projectId),
      publicVariables: [...settings.publicEnv.keys()].sort(),
      scriptQuotaMs: access.project(projectId).scriptQuotaMs,
      actor: { projectId, role, userId },
    },
  }),
});

/** The whole of /api/v1. Where two paths fit a request, the earlier answers. */
export const ROUTES: Route[] = [
  infoRoute,
  ...peopleRoutes,
  ...projectRoutes,
  ...tokenRoutes,
  ...flowRoutes,
  ...integrationRoutes,
  ...publishRoutes,
  ...storeRoutes,
  ...runRoutes,
  ...fileRoutes,
  ...waitRoutes,
  ...replayRoutes,
  ...usageRoutes,
  ...secretRoutes,
  ...connectionRoutes,
  ...signInRoutes,
  ...collectionRoutes,
  ...scriptRoutes,
  ...toolRoutes,
];
