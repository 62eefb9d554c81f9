import { startScope } from "@/lib/engine/start-scope";
import { jsonEqual, valueAt, type Json, type JsonObject } from "@/lib/flow/json";
import { jsonToText } from "@/lib/flow/json-text";
import { cached } from "@/lib/flow/lazy";
import type { InputCtx } from "@/lib/flow/schema";
import { withExpressions, type Scope } from "@/lib/flow/scope";
import { messageOf, toFailure } from "@/lib/flow/step-error";
import { fillValue } from "@/lib/flow/template";
import { ApiError } from "@/lib/sdk";
import { findExpressions, type Expressions } from "@/lib/steps/expressions";
import { Superseded, type Database } from "../../db";
import { DEDUPE_WINDOW_MS } from "../../db/pending-store";
import { continuing } from "../../project/secrets/caller-credentials";
import type { RunRequest, StartedRun } from "../../runs/run-request";
import type { Hook } from "./webhooks";

type Evaluate = (hook: Hook, expressions: Expressions, scope: Scope) => Promise<JsonObject>;

const expressionsOfKey = cached((config: Hook["config"]) =>
  findExpressions(config as JsonObject, [{ name: "dedupeKey" }]),
);

/** A call whose key comes to nothing is never taken for a repeat. */
async function dedupeKeyOf(hook: Hook, ctx: InputCtx, evaluate: Evaluate): Promise<string | undefined> {
  const expressions = expressionsOfKey(hook.config);
  const scope = startScope(hook.published.flow, ctx);
  try {
    const values = expressions && (await evaluate(hook, expressions, scope));
    const template = expressions?.config.dedupeKey ?? hook.config.dedupeKey ?? "";
    return jsonToText(fillValue(template, withExpressions(scope, values)) ?? "") || undefined;
  } catch (error) {
    // A sender tries again after a fault of the server's, and gives up after one of its own.
    if (error instanceof ApiError) throw error;
    if (["unavailable", "timeout"].includes(toFailure(error).reason))
      throw new ApiError(503, "UNAVAILABLE", `The call's dedupe key could not be worked out. ${messageOf(error)}`);
    throw new ApiError(400, "BAD_REQUEST", `This call lacks the webhook's dedupe key. ${messageOf(error)}`);
  }
}

/** Headers differ from try to try, and so may the query of a call that has a body. */
function contentOf({ event }: InputCtx): Json {
  const [body = null, params = null, query = null] = ["body", "params", "query"].map((name) => valueAt(event, [name]));
  return [body, params, jsonEqual(body, {}) ? query : null];
}

type Start = (delivery?: Pick<RunRequest, "ctx" | "claim" | "continues" | "isJournalled">) => StartedRun;

export function createDeduper(db: Database, evaluate: Evaluate) {
  /** Gives the run that `start` began, or the id of one with this call's key that has succeeded or is still going. */
  return async function startOnce(hook: Hook, ctx: InputCtx, start: Start): Promise<StartedRun | string> {
    const key = hook.config.dedupeKey ? await dedupeKeyOf(hook, ctx, evaluate) : undefined;
    if (key === undefined) return start();
    const earlierId = await db.runs.findSeenCall(hook.flowId, key, new Date(Date.now() - DEDUPE_WINDOW_MS));
    let continued: Pick<RunRequest, "ctx" | "continues"> = { ctx };
    if (earlierId) {
      const { status } = (await db.runs.summary(hook.projectId, earlierId)) ?? {};
      if (status !== "failed" && status !== "cancelled") return earlierId;
      const earlier = await db.runs.find(hook.projectId, earlierId, false);
      if (earlier && jsonEqual(contentOf(earlier.ctx), contentOf(ctx)))
        continued = { ctx: continuing(ctx, earlier.ctx), continues: earlierId };
    }
    const run = start({ claim: { key, from: earlierId }, ...continued, isJournalled: true });
    try {
      // The key is stored with the run, so of calls that come at once only one gets past this.
      await run.stored();
      return run;
    } catch (error) {
      if (error instanceof Superseded) return startOnce(hook, ctx, start);
      throw error;
    }
  };
}

export type Deduper = ReturnType<typeof createDeduper>;
