import type { RunInfo, StepPlace } from "@/lib/flow/run-info";
import { runFlow } from "@/lib/engine/run-flow";
import { bodyOf, withBody } from "@/lib/flow/graph";
import { placeId, type StepRecord } from "@/lib/flow/record";
import type { Exchange, Flow, Graph, InputCtx, Recording } from "@/lib/flow/schema";
import type { Executor } from "../executor";
import { behaviourOf, type Behaviour } from "./behaviour";
import { createSealedHost } from "./sealed-host";

export interface Stage {
  executor: Pick<Executor, "sealed">;
  info: RunInfo;
  signal?: AbortSignal;
}

/** With only the pins that the recorded run used, and no waiting between retries. */
function staged<Staged extends Graph>(graph: Staged, recording: Recording): Staged {
  const steps = graph.steps.map(({ pinned, ...step }) => {
    const body = bodyOf(step);
    const [first] = Object.hasOwn(recording, step.key) ? (recording[step.key] ?? []) : [];
    return {
      ...(body ? withBody(step, staged(body, recording)) : step),
      ...(first?.pinned && { pinned: { output: first.output ?? null } }),
      ...(step.onError && { onError: { ...step.onError, retryDelayMs: 0 } }),
    };
  });
  return { ...graph, steps };
}

function standInOf({ output, wrote, error }: Exchange = {}): Partial<StepRecord> | undefined {
  if (error) return { error: { ...error, retryAfterMs: 0 } };
  return output === undefined ? undefined : { output, wrote };
}

/** Runs a flow against a recording. Nothing leaves the machine, and nothing is stored. */
export async function play(
  { executor, info, signal }: Stage,
  draft: Flow,
  ctx: InputCtx,
  recording: Recording,
): Promise<Behaviour> {
  const exchanges = new Map(
    Object.entries(recording).flatMap(([key, list]) => list.map((one) => [placeId(key, one.passes), one] as const)),
  );
  const flow = staged(draft, recording);
  const host = createSealedHost(executor.sealed(info), exchanges);
  const standIn = ({ key, passes }: StepPlace) => standInOf(exchanges.get(placeId(key, passes)));
  const result = await runFlow({ flow, ctx, info, host, signal, standIn });
  signal?.throwIfAborted();
  return behaviourOf({ flow, ctx, ...result }, host.limits);
}
