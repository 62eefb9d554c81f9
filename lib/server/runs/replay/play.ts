import type { RunInfo } from "@/lib/flow/run-info";
import { runFlow } from "@/lib/engine/run-flow";
import { bodyOf, withBody } from "@/lib/flow/graph";
import type { Flow, Graph, InputCtx, Recording } from "@/lib/flow/schema";
import type { Executor } from "../executor";
import { behaviourOf, type Behaviour } from "./behaviour";
import { createSealedHost } from "./sealed-host";

export interface Stage {
  executor: Pick<Executor, "sealed">;
  info: RunInfo;
  signal?: AbortSignal;
}

/** With only the pins that the recorded run used. */
function staged<Staged extends Graph>(graph: Staged, recording: Recording): Staged {
  const steps = graph.steps.map(({ pinned, ...step }) => {
    const body = bodyOf(step);
    const [first] = Object.hasOwn(recording, step.key) ? (recording[step.key] ?? []) : [];
    return {
      ...(body ? withBody(step, staged(body, recording)) : step),
      ...(first?.pinned && { pinned: { output: first.output ?? null } }),
    };
  });
  return { ...graph, steps };
}

/** Runs a flow against a recording. Nothing leaves the machine, and nothing is stored. */
export async function play(
  { executor, info, signal }: Stage,
  draft: Flow,
  ctx: InputCtx,
  recording: Recording,
): Promise<Behaviour> {
  const flow = staged(draft, recording);
  const host = createSealedHost(executor.sealed(info), recording);
  const result = await runFlow({ flow, ctx, info, host, signal });
  signal?.throwIfAborted();
  return behaviourOf({ flow, ctx, ...result }, host.limits);
}
