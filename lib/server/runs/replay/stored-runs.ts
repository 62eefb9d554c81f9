// Replays runs from the history, and turns one into a test.
import { allSteps, findStep } from "@/lib/flow/graph";
import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import type { JsonChange } from "@/lib/flow/json-changes";
import { approximateBytes } from "@/lib/flow/json-size";
import { formatBytes, MEGABYTE } from "@/lib/flow/limits";
import type { Flow, FlowTest, InputCtx, Recording } from "@/lib/flow/schema";
import { ApiError, type RunDetail, type RunSummary } from "@/lib/sdk";
import type { Comparison } from "@/lib/sdk/replay";
import type { Actor } from "../../base/actor";
import { behaviourOf, type Behaviour } from "./behaviour";
import { compare, isIncomplete } from "./compare";
import { maskHeaders } from "@/lib/recording/describe";
import { differences, unsteadyPaths } from "./differences";
import { testInfo, tryTest } from "./flow-tests";
import { play, type Stage } from "./play";
import { followRenames } from "./renames";
import type { Database } from "../../db";
import { callerCredentials } from "../../project/secrets/caller-credentials";
import type { Access } from "../../project/auth/access";
import type { Executor } from "../executor";
import type { Shown } from "../shown";
import type { Settings } from "../../base/settings";

/** A flow's tests travel with every save of it. */
const MAX_TEST_BYTES = 2 * MEGABYTE;

const NEEDS_CREDENTIALS =
  "This run's result depends on its caller's credentials, and a test, which every viewer can read, may not hold them. " +
  "Run the flow on an Input ctx with a made-up header, such as ***, and save that run.";

/** A run that was cancelled, or that the server cut short, has no ending to compare with. */
export const isReplayable = ({ mode, status, error }: RunSummary): boolean =>
  mode === "flow" && (status === "succeeded" || (status === "failed" && Boolean(error?.step)));

interface Parts {
  db: Database;
  access: Access;
  executor: Executor;
  settings: Settings;
  shown: Shown;
}

async function recordedBehaviour({ db, settings }: Parts, { projectId }: Actor, run: RunDetail) {
  return behaviourOf(run, settings.limits, await db.runs.findCalls(projectId, run.id));
}

/**
 * Only a version freezes its saved scripts. An edit to one is a change to report, so for such a run what varies is
 * found between two replays, which both have the edit.
 */
const mayHaveBeenEdited = ({ version, flow }: RunDetail) =>
  version === null && allSteps(flow).some(({ step }) => step.config.scriptId != null);

interface Replay {
  run: RunDetail;
  draft: Flow;
  signal: AbortSignal;
}

/** The draft gets the call as it came, with its credentials. What differs is masked. */
export async function replayRun(parts: Parts, actor: Actor, replay: Replay): Promise<Comparison> {
  const masks = await parts.shown.masks(actor, replay.run.ctx);
  const { findings, ...comparison } = await compareWithDraft(parts, actor, replay);
  const maskChange = ({ path, ...sides }: JsonChange) => ({ path, ...masks.value(sides as JsonObject) });
  return {
    ...comparison,
    findings: findings.map((one) => ({
      ...one,
      message: masks.message(one.message),
      changes: one.changes.map(maskChange),
    })),
  };
}

async function compareWithDraft(parts: Parts, actor: Actor, { run, draft, signal }: Replay): Promise<Comparison> {
  const { id: runId, flowId, createdAt: startedAt } = run;
  const environment = run.source === "manual" ? "test" : "production";
  const info = { runId, flowId, version: null, environment, startedAt, user: parts.access.userOf(actor) } as const;
  const stage: Stage = { executor: parts.executor, info, signal };
  const shared = new Set(allSteps(draft).map(({ step }) => step.key));
  const renamed = followRenames(run.flow, draft);
  const real = await recordedBehaviour(parts, actor, run);
  const message = await parts.shown.withheldReason(actor, runId);
  if (message) return { verdict: "incomplete", findings: [{ about: "output", message, changes: [] }], ignored: [] };
  const before = renamed(real);
  for (const key of shared) if (!findStep(run.flow, key) && !before.results.has(key)) shared.delete(key);

  const after = await play(stage, draft, run.ctx, before.recording);
  const against = (ignored: string[]) =>
    compare({ before, after, flow: draft }, differences(before, after, shared), ignored);
  const plain = against([]);
  if (plain.findings.every(({ changes }) => changes.length === 0)) return plain;

  // What differs even when the old flow is replayed is no effect of the draft.
  const asItWas = { ...stage, info: { ...info, version: run.version } };
  const control = async () => renamed(await play(asItWas, run.flow, run.ctx, real.recording));
  const reference = mayHaveBeenEdited(run) ? await control() : before;
  return against(unsteadyPaths(differences(reference, await control(), shared)));
}

