import type { z } from "zod";
import { recordOf } from "@/lib/engine/frame";
import { loadFlow } from "@/lib/engine/load-flow";
import { scopeSeenBy } from "@/lib/engine/seen";
import { assertRunnable } from "@/lib/engine/validate";
import { fileIdsIn } from "@/lib/flow/file";
import { descendantKeys, findStep, pinsOf } from "@/lib/flow/graph";
import type { StepRecords } from "@/lib/flow/record";
import type { Flow, InputCtx, Step } from "@/lib/flow/schema";
import { ApiError } from "@/lib/sdk";
import type { startRunSchema } from "@/lib/sdk/runs";
import type { Actor } from "../base/actor";
import { requireDraft, requireFlow } from "../project/flows/find-flow";
import { assertRepeatable } from "./lost-credentials";
import type { RunRequest, StartedRun } from "./run-request";
import type { Database } from "../db";
import type { Access } from "../project/auth/access";
import type { Shown } from "./shown";
import type { RunService } from "./run-service";
import type { Settings } from "../base/settings";

type Body = Omit<z.output<typeof startRunSchema>, "wait" | "passes">;

interface Parts {
  db: Database;
  access: Access;
  shown: Shown;
  runs: RunService;
  settings: Settings;
}

async function flowToRun({ db, settings }: Parts, { projectId }: Actor, { flow, flowId }: Body) {
  if (flow === undefined) return (await requireDraft(db, projectId, flowId ?? "")).flow;
  if (flowId !== undefined) await requireFlow(db, projectId, flowId);
  return loadFlow(flow, settings.limits);
}

/** A test keeps no passes, so its Input ctx says which one it saw. It can then be shown, and run again, as it was. */
function withPass(flow: Flow, ctx: InputCtx, recorded: StepRecords, step: string): InputCtx {
  try {
    const scope = scopeSeenBy(flow, ctx, recorded, step);
    if (!scope?.pass) return ctx;
    const { pass, state, lastOutput } = scope;
    // With no item, the pass carried on from the one before it.
    return { ...ctx, ...pass, ...(pass.item === null && { state, last_output: lastOutput }) };
  } catch {
    // The run meets the same fault, and records it.
    return ctx;
  }
}

/** Leaves each of these loops with only the pass that is picked for it. */
function inPasses(records: StepRecords, [loop, ...inner]: Step[], [index, ...rest]: number[]): StepRecords {
  const record = loop && recordOf(records, loop.key);
  if (!loop || !record?.passes || index === undefined) return records;
  const pass = record.passes.find((one) => one.index === index);
  if (!pass) throw new ApiError(400, "BAD_REQUEST", `The loop "${loop.key}" has no pass ${index} in that run.`);
  return { ...records, [loop.key]: { ...record, passes: [{ ...pass, steps: inPasses(pass.steps, inner, rest) }] } };
}

/** What the step saw in an earlier run. */
async function earlierRun(
  { db, runs, shown }: Parts,
  actor: Actor,
  { flowId, fromRunId, fromPasses = [], step = "", ctx: given }: Body,
  flow: Flow,
) {
  const { projectId } = actor;
  if (fromRunId === undefined && flowId === undefined)
    throw new ApiError(400, "BAD_REQUEST", 'The mode "last-run" needs a flowId or a fromRunId.');
  const { graph = flow, loops = [] } = findStep(flow, step) ?? {};
  const id = fromRunId ?? (await db.runs.latestId(projectId, flowId ?? "", [step, ...descendantKeys(graph, step)]));
  if (id === undefined)
    throw new ApiError(409, "CONFLICT", "This flow has no run to test with yet. Run it once first.");
  const run = await runs.find(projectId, id, loops.length > 0);
  const { ctx } = run;
  const steps = inPasses(run.steps, loops, fromPasses);
  const origin = await shown.originOf(actor, ctx, id);
  await assertRepeatable(db, projectId, run);
  const givenFiles = await db.files.heldBy(id, fileIdsIn([ctx, steps]));
  if (loops.length === 0) return { ctx, recorded: steps, origin, givenFiles };
  const picked =
    given?.index === undefined || given.index === ctx.index ? ctx : { ...ctx, item: undefined, index: given.index };
  return { ctx: withPass(flow, picked, steps, step), recorded: steps, origin, givenFiles };
}

/** Starts the run that a person or a token asked for. It acts as that caller. */
export async function startTestRun(
  parts: Parts,
  actor: Actor,
  body: Body,
  storing: Pick<RunRequest, "isAccepted" | "storeFirst">,
): Promise<{ run: StartedRun; flow: Flow }> {
  const { flowId = null, mode, stepTimeoutMs, ctx } = body;
  const step = mode === "flow" ? undefined : body.step;
  const flow = await flowToRun(parts, actor, body);
  assertRunnable(flow, { mode, step });
  const start =
    mode === "last-run"
      ? await earlierRun(parts, actor, body, flow)
      : { ctx, origin: await parts.shown.originOf(actor, ctx), givenFiles: fileIdsIn(ctx) };
  const user = parts.access.userOf(actor);
  const run = await parts.runs.start({
    ...start,
    givenFiles: [...start.givenFiles, ...fileIdsIn(pinsOf(flow))],
    user,
    flow,
    flowId,
    version: null,
    source: "manual",
    isTest: step !== undefined || (flowId !== null && body.flow !== undefined),
    mode,
    step,
    stepTimeoutMs,
    ...storing,
  });
  return { run, flow };
}
