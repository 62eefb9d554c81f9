import { StepError } from "@/lib/flow/step-error";
import { failedOutcome, toScriptResult } from "@/lib/sandbox/script-result";
import type { ScriptJob, ScriptResult } from "@/lib/script/job";
import { createDaytonaRuntime } from "./daytona";
import type { Egress } from "../outside/egress";
import { createModelAccess } from "./inference";
import type { Integrations } from "./integrations";
import { logFault } from "../base/log";
import type { Vault } from "../outside/credentials/vault";
import type { Settings } from "../base/settings";
import type { MachineCall } from "./machine";
import type { Used, UsingRun } from "../db/usage-store";
import { createContainerRuntime } from "./container/runtime";

export interface MachineOptions {
  /** Absent where there are no projects, as under `runnel run`. */
  projects?: { integrations: Integrations; vault: Vault };
  recordUsage?(run: UsingRun, used: Used): Promise<unknown>;
}

export function createMachines(settings: Settings, egress: Egress, options: MachineOptions = {}) {
  const container = createContainerRuntime(
    settings,
    egress,
    createModelAccess(settings.agentsDir, egress, options.projects),
  );
  const daytona = createDaytonaRuntime(settings, options.projects?.integrations);

  return {
    /** A script's failure is a result. This rejects when the signal aborts. */
    async run(job: ScriptJob, call: Omit<MachineCall, "record">): Promise<ScriptResult> {
      const writes: unknown[] = [];
      const record = (used: Used) =>
        void writes.push(options.recordUsage?.(call, used).catch((error) => logFault("recording usage", error)));
      try {
        return await (job.runtime === "daytona" ? daytona : container).run(job, { ...call, record });
      } catch (error) {
        call.signal.throwIfAborted();
        if (!(error instanceof StepError)) throw error;
        return toScriptResult(failedOutcome(error.failure), { logs: [], wallTimeMs: 0 }, settings.limits);
      } finally {
        await Promise.all(writes);
      }
    },
    status: async (projectId: string) => ({
      container: await container.status(projectId),
      daytona: await daytona.status(projectId),
    }),
    close: () => Promise.all([container.close(), daytona.close()]),
  };
}
