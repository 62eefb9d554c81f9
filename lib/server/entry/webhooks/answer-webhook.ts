import type { WebhookReply } from "@/lib/host";
import type { InputCtx } from "@/lib/flow/schema";
import { ApiError } from "@/lib/sdk";
import type { WebhookAuth } from "@/lib/steps/trigger/config";
import type { Exchange } from "../../base/http/read-body";
import { errorReply, INERT_HEADERS, jsonReply, methodNotAllowed, type Reply } from "../../base/http/reply";
import { masking } from "../../runs/shown/filters";
import type { Services } from "../services";
import { faultOfCaller, refuseCaller } from "./check-caller";
import { admitOrigin, methodAskedFor, preflightReply } from "./cross-origin";
import { toWholeReply } from "./flow-reply";
import { parsePath } from "./form-fields";
import { resultOf } from "./run-answer";
import { challengeReply, quietReply } from "./sender-replies";
import { createUploads } from "./uploads";
import { readCall, type Call } from "./webhook-event";
import type { Capture, Hook, Listener, Webhooks } from "./webhooks";

interface Listeners {
  /** The one whose settings decide who may call. */
  first: Listener;
  hook?: Hook;
  waiting: Capture[];
}

const withHeaders = (reply: Reply, headers: Reply["headers"]): Reply => ({
  ...reply,
  headers: { ...reply.headers, ...headers },
});
const withRunId = (reply: Reply, runId: string): Reply => withHeaders(reply, { "x-runnel-run-id": runId });

async function runHook(hook: Hook, ctx: InputCtx, { body, uploads }: Call, services: Services): Promise<Reply> {
  const { db, runs, startOnce, access } = services;
  const { flowId, config, published } = hook;
  const waits = config.respond === "wait";
  let respond: (reply: WebhookReply) => void;
  const responded = new Promise<WebhookReply>((resolve) => (respond = resolve));

  const run = await startOnce(hook, ctx, (delivery) =>
    runs.start({
      user: access.runAs(published),
      flow: published.flow,
      flowId,
      version: published.number,
      source: "webhook",
      ctx,
      givenFiles: uploads?.ids,
      respond,
      isAccepted: !waits,
      ...delivery,
    }),
  );
  const quiet = quietReply(config.auth, ctx.event);
  if (typeof run === "string")
    return withRunId(quiet ?? jsonReply(waits ? 200 : 202, { data: { id: run, duplicate: true } }), run);

  const { id } = run.summary;
  body.keepUntil(runs.doneHere(id));
  if (!waits) {
    await run.stored();
    return withRunId(quiet ?? jsonReply(202, { data: { id } }), id);
  }
  const reply = await Promise.race([responded, run.finished]);
  if (!reply && run.summary.status === "waiting") return withRunId(jsonReply(202, { data: { id } }), id);
  return withRunId(await toWholeReply(reply ?? resultOf(await run.view(false), config), db, hook.projectId), id);
}

/** A webhook that takes GET takes HEAD too, unless another one names HEAD itself. */
function findListeners({ hooks, captures }: ReturnType<Webhooks["match"]>, method: string): Listeners | undefined {
  const takes = ({ config }: Listener) => config.methods.some((one) => one === method);
  const hook = hooks.find(takes);
  const first = hook ?? captures.find(takes);
  if (!first) return method === "HEAD" ? findListeners({ hooks, captures }, "GET") : undefined;
  // A draft may not overhear the calls of another flow.
  return { first, hook, waiting: captures.filter((capture) => takes(capture) && capture.flowId === first.flowId) };
}

/** Someone who waits for the next call would otherwise go on waiting, and never learn why. */
function turnAway(captures: Capture[], message: string): void {
  for (const capture of captures) capture.deliver({ type: "refused", message });
}

async function route(exchange: Exchange, url: URL, services: Services): Promise<Reply> {
  const { incoming } = exchange;
  const { method = "", headers } = incoming;
  const segments = parsePath(url);
  const matched = services.webhooks.match(segments);

  const asked = methodAskedFor(incoming);
  const target = asked && findListeners(matched, asked)?.first;
  if (target && target.config.allowedOrigins.length > 0)
    return withHeaders(preflightReply(asked, headers), admitOrigin(target, headers));

  const listeners = findListeners(matched, method);
  if (!listeners) {
    const allowed = new Set([...matched.hooks, ...matched.captures].flatMap(({ config }) => config.methods));
    turnAway(matched.captures, `Its method was ${method}, and this webhook takes ${[...allowed].join(", ")}.`);
    if (allowed.size > 0) return methodNotAllowed(method, [...allowed]);
    throw new ApiError(404, "NOT_FOUND", `No published flow answers ${url.pathname}.`);
  }
  const body = services.bodies.of(exchange, listeners.first.flowId);
  let crossOrigin = {};
  try {
    crossOrigin = admitOrigin(listeners.first, headers);
    return withHeaders(await answerCall(exchange, { url, segments, body, ...listeners }, services), crossOrigin);
  } catch (error) {
    if (error instanceof ApiError) turnAway(listeners.waiting, error.message);
    return withHeaders(errorReply(error), crossOrigin);
  } finally {
    body.end();
  }
}

async function answerCall(
  exchange: Exchange,
  routed: Listeners & Pick<Call, "url" | "segments" | "body">,
  services: Services,
): Promise<Reply> {
  const { first, hook, waiting, url, segments, body } = routed;
  if (hook) services.runs.assertHasRoom(hook.flowId);
  const { incoming } = exchange;
  const { limits, publicUrl } = services.settings;
  const keyring = await services.vault.keyring(first.projectId);
  const faultOf = (auth: WebhookAuth) =>
    faultOfCaller(auth, keyring.findSecret(auth.secret), {
      headers: incoming.headers,
      target: incoming.url ?? "",
      body: body.received,
      publicUrl,
    });

  // A draft's check may be another than the live version's.
  const admitted: Capture[] = [];
  for (const capture of waiting) {
    const { auth } = capture.config;
    const fault = auth && (await faultOf(auth));
    if (fault) turnAway([capture], fault);
    else admitted.push(capture);
  }
  const { auth } = first.config;
  const fault = auth && (await faultOf(auth));
  if (auth && fault) {
    turnAway(admitted, `The live version answers first. ${fault}`);
    return refuseCaller(first.flowId, auth, fault);
  }

  const uploads = first.config.files === "stored" ? createUploads(services, first.projectId, body) : undefined;
  const call = { incoming, url, segments, body, uploads, listeners: [first, ...waiting] };
  const eventFor = await readCall(call, keyring, limits);
  const challenge = challengeReply(auth, () => eventFor(first));
  if (challenge) return challenge;
  for (const capture of admitted) {
    // It becomes the flow's sample, which every viewer reads.
    const ctx = { event: eventFor(capture) };
    capture.deliver({ type: "captured", ctx: masking(keyring, ctx).ctx(ctx) });
  }
  return hook ? runHook(hook, { event: eventFor(hook) }, call, services) : jsonReply(202, { data: { captured: true } });
}

/** Answers a request under /hooks/. Whatever the flow says, the answer cannot act as a page of the editor. */
export async function answerWebhook(exchange: Exchange, url: URL, services: Services): Promise<Reply> {
  const reply = await route(exchange, url, services).catch((error: unknown) => errorReply(error));
  return { ...reply, headers: { "cache-control": "no-store", ...reply.headers, ...INERT_HEADERS } };
}
