// A tool of any type runs as a flow, whose input is the tool's argument. So does the test of a saved script.
import { bodyOf, isTrigger, withBody } from "@/lib/flow/graph";
import type { JsonObject } from "@/lib/flow/json";
import { FORMAT_VERSION, type Flow, type Graph } from "@/lib/flow/schema";
import { SCRIPT_TIMEOUT_MS } from "@/lib/sdk/scripts";

export const oneStepFlow = (name: string, kind: string, config: JsonObject): Flow => ({
  runnel: FORMAT_VERSION,
  name,
  steps: [
    { key: "start", kind: "trigger", config: {} },
    { key: kind, kind, config },
  ],
  edges: [{ from: "start", to: kind }],
});

export const scriptFlow = (name: string, scriptId: string): Flow =>
  oneStepFlow(name, "code", { scriptId, timeoutMs: SCRIPT_TIMEOUT_MS });

const withoutEditing = ({ steps, edges }: Graph): Graph => ({
  edges,
  steps: steps.map(({ pinned, position, sample, ...step }) => {
    const body = bodyOf(step);
    return isTrigger(step) ? { ...step, config: {} } : body ? withBody(step, withoutEditing(body)) : step;
  }),
});

/** Only what a call runs. A tool has no trigger settings or identity of its own, and never uses pinned outputs. */
export const calledFlow = ({ runnel, name, variables, connections, ...graph }: Flow): Flow => ({
  runnel,
  name,
  variables,
  connections,
  ...withoutEditing(graph),
});
