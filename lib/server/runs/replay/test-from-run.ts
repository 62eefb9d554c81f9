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
import { play } from "./play";
import { followRenames } from "./renames";
import { mayHaveBeenEdited, recordedBehaviour, type Parts } from "./replay-run";
import { watchFiles } from "./test-files";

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
  const { executor, carried } = watchFiles(parts.executor);
  const stage = { executor, info, improvisation: { atMs: Date.parse(run.createdAt), seed: run.id } };
  await parts.shown.assertMayRead(actor, run.id);
  await assertRepeatable(parts.db, actor.projectId, run);
  // A test goes into the flow's file, which every viewer reads.
  const masks = await parts.shown.masks({ ...actor, role: "viewer" }, run.ctx);
  const masked = (recording: Recording) => masks.value(recording as Json) as Recording;
  const whole = await recordedBehaviour(parts, actor, run);
  const shown = { ...whole, recording: masked(whole.recording), output: masks.value(run.output) };
  const shownCtx = masks.ctx(run.ctx);
  assertFits([run.ctx, shown.recording, run.output]);
  const renamed = followRenames(run.flow, draft);

  // Fingerprints come from a replay on `ctx`, so they tell nothing that the test does not hold anyway.
  async function trial(ctx: InputCtx, real: Behaviour) {
    const replay = (recording: Recording) => play(stage, run.flow, ctx, recording);
    const between = (one: Behaviour, other: Behaviour) => differences(one, other, new Set());
    const judge = (before: Behaviour, after: Behaviour) =>
      compare({ before, after, flow: draft }, between(before, after));
    const played = await replay(real.recording);
    const [after, ran] = [renamed(played), renamed(real)];
    const filled = withGapsFilled(ran.recording, after.recording, true);
    const before = { ...ran, recording: real === whole ? filled : masked(filled) };
    const changes = between(before, after).flatMap((difference) => [...difference.changes]);
    // A test has a run id of its own, masked credentials, and perhaps times that the run did not record. Where only values
    // follow from that, the test expects its own.
    const isSameCourse = !after.error && changes.every((one) => one.before !== undefined && one.after !== undefined);
    const isExcused = changes.length > 0 && isSameCourse && (after.isInexact || !mayHaveBeenEdited(run));
    const kept = isExcused || after.isInexact ? { ...after, recording: masked(after.recording) } : before;
    const { verdict, findings } = isExcused
      ? judge(after, renamed(await replay(played.recording)))
      : judge(before, after);
    return { ctx, kept, after, findings, isSame: verdict === "same", changeCount: changes.length };
  }

  // It keeps a signature only if the flow reads it.
  let best = await trial(withoutCredentials(shownCtx), shown);
  const isImperfect = () => !best.isSame || best.changeCount > 0;
  const beats = ({ changeCount }: typeof best) => !best.isSame || changeCount < best.changeCount;
  if (run.ctx.event && isImperfect()) {
    const signed = await trial(shownCtx, shown);
    if (beats(signed)) best = signed;
  }
  if (callerCredentials(run.ctx).length > 0 && isImperfect()) {
    // What differs only for lack of the credentials must not be passed over.
    const trusted = await trial(run.ctx, whole);
    if (trusted.isSame && beats(trusted)) throw new ApiError(409, "CONFLICT", NEEDS_CREDENTIALS);
  }
  if (!best.isSame) {
    const cause = isIncomplete(best.after) ? "" : "A second run of it goes differently. ";
    throw new ApiError(409, "CONFLICT", `This run cannot be repeated. ${cause}${best.findings[0]?.message}`);
  }
  const { recording, output, settings } = best.kept;
  const test = {
    name: `Run of ${run.createdAt.slice(0, 19).replace("T", " ")} UTC`,
    ctx: best.ctx,
    ...(Object.keys(recording).length > 0 && { recorded: recording }),
    expected: output,
    settings,
  };
  assertFits(test);
  return { ...test, ...(await carried()) };
}
