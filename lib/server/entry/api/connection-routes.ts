import type { ConnectionChanges } from "@/lib/sdk";
import { connectionChangesSchema, connectionSchema, httpChanges, newConnectionSchema } from "@/lib/sdk/connections";
import type { Resource } from "../../db/resource";
import { httpConnectionOf } from "./http-connection";
import { resourceRoutes, type Caller } from "./resource-routes";
import { refuse, SEALED_ROLES } from "./sealing";
import { changeServerConnection, serverConnectionOf } from "./server-connection";

function update(old: Resource<"connection">, body: ConnectionChanges, caller: Caller) {
  const { name, settings } = old;
  if (settings.type !== "http") return changeServerConnection(caller, { ...old, settings }, body);
  const foreign = Object.keys(body).find((field) => !(field in httpChanges));
  if (foreign) refuse(`A connection to an HTTP API has no ${foreign}.`);
  return httpConnectionOf(caller, { name, ...settings, ...body }, { ...old, settings });
}

export const connectionRoutes = [
  ...resourceRoutes({
    kind: "connection",
    path: "/connections",
    roles: SEALED_ROLES,
    schemas: { create: newConnectionSchema, update: connectionChangesSchema, view: connectionSchema },
    create: (body, caller) => ("baseUrl" in body ? httpConnectionOf(caller, body) : serverConnectionOf(caller, body)),
    update,
  }),
];
