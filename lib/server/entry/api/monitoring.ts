import { timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { messageOf } from "@/lib/flow/step-error";
import { ApiError } from "@/lib/sdk";
import { hashOf } from "../../db/stored-json";
import { jsonReply, type Reply } from "../../base/http/reply";
import { VERSION } from "../../base/installation";
import type { Services } from "../services";

const FRESH = { "cache-control": "no-store" };

/** 200 only when a run could be carried out and stored. */
export async function answerHealth({ settings, db, runs, executor }: Services): Promise<Reply> {
  runs.assertAvailable();
  await db.ping();
  if (settings.isWorker)
    await executor.ready().catch((error: unknown) => {
      throw new ApiError(503, "UNAVAILABLE", messageOf(error));
    });
  return jsonReply(200, { data: { status: "ok", version: VERSION } }, FRESH);
}

export async function answerMetrics({ settings, metrics }: Services, { headers }: IncomingMessage): Promise<Reply> {
  if (!metrics) throw new ApiError(404, "NOT_FOUND", "Metrics are off. Set RUNNEL_METRICS_TOKEN to turn them on.");
  const digest = (token = "") => Buffer.from(hashOf(token));
  const token = /^Bearer +(.+)$/i.exec(headers.authorization ?? "")?.[1];
  if (!timingSafeEqual(digest(token), digest(settings.metricsToken)))
    throw new ApiError(401, "UNAUTHENTICATED", "Send the metrics token in the header Authorization: Bearer TOKEN.");
  const { type, text } = await metrics.read();
  return { status: 200, headers: { "content-type": type, ...FRESH }, body: text };
}
