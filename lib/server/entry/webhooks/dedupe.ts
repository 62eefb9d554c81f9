import { startScope } from "@/lib/engine/start-scope";
import { jsonToText } from "@/lib/flow/json-text";
import type { InputCtx } from "@/lib/flow/schema";
import { messageOf } from "@/lib/flow/step-error";
import { fillValue } from "@/lib/flow/template";
import { ApiError } from "@/lib/sdk";
import { Superseded, type Database } from "../../db";
import { DEDUPE_WINDOW_MS } from "../../db/pending-store";
import type { StartedRun } from "../../runs/run-request";
import type { Hook } from "./webhooks";

/** A call whose key comes to nothing is never taken for a repeat. */
export function dedupeKeyOf({ config, published }: Hook, ctx: InputCtx): string | undefined {
  if (!config.dedupeKey) return undefined;
  try {
    return jsonToText(fillValue(config.dedupeKey, startScope(published.flow, ctx)) ?? "") || undefined;
  } catch (error) {
    throw new ApiError(400, "BAD_REQUEST", `This call lacks the webhook's dedupe key. ${messageOf(error)}`);
  }
}

export function createDeduper(db: Database) {
  /** Gives the run that `start` began, or the id of the one that an earlier call with this key began. */
  return async function startOnce(flowId: string, key: string, start: () => StartedRun): Promise<StartedRun | string> {
    const earlier = await db.runs.findSeenCall(flowId, key, new Date(Date.now() - DEDUPE_WINDOW_MS));
    if (earlier) return earlier;
    const run = start();
    try {
      // The key is stored with the run, so of calls that come at once only one gets past this.
      await run.stored();
      return run;
    } catch (error) {
      if (error instanceof Superseded) return startOnce(flowId, key, start);
      throw error;
    }
  };
}

export type Deduper = ReturnType<typeof createDeduper>;
