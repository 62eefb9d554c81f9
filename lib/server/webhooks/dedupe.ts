import { startScope } from "@/lib/engine/start-scope";
import { jsonToText } from "@/lib/flow/json-text";
import type { InputCtx } from "@/lib/flow/schema";
import { messageOf } from "@/lib/flow/step-error";
import { fillValue } from "@/lib/flow/template";
import { ApiError } from "@/lib/sdk";
import type { Database } from "../db";
import type { ActiveRun } from "../runs/active-run";
import { DEDUPE_WINDOW_MS } from "../runs/retention";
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
  /** The last call in line for each key. A key is stored with its run, so a repeat waits until that is done. */
  const lines = new Map<string, Promise<unknown>>();

  /** Gives the run that `start` began, or the id of the one that an earlier call with this key began. */
  return function startOnce(flowId: string, key: string, start: () => ActiveRun): Promise<ActiveRun | string> {
    async function attempt() {
      const earlier = await db.runs.findSeenCall(flowId, key, new Date(Date.now() - DEDUPE_WINDOW_MS));
      if (earlier) return earlier;
      const run = start();
      await run.stored();
      return run;
    }
    const line = `${flowId} ${key}`;
    const turn = (lines.get(line) ?? Promise.resolve()).then(attempt, attempt);
    lines.set(line, turn);
    return turn.finally(() => lines.get(line) === turn && lines.delete(line));
  };
}

export type Deduper = ReturnType<typeof createDeduper>;
