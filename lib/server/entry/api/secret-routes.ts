import { newSecretSchema, secretChangesSchema, secretSchema } from "@/lib/sdk/secrets";
import { resourceRoutes } from "./resource-routes";
import { seal, SEALED_ROLES } from "./sealing";

export const secretRoutes = resourceRoutes({
  kind: "secret",
  path: "/secrets",
  roles: SEALED_ROLES,
  schemas: { create: newSecretSchema, update: secretChangesSchema, view: secretSchema },
  create: ({ name, value, hosts }, caller) => ({
    name,
    settings: { hosts },
    sealed: seal(caller, "secret", name, value),
  }),
  update: ({ name, settings, sealed }, { value, hosts = settings.hosts }, caller) => ({
    name,
    settings: { hosts },
    sealed: value === undefined ? sealed : seal(caller, "secret", name, value),
  }),
});
