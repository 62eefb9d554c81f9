import { StepError, stepError } from "@/lib/flow/step-error";
import { failedOutcome, toScriptResult } from "@/lib/sandbox/script-result";
import type { ScriptJob, ScriptResult } from "@/lib/script/job";
import type { Egress } from "../egress";
import { logFault } from "../log";
import type { Settings } from "../settings";
import { unavailable, type ExtendJail, type MachineCall, type MachineRuntime } from "./machine";
import type { Used, UsingRun } from "./machine";
import { createContainerRuntime } from "./runtime";

export interface MachineOptions {
  daytona?: MachineRuntime;
  extendJail?: ExtendJail;
  recordUsage?(run: UsingRun, used: Used): Promise<unknown>;
}

const NO_KEY = "Daytona API key not configured.";
const NO_DAYTONA: MachineRuntime = {
  run: () => Promise.reject(stepError("unavailable", NO_KEY)),
  status: async () => unavailable(NO_KEY),
  close: async () => {},
};

export function createMachines(settings: Settings, egress: Egress, options: MachineOptions = {}) {
  const container = createContainerRuntime(settings, egress, options.extendJail);
  const { daytona = NO_DAYTONA } = options;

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
