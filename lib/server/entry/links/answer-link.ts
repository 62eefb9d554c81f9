import { isJsonObject, valueAt, type Json, type JsonObject } from "@/lib/flow/json";
import { FORM_TYPE, mediaTypeOf } from "@/lib/flow/media-type";
import { ApiError } from "@/lib/sdk";
import type { Exchange } from "../../base/http/read-body";
import { errorReply, INERT_HEADERS, jsonReply, methodNotAllowed, type Reply } from "../../base/http/reply";
import { findMember } from "../forms/visitors";
import type { Services } from "../services";
import { parseBody } from "../webhooks/webhook-event";
import { emailOf, InvalidValues, submit, verdictOf, type Target } from "./answering";
import { findTarget, notYet } from "./find-target";
import { approvalPage, callbackPage, refusalPage, thanksPage } from "./pages";

/** The member who is calling. Anyone else gets nothing, or is refused where only members may answer. */
async function memberOf(services: Services, exchange: Exchange, { projectId, question }: Target) {
  if (!question) return undefined;
  const member = await findMember(services, exchange, projectId);
  if (typeof member === "object") return member;
  if (question.approvers === "anyone") return undefined;
  if (member === 401) throw new ApiError(401, "UNAUTHENTICATED", "Only a member of the project may answer this.");
  throw new ApiError(403, "FORBIDDEN", "Only a member of the project may answer this, from its own page.");
}

/** A page sends its button beside its fields, and all as text. */
function fromForm(sent: Json): Json {
  if (!isJsonObject(sent) || typeof sent.approved !== "string") return sent;
  const { approved, ...values } = sent;
  return { approved: approved === "true" ? true : approved === "false" ? false : approved, values };
}

async function takeAnswer(
  exchange: Exchange,
  target: Target,
  by: string | null,
  wantsPage: boolean,
  services: Services,
) {
  const { question, runId } = target;
  const body = services.bodies.of(exchange, target.projectId);
  const type = mediaTypeOf(exchange.incoming.headers["content-type"]);
  let sent: Json = null;
  try {
    const { value } = await body.parse((bytes) => parseBody(bytes, type, services.settings.limits));
    sent = question ? fromForm(value) : value;
    const verdict = question && verdictOf(question, sent, by);
    await submit(services, target, verdict ?? sent);
    return wantsPage ? thanksPage(verdict?.approved) : jsonReply(200, { data: { id: runId } }, INERT_HEADERS);
  } catch (error) {
    if (!(wantsPage && question && error instanceof InvalidValues) || target.turn === null) throw error;
    return approvalPage(question, { values: (valueAt(sent, ["values"]) ?? {}) as JsonObject, faults: error.faults });
  } finally {
    body.end();
  }
}

/** Answers a request under /links/. Only a POST changes anything, since mail scanners open every link. */
export async function answerLink(exchange: Exchange, url: URL, services: Services): Promise<Reply> {
  const { method = "", headers } = exchange.incoming;
  if (!["GET", "HEAD", "POST"].includes(method)) return methodNotAllowed(method, ["GET", "POST"]);
  const { accept = "" } = headers;
  const isForm = mediaTypeOf(headers["content-type"]).essence === FORM_TYPE;
  const wantsPage = method !== "POST" || accept.includes("text/html") || (isForm && !accept.includes("json"));
  try {
    const target = await findTarget(services, url.pathname);
    const member = await memberOf(services, exchange, target);
    if (method === "POST") return await takeAnswer(exchange, target, emailOf(services, member), wantsPage, services);
    if (!target.question) return await callbackPage();
    // Its title and message are still templates.
    if (target.turn === null) throw notYet();
    return await approvalPage(target.question);
  } catch (error) {
    return wantsPage && error instanceof ApiError ? refusalPage(error, url.pathname) : errorReply(error, INERT_HEADERS);
  }
}
