import { setTimeout as sleep } from "node:timers/promises";
import { firstReplyIn } from "@/lib/engine/first-reply";
import { isRespond } from "@/lib/engine/reply";
import { allSteps } from "@/lib/flow/graph";
import type { WebhookReply } from "@/lib/host";
import type { RunSummary } from "@/lib/sdk";
import type { Body } from "../../base/http/bodies";
import type { Exchange } from "../../base/http/read-body";
import { Superseded } from "../../db";
import { DEDUPE_WINDOW_MS } from "../../db/pending-store";
import type { RunRequest } from "../../runs/run-request";
import type { Services } from "../services";
import type { Hook } from "../webhooks/webhooks";

const LONGEST_PAUSE_MS = 1000;

/** A run as far as its visitor waits for it: until a step has answered, or it has ended or is suspended. */
export type Outcome = Pick<RunSummary, "id" | "status"> & { reply?: WebhookReply };

/** A browser shows the answer to the last press, so that gets what the first press's run gives, in whichever process. */
async function follow(id: string, hook: Hook, { outgoing }: Exchange, { runs, settings }: Services): Promise<Outcome> {
  const mayAnswerInLoop = allSteps(hook.published.flow).some(({ step, loops }) => isRespond(step) && loops.length > 0);
  for (let pauseMs = 25; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
    const run = await runs.find(hook.projectId, id, mayAnswerInLoop);
    const { reply } = firstReplyIn(run, settings.limits) ?? {};
    if (reply || run.finishedAt || run.status === "waiting" || outgoing.destroyed)
      return { id, status: run.status, reply };
    await sleep(pauseMs);
  }
}

/** Posts with the same `key` make one run. */
export async function runForm(
  hook: Hook,
  given: Pick<RunRequest, "ctx" | "givenFiles">,
  key: string | undefined,
  call: { exchange: Exchange; body: Body },
  services: Services,
): Promise<Outcome> {
  const { db, runs, access } = services;
  const { flowId, published } = hook;
  const earlierId = key && (await db.runs.findSeenCall(flowId, key, new Date(Date.now() - DEDUPE_WINDOW_MS)));
  if (earlierId) return follow(earlierId, hook, call.exchange, services);

  let respond: (reply: WebhookReply) => void = () => {};
  const responded = new Promise<WebhookReply>((resolve) => (respond = resolve));
  const run = runs.start({
    ...given,
    user: access.runAs(published),
    flow: published.flow,
    flowId,
    version: published.number,
    source: "form",
    respond,
    ...(key && { claim: { key }, storeFirst: true }),
  });
  try {
    // The key is stored with the run, so of presses that come at once only one gets past this.
    if (key) await run.stored();
  } catch (error) {
    if (error instanceof Superseded) return runForm(hook, given, key, call, services);
    throw error;
  }
  call.body.keepUntil(runs.doneHere(run.summary.id));
  const reply = (await Promise.race([responded, run.finished])) ?? undefined;
  return { id: run.summary.id, status: run.summary.status, reply };
}
