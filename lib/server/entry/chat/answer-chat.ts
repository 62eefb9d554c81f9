import { z } from "zod";
import { lazy } from "@/lib/flow/lazy";
import type { WebhookReply } from "@/lib/host";
import { ApiError } from "@/lib/sdk";
import { sendEvents } from "../../base/http/event-stream";
import { readBytes, type Exchange } from "../../base/http/read-body";
import { jsonReply, methodNotAllowed, send, toApiError } from "../../base/http/reply";
import { keyFor } from "../../base/secret-key";
import { API_HEADERS, checked, parseAsJson } from "../../base/http/json-call";
import { senderOf } from "../forms/answer-form";
import { admit, createRateLimit } from "../forms/visitors";
import type { Services } from "../services";
import { parsePath, parseQuery } from "../webhooks/form-fields";
import type { Hook } from "../webhooks/webhooks";
import { chatPage, refusalPage } from "./chat-page";
import { endOf, laterEnding, piecesOf } from "./run-chat";
import { sessionOf } from "./tickets";

const MAX_MESSAGE_LENGTH = 8000;
/** A character takes at most six bytes in JSON. */
const MAX_BODY_BYTES = 6 * MAX_MESSAGE_LENGTH + 1000;
const LOOKS_A_MINUTE = 240;

const postSchema = z.strictObject({
  message: z.string().trim().max(MAX_MESSAGE_LENGTH, `At most ${MAX_MESSAGE_LENGTH} characters`).default(""),
  session: z.string().nullish(),
  runId: z.string().max(100).optional(),
});

/** Gives the function that answers a request under /chat/. */
export function createChatAnswerer(services: Services) {
  const { runs, settings, access } = services;
  const countMessage = createRateLimit(settings.formPostsAMinute);
  const countLook = createRateLimit(LOOKS_A_MINUTE);
  const key = lazy(() => keyFor(settings, "chat"));

  function hookAt(url: URL): Hook {
    const [hook] = services.webhooks.match(parsePath(url)).hooks;
    if (!hook) throw new ApiError(404, "NOT_FOUND", "Check the address. The chat may also have been taken down.");
    return hook;
  }

  async function page(exchange: Exchange, url: URL) {
    const hook = hookAt(url);
    await admit(services, exchange, hook.projectId, hook.config.access);
    return chatPage(hook);
  }

  async function post(exchange: Exchange, url: URL): Promise<void> {
    const { incoming, outgoing } = exchange;
    const hook = hookAt(url);
    const { flowId, published } = hook;
    const member = await admit(services, exchange, hook.projectId, hook.config.access);
    const json = await parseAsJson(await readBytes(exchange, MAX_BODY_BYTES), exchange, settings.limits);
    const { message, session: given, runId } = checked(postSchema, json, "request body");
    const { id: session, ticket } = sessionOf(key(), `${flowId} ${member?.userId ?? ""}`, given);
    const answer = ({ type, ...ending }: { type: string }) =>
      send(outgoing, jsonReply(200, { ...ending, session: ticket }, API_HEADERS));
    if (runId !== undefined) {
      countLook(flowId, incoming);
      return answer(await laterEnding(runId, session, hook, services));
    }
    if (!message) throw new ApiError(400, "BAD_REQUEST", 'Send the text to answer, as in {"message": "Hello"}.');
    if (!member) countMessage(flowId, incoming);
    runs.assertHasRoom(flowId);

    let respond: (reply: WebhookReply) => void = () => {};
    const responded = new Promise<WebhookReply>((resolve) => (respond = resolve));
    const user = member && { user: senderOf(services, member) };
    const run = runs.start({
      ctx: { event: { method: "POST", body: { message, session }, query: parseQuery(url), ...user } },
      user: access.runAs(published),
      flow: published.flow,
      flowId,
      version: published.number,
      source: "chat",
      respond,
    });
    const ending = endOf(run, responded);
    ending.catch(() => {});
    if (!incoming.headers.accept?.includes("text/event-stream")) return answer(await ending);
    async function* events(gone: AbortSignal) {
      yield { type: "session", session: ticket };
      yield* piecesOf(run, ending, gone);
    }
    await sendEvents(outgoing, events, API_HEADERS);
  }

  return async (exchange: Exchange, url: URL): Promise<void> => {
    const { method = "" } = exchange.incoming;
    if (method === "POST") return post(exchange, url);
    const reply = ["GET", "HEAD"].includes(method)
      ? await page(exchange, url).catch((error: unknown) => refusalPage(toApiError(error), url))
      : methodNotAllowed(method, ["GET", "POST"]);
    send(exchange.outgoing, reply);
  };
}
