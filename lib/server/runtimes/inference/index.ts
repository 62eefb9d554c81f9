import { existsSync } from "node:fs";
import { join } from "node:path";
import { stepError } from "@/lib/flow/step-error";
import type { ScriptJob } from "@/lib/script/job";
import type { JailExtension, MachineCall } from "../machine";
import type { Egress } from "../../outside/egress";
import { PACKAGE_ROOT } from "../../base/installation";
import type { Integrations } from "../integrations";
import type { Vault } from "../../outside/credentials/vault";
import { AGENTS, TOKEN_VARIABLE } from "../agents";
import { openGateway } from "./gateway";

const GATEWAY_PORT = 4000;
const LAUNCHERS = { from: join(PACKAGE_ROOT, "dist/agents"), to: "/opt/agents/bin" };

/** Absent where there is no project, as under `runnel run`. */
interface ProjectModels {
  integrations: Pick<Integrations, "models">;
  vault: Pick<Vault, "authorise">;
}

/** What `inference: true` adds to a jail: the gateway, the variables that lead to it, and the coding agents. */
export const createModelAccess =
  (agentsDir: string, egress: Egress, project?: ProjectModels) =>
  async (job: ScriptJob, { projectId, record }: MachineCall): Promise<JailExtension | undefined> => {
    if (!job.container?.inference) return undefined;
    const models = await project?.integrations.models(projectId);
    if (!project || !models)
      throw stepError(
        "config",
        "Model access is on, but this project has no models. An owner sets them up in Settings, Integrations.",
      );
    const { token, listener, close } = openGateway({
      models,
      egress,
      authorise: (signal) => project.vault.authorise(projectId, models.connection, signal),
      record: (usage) => record({ kind: "model", ...usage }),
    });
    const url = `http://localhost:${GATEWAY_PORT}`;
    const forAgents = Object.values(AGENTS).flatMap((agent) =>
      Object.entries(agent.environment(models, { url, token })),
    );
    return {
      ports: { [GATEWAY_PORT]: listener },
      mounts: [LAUNCHERS, ...(existsSync(agentsDir) ? [{ from: agentsDir, to: "/opt/agents/installed" }] : [])],
      path: [LAUNCHERS.to],
      env: {
        RUNNEL_GATEWAY_URL: url,
        [TOKEN_VARIABLE]: token,
        RUNNEL_MODEL: models.default,
        OPENAI_BASE_URL: `${url}/v1`,
        OPENAI_API_KEY: token,
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: token,
        ...Object.fromEntries(forAgents),
      },
      close,
    };
  };