function withoutCredentials(ctx: InputCtx): InputCtx {
  const headers = ctx.event?.headers;
  return isJsonObject(headers) ? { ...ctx, event: { ...ctx.event, headers: maskHeaders(headers) } } : ctx;
}

/** A test that the flow, as it ran, passes. `draft` gives the steps their keys. */
export async function testFromRun(parts: Parts, actor: Actor, run: RunDetail, draft: Flow): Promise<FlowTest> {
  if (run.mode !== "flow" || run.status !== "succeeded")
    throw new ApiError(409, "CONFLICT", "Only a run of the whole flow that succeeded can become a test.");
  const info = { ...testInfo(parts.access.userOf(actor), run.flowId), version: run.version };
  const stage = { executor: parts.executor, info };
  await parts.shown.assertMayRead(actor, run.id);
  // A test goes into the flow's file, which every viewer reads.
  const masks = await parts.shown.masks(actor, run.ctx);
  const whole = await recordedBehaviour(parts, actor, run);
  const real = { ...whole, recording: masks.value(whole.recording as Json) as Recording };
  const [shownCtx, expected] = [masks.ctx(run.ctx), masks.value(run.output)];
  if (approximateBytes([run.ctx, real.recording, run.output] as Json) > MAX_TEST_BYTES) {
    const message = `A test holds up to ${formatBytes(MAX_TEST_BYTES)} of input, responses and output. Choose a smaller run.`;
    throw new ApiError(413, "TOO_LARGE", message);
  }
  const renamed = followRenames(run.flow, draft);
  const name = `Run of ${run.createdAt.slice(0, 19).replace("T", " ")} UTC`;

  async function trial(ctx: InputCtx, outcome = { recorded: real.recording, expected }) {
    const test = { name, ctx, ...outcome };
    const { before, after } = await tryTest(stage, run.flow, test);
    const since = (earlier: Behaviour) => differences(renamed(earlier), renamed(after), new Set());
    const ignore = unsteadyPaths(since(mayHaveBeenEdited(run) ? (await tryTest(stage, run.flow, test)).after : before));
    return { ctx, after, ignore, ...compare({ before, after, flow: draft }, since(before), ignore) };
  }

  // It keeps a signature only if the flow reads it.
  let best = await trial(withoutCredentials(shownCtx));
  if (run.ctx.event && (best.verdict !== "same" || best.ignore.length > 0)) {
    const signed = await trial(shownCtx);
    if (best.verdict !== "same" || signed.ignore.length < best.ignore.length) best = signed;
  }
  if (callerCredentials(run.ctx).length > 0 && (best.verdict !== "same" || best.ignore.length > 0)) {
    // What differs only for lack of the credentials must not be passed over as unsteady.
    const { verdict, ignore } = await trial(run.ctx, { recorded: whole.recording, expected: run.output });
    if (verdict === "same" && (best.verdict !== "same" || ignore.length < best.ignore.length))
      throw new ApiError(409, "CONFLICT", NEEDS_CREDENTIALS);
  }
  if (best.verdict !== "same") {
    const cause = isIncomplete(best.after) ? "" : "A second run of it goes differently. ";
    throw new ApiError(409, "CONFLICT", `This run cannot be repeated. ${cause}${best.findings[0]?.message}`);
  }
  const { recording } = renamed(real);
  return {
    name,
    ctx: best.ctx,
    ...(Object.keys(recording).length > 0 && { recorded: recording }),
    expected,
    ...(best.ignore.length > 0 && { ignore: best.ignore }),
  };
}
