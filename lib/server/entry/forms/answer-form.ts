import { isFile, isStored } from "@/lib/flow/file";
import type { JsonObject } from "@/lib/flow/json";
import { stringifyJson } from "@/lib/flow/json-text";
import { ApiError } from "@/lib/sdk";
import type { Actor } from "../../base/actor";
import { digest } from "../../base/digest";
import type { Exchange } from "../../base/http/read-body";
import { INERT_HEADERS, methodNotAllowed, toApiError, type Reply } from "../../base/http/reply";
import type { Services } from "../services";
import { toWholeReply } from "../webhooks/flow-reply";
import { parsePath, parseQuery } from "../webhooks/form-fields";
import type { Hook } from "../webhooks/webhooks";
import { createAllowance, type Allowance } from "./allowance";
import { apologyPage, formPage, refusalPage, textPage, thanksPage } from "./form-pages";
import { runForm, type Outcome } from "./run-form";
import { readSubmission } from "./submission";
import { admit, createRateLimit } from "./visitors";

/** Words are shown on a page. Anything else, and words under headers that say what to do with them, go as a webhook's answer does. */
async function replyFor({ id, status, reply }: Outcome, hook: Hook, { db }: Services): Promise<Reply> {
  if (!reply) return status === "failed" || status === "cancelled" ? apologyPage(hook, id) : thanksPage(hook);
  const { location } = reply.headers;
  // Without its body, which unless it was changed is the last step's output.
  if (location && reply.status < 400)
    return { status: reply.status < 300 ? 303 : reply.status, headers: { location, "cache-control": "no-store" } };
  const isWords = reply.bodyType === "text" || (reply.bodyType === "json" && typeof reply.body === "string");
  if (isWords && !["content-type", "content-disposition"].some((name) => name in reply.headers))
    return reply.body === "" && reply.status < 300 ? thanksPage(hook) : textPage(hook, reply);
  const whole = await toWholeReply(reply, db, hook.projectId);
  return { ...whole, headers: { "cache-control": "no-store", ...whole.headers, ...INERT_HEADERS } };
}

export function senderOf({ access }: Services, member: Actor): JsonObject {
  const { id, email, name } = access.userOf(member);
  return { id, email, name };
}

type Sender = { member?: Actor; allowance?: Allowance };

async function takePost(exchange: Exchange, url: URL, hook: Hook, { member, allowance }: Sender, services: Services) {
  services.runs.assertHasRoom(hook.flowId);
  const body = services.bodies.of(exchange, hook.flowId);
  try {
    const { values, filled, ticket } = await readSubmission({ exchange, body, allowance }, hook, services);
    if (filled.faults.size > 0) return await formPage(hook, filled);
    const event = {
      method: "POST",
      body: values,
      query: parseQuery(url),
      ...(member && { user: senderOf(services, member) }),
    };
    const givenFiles = Object.values(values).flatMap((value) => (isFile(value) && isStored(value) ? value.id : []));
    // Someone who goes back and changes a value has sent another answer.
    const key = ticket && `form ${digest(stringifyJson([ticket, member?.userId ?? null, values]))}`;
    const outcome = await runForm(hook, { ctx: { event }, givenFiles }, key, { exchange, body }, services);
    const reply = await replyFor(outcome, hook, services);
    return { ...reply, headers: { ...reply.headers, "x-runnel-run-id": outcome.id } };
  } finally {
    body.end();
  }
}

/** Gives the function that answers a request under /forms/. */
export function createFormAnswerer(services: Services) {
  const countPost = createRateLimit(services.settings.formPostsAMinute);
  const allowance = createAllowance(services);

  async function answer(exchange: Exchange, url: URL): Promise<Reply> {
    const { method = "" } = exchange.incoming;
    const segments = parsePath(url);
    const [hook] = services.webhooks.match(segments).hooks;
    if (!hook) throw new ApiError(404, "NOT_FOUND", "Check the address. The form may also have been taken down.");
    if (!["GET", "HEAD", "POST"].includes(method)) return methodNotAllowed(method, ["GET", "POST"]);
    const member = await admit(services, exchange, hook.projectId, hook.config.access);
    if (method !== "POST") return formPage(hook, { values: parseQuery(url), faults: new Map() });
    if (!member) countPost(hook.flowId, exchange.incoming);
    return takePost(exchange, url, hook, member ? { member } : { allowance }, services);
  }

  return (exchange: Exchange, url: URL): Promise<Reply> =>
    answer(exchange, url).catch((error: unknown) => refusalPage(toApiError(error), url));
}
