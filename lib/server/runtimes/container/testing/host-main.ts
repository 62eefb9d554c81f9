// Runs the flows that its parent sends, with containers and nothing else.
import type { Host } from "@/lib/host";
import { loadFlow } from "@/lib/engine/load-flow";
import type { RunInfo } from "@/lib/flow/run-info";
import { runFlow } from "@/lib/engine/run-flow";
import { createEgress } from "../../../outside/egress";
import { readSettings } from "../../../base/settings";
import { createMachines } from "../../machines";

const settings = readSettings(process.env);
const machines = createMachines(settings, createEgress(settings));
const call = { projectId: "project", flowId: null, runId: "run", progress() {} };
const host = {
  limits: settings.limits,
  project: { scriptQuotaMs: 5000 },
  runScript: (job, signal) => machines.run(job, { ...call, signal }),
} as Host;
const info = { environment: "test", user: {} } as RunInfo;

process.on("message", async (flow) => {
  const { steps } = await runFlow({ flow: loadFlow(flow, settings.limits), info, host });
  process.send?.(steps.s0);
});
