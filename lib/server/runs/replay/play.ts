import type { RunInfo } from "@/lib/flow/run-info";
import { runFlow } from "@/lib/engine/run-flow";
import { fileIdsIn } from "@/lib/flow/file";
import { bodyOf, withBody } from "@/lib/flow/graph";
import type { Improvisation } from "@/lib/flow/readings";
import type { Flow, FlowTest, Graph, InputCtx, Recording } from "@/lib/flow/schema";
import type { Executor } from "../executor";
import { withAssumptionsOf, withoutDoubtful } from "./assumptions";
import { behaviourOf, type Behaviour } from "./behaviour";
import { asRunsKeepIt, createDetail } from "./detail";
import { createSealedHost } from "./sealed-host";

export interface Stage {
  executor: Pick<Executor, "sealed">;
  info: RunInfo;
  improvisation: Improvisation;
  /** Those that a test carries. */
  files?: FlowTest["files"];
  signal?: AbortSignal;
}

export interface Played extends Behaviour {
  /** Puts in full each large value of another recording that this replay sent too. */
  inFull(recording: Recording): Recording;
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
  { executor, info, improvisation, files, signal }: Stage,
  draft: Flow,
  ctx: InputCtx,
  recording: Recording,
): Promise<Played> {
  const flow = staged(draft, recording);
  const { usable, doubts } = withoutDoubtful(recording, flow);
  const detail = createDetail();
  const sealed = { ...executor.sealed(info, fileIdsIn([ctx, recording])), digest: detail.digest };
  const host = createSealedHost(sealed, asRunsKeepIt(usable), { onCall: detail.noteCall, improvisation, files });
  const { error, ...result } = await runFlow({ flow, ctx, info, host, signal });
  signal?.throwIfAborted();
  const doubt = error?.reason === "needs-server" && doubts.get(error.step);
  const ended = { flow, ctx, ...result, error: doubt ? { ...error, message: doubt } : error };
  const behaviour = behaviourOf(ended, host.limits, undefined, detail.describe);
  const { inFull } = detail;
  return { ...behaviour, recording: withAssumptionsOf(recording, detail.complete(behaviour.recording)), inFull };
}
