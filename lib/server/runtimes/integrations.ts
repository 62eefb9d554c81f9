import { stepError } from "@/lib/flow/step-error";
import type { IntegrationChanges, Integrations as Description } from "@/lib/sdk";
import type { Database } from "../db";
import { listAgents } from "./agents";
import type { Cipher } from "../base/cipher";
import type { Settings } from "../base/settings";

const placeOf = (projectId: string) => `daytona ${projectId}`;

/** Each project's Daytona key and models. They are read for each step that needs them, so no copy goes stale. */
export function createIntegrations({ integrations: store }: Database, cipher: Cipher, settings: Settings) {
  return {
    async describe(projectId: string): Promise<Description> {
      const { sealedDaytonaKey, models } = await store.find(projectId);
      return {
        daytona: { projectKey: sealedDaytonaKey !== null, serverKey: settings.daytona.apiKey !== undefined },
        models,
        agents: await listAgents(settings.agentsDir),
      };
    },

    change: (projectId: string, { daytonaKey, models }: IntegrationChanges) =>
      store.change(projectId, { models, sealedDaytonaKey: daytonaKey && cipher.seal(daytonaKey, placeOf(projectId)) }),

    models: async (projectId: string) => (await store.find(projectId)).models,

    /** A key that cannot be read is an error, since the server's key would put the work on another account. */
    async daytonaKey(projectId: string): Promise<string | undefined> {
      const { sealedDaytonaKey } = await store.find(projectId);
      if (sealedDaytonaKey === null) return undefined;
      const key = cipher.open(sealedDaytonaKey, placeOf(projectId));
      if (key) return key;
      throw stepError(
        "config",
        "The project's Daytona API key was encrypted with another RUNNEL_SECRET_KEY. Enter it again in Settings, Integrations.",
      );
    },
  };
}

export type Integrations = ReturnType<typeof createIntegrations>;
