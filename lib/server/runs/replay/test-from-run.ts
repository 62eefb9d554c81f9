import { isJsonObject, type Json } from "@/lib/flow/json";
import { approximateBytes } from "@/lib/flow/json-size";
import { formatBytes, MEGABYTE } from "@/lib/flow/limits";
import type { Flow, FlowTest, InputCtx, Recording } from "@/lib/flow/schema";
import { maskHeaders } from "@/lib/recording/describe";
import { ApiError, type RunDetail } from "@/lib/sdk";
import type { Actor } from "../../base/actor";
import { callerCredentials } from "../../project/secrets/caller-credentials";
import { assertRepeatable } from "../lost-credentials";
import type { Behaviour } from "./behaviour";
import { compare, isIncomplete } from "./compare";
import { withGapsFilled } from "./detail";
import { differences } from "./differences";
import { testInfo } from "./flow-tests";
import { whatVaries } from "./leeway";
import { play } from "./play";
import { followRenames } from "./renames";
import { mayHaveBeenEdited, recordedBehaviour, type Parts } from "./replay-run";

/** A flow's tests travel with every save of it. */
const MAX_TEST_BYTES = 2 * MEGABYTE;

const NEEDS_CREDENTIALS =
  "This run's result depends on its caller's credentials, and a test, which every viewer can read, may not hold them. " +
  "Run the flow on an Input ctx with a made-up header, such as ***, and save that run.";

function withoutCredentials(ctx: InputCtx): InputCtx {
  const headers = ctx.event?.headers;
  return isJsonObject(headers) ? { ...ctx, event: { ...ctx.event, headers: maskHeaders(headers) } } : ctx;
}

function assertFits(parts: unknown): void {
  if (approximateBytes(parts as Json) <= MAX_TEST_BYTES) return;
  const message = `A test holds up to ${formatBytes(MAX_TEST_BYTES)} of input, requests, responses and output. Choose a smaller run.`;
  throw new ApiError(413, "TOO_LARGE", message);
}

/** A test that the flow, as it ran, passes. `draft` gives the steps their keys. */
export async function testFromRun(parts: Parts, actor: Actor, run: RunDetail, draft: Flow): Promise<FlowTest> {
  if (run.mode !== "flow" || run.status !== "succeeded")
    throw new ApiError(409, "CONFLICT", "Only a run of the whole flow that succeeded can become a test.");
  const info = { ...testInfo(parts.access.userOf(actor), run.flowId), version: run.version };
  const stage = { executor: parts.executor, info, improvisation: { atMs: Date.parse(run.createdAt), seed: run.id } };
  await parts.shown.assertMayRead(actor, run.id);
  await assertRepeatable(parts.db, actor.projectId, run);
  // A test goes into the flow's file, which every viewer reads.
  const masks = await parts.shown.masks(actor, run.ctx);
  const masked = (recording: Recording) => masks.value(recording as Json) as Recording;
  const whole = await recordedBehaviour(parts, actor, run);
  const shown = { ...whole, recording: masked(whole.recording), output: masks.value(run.output) };
  const shownCtx = masks.ctx(run.ctx);
  assertFits([run.ctx, shown.recording, run.output]);
  const renamed = followRenames(run.flow, draft);

  // Fingerprints come from a replay on `ctx`, so they tell nothing that the test does not hold anyway.
  async function trial(ctx: InputCtx, real: Behaviour) {
    const replay = async () => renamed(await play(stage, run.flow, ctx, real.recording));
    const [after, again, ran] = [await replay(), await replay(), renamed(real)];
    const filled = withGapsFilled(ran.recording, after.recording, true);
    const before = { ...ran, recording: real === whole ? filled : masked(filled) };
    const between = (one: Behaviour, other: Behaviour) => differences(one, other, new Set());
    const reference = mayHaveBeenEdited(run) ? after : before;
    const varies = whatVaries(between(reference, again), whatVaries(between(reference, after)));
    const { verdict, findings } = compare({ before, after, flow: draft }, between(before, after), { varies });
    return { ctx, before, after, varies, findings, isSame: verdict === "same", unsteady: Object.keys(varies).length };
  }

  // It keeps a signature only if the flow reads it.
  let best = await trial(withoutCredentials(shownCtx), shown);
  const isImperfect = () => !best.isSame || best.unsteady > 0;
  const beats = ({ unsteady }: typeof best) => !best.isSame || unsteady < best.unsteady;
  if (run.ctx.event && isImperfect()) {
    const signed = await trial(shownCtx, shown);
    if (beats(signed)) best = signed;
  }
  if (callerCredentials(run.ctx).length > 0 && isImperfect()) {
    // What differs only for lack of the credentials must not be passed over as unsteady.
    const trusted = await trial(run.ctx, whole);
    if (trusted.isSame && beats(trusted)) throw new ApiError(409, "CONFLICT", NEEDS_CREDENTIALS);
  }
  if (!best.isSame) {
    const cause = isIncomplete(best.after) ? "" : "A second run of it goes differently. ";
    throw new ApiError(409, "CONFLICT", `This run cannot be repeated. ${cause}${best.findings[0]?.message}`);
  }
  const { recording, output, settings } = best.before;
  const test = {
    name: `Run of ${run.createdAt.slice(0, 19).replace("T", " ")} UTC`,
    ctx: best.ctx,
    ...(Object.keys(recording).length > 0 && { recorded: recording }),
    expected: output,
    ...(best.unsteady > 0 && { varies: best.varies }),
    settings,
  };
  assertFits(test);
  return test;
}
