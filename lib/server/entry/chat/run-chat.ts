import { chatText } from "@/lib/engine/chat";
import { firstReplyIn } from "@/lib/engine/first-reply";
import { valueAt } from "@/lib/flow/json";
import type { WebhookReply } from "@/lib/host";
import { ApiError, type Run } from "@/lib/sdk";
import type { StartedRun } from "../../runs/run-request";
import type { Services } from "../services";
import type { Hook } from "../webhooks/webhooks";

/** It holds nothing of a run that failed, since an error may hold the project's data. */
export type Ending = { type: "end"; runId: string; status: "answered" | "waiting" | "failed"; reply?: string };

/** The answer so far is its first `from` characters, and then `text`. */
type Piece = { type: "text"; from: number; text: string };

const answered = (runId: string, { body }: Pick<WebhookReply, "body">): Ending => ({
  type: "end",
  runId,
  status: "answered",
  reply: chatText(body),
});

function endingOf({ id: runId, status, output, finishedAt }: Run): Ending {
  if (status === "succeeded") return answered(runId, { body: output });
  return { type: "end", runId, status: finishedAt ? "failed" : "waiting" };
}

export async function endOf(run: StartedRun, responded: Promise<WebhookReply>): Promise<Ending> {
  const reply = await Promise.race([responded, run.finished]);
  return reply ? answered(run.summary.id, reply) : endingOf(await run.view(false));
}

/** Ends with `ending`, although the run may go on after a Respond step. */
export async function* piecesOf(
  run: StartedRun,
  ending: Promise<Ending>,
  gone: AbortSignal,
): AsyncGenerator<Piece | Ending> {
  const ended = new AbortController();
  const stop = () => ended.abort();
  void ending.then(stop, stop);
  let shown = "";
  for await (const event of run.follow(AbortSignal.any([gone, ended.signal]))) {
    if (event.type !== "step-started" || event.reply === undefined) continue;
    const from = event.reply.startsWith(shown) ? shown.length : 0;
    shown = event.reply;
    yield { type: "text", from, text: shown.slice(from) };
  }
  if (!gone.aborted) yield await ending;
}

/** For a visitor who was told to wait. */
export async function laterEnding(
  runId: string,
  session: string,
  hook: Hook,
  { db, settings }: Services,
): Promise<Ending> {
  const run = await db.runs.find(hook.projectId, runId, false);
  if (run?.flowId !== hook.flowId || run.source !== "chat" || valueAt(run.ctx.event?.body, ["session"]) !== session)
    throw new ApiError(404, "NOT_FOUND", "This session has no such message.");
  const first = firstReplyIn(run, settings.limits);
  return first ? answered(runId, first.reply) : endingOf(run);
}
