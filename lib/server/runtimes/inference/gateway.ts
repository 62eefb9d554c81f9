import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import type { IncomingMessage, RequestListener, ServerResponse } from "node:http";
import { messageOf, stepError } from "@/lib/flow/step-error";
import { ApiError, type ModelSettings } from "@/lib/sdk";
import type { Egress } from "../../outside/egress";
import { explainFailure } from "../../outside/egress/failures";
import { requireText } from "../../base/http/body-text";
import { inflate, readBytes } from "../../base/http/read-body";
import { jsonReply, send } from "../../base/http/reply";
import type { Authorisation } from "../../outside/credentials/vault";
import { ENDPOINTS, providerBody, providerHeaders, providerUrl } from "./model-call";
import { relay } from "./relay";

/** Each holds its request in the server's memory. */
const MAX_CALLS_AT_ONCE = 16;

const ERROR_TYPES: Record<number, string> = { 401: "authentication_error", 429: "rate_limit_error", 502: "api_error" };

type Credentials = Pick<Authorisation, "baseUrl" | "headers" | "mask" | "expire">;

export interface GatewayOptions {
  models: ModelSettings;
  egress: Egress;
  /** The model connection's address and credentials. */
  authorise(signal: AbortSignal): Promise<Credentials>;
  record(usage: { model: string; inputTokens: number; outputTokens: number }): void;
}

const digest = (text: string) => createHash("sha256").update(text).digest();

/** A shape that the clients of both OpenAI and Anthropic read. */
function refuse(outgoing: ServerResponse, thrown: unknown): void {
  const status = thrown instanceof ApiError ? thrown.status : 502;
  const error = { type: ERROR_TYPES[status] ?? "invalid_request_error", message: messageOf(thrown) };
  send(outgoing, jsonReply(status, { type: "error", error }));
}

/** One step's way to the project's models. Its token is good nowhere else, and for nothing once it is closed. */
export function openGateway({ models, egress, authorise, record }: GatewayOptions) {
  const token = `runnel-${randomBytes(24).toString("base64url")}`;
  const calls = new Map<AbortController, Promise<void>>();
  const { requestBytes, responseBytes } = egress.limits;
  let isOpen = true;

  function assertToken({ headers }: IncomingMessage): void {
    const given = headers.authorization?.replace(/^Bearer +/i, "") ?? String(headers["x-api-key"]);
    if (!isOpen || !timingSafeEqual(digest(given), digest(token)))
      throw new ApiError(
        401,
        "UNAUTHENTICATED",
        "This is not the token of the running step. A token ends with its step.",
      );
  }

  async function forward(incoming: IncomingMessage, outgoing: ServerResponse, endpoint: string, signal: AbortSignal) {
    const bytes = await inflate(await readBytes({ incoming, outgoing }, requestBytes), incoming, requestBytes);
    const { model, body, addsUsage } = providerBody(requireText(bytes), endpoint, models);
    const connection = await authorise(signal);
    const url = providerUrl(connection.baseUrl, endpoint);
    const post = ({ headers }: Credentials) =>
      egress.post(url, Object.entries({ ...providerHeaders(incoming.headers, endpoint), ...headers }), body, signal);
    try {
      let { mask } = connection;
      let answer = await post(connection);
      if (answer.status === 401 && connection.expire) {
        await answer.body?.cancel();
        connection.expire();
        const renewed = await authorise(signal);
        ({ mask } = renewed);
        answer = await post(renewed);
      }
      if (answer.status >= 300 && answer.status < 400) {
        await answer.body?.cancel();
        throw stepError("network", `${url.host} answered with a redirect. Give the connection its final address.`);
      }
      await relay(answer, outgoing, {
        maxBytes: responseBytes,
        signal,
        mask,
        addsUsage,
        count: (tokens) => tokens.inputTokens + tokens.outputTokens > 0 && record({ model, ...tokens }),
      });
    } catch (error) {
      throw explainFailure(error, url);
    }
  }

  async function answer(incoming: IncomingMessage, outgoing: ServerResponse, signal: AbortSignal): Promise<void> {
    assertToken(incoming);
    const asked = `${incoming.method} ${incoming.url?.split("?")[0]}`;
    if (asked === "GET /v1/models") {
      const data = models.names.map((id) => ({ id, object: "model" }));
      return send(outgoing, jsonReply(200, { object: "list", data }));
    }
    const endpoint = ENDPOINTS.find((known) => asked === `POST /v1${known}`);
    if (!endpoint)
      throw new ApiError(404, "NOT_FOUND", `The gateway takes GET /v1/models and POST /v1${ENDPOINTS.join(", /v1")}.`);
    if (calls.size >= MAX_CALLS_AT_ONCE)
      throw new ApiError(429, "QUEUE_FULL", `A step may make ${MAX_CALLS_AT_ONCE} model calls at once.`);
    await forward(incoming, outgoing, endpoint, signal);
  }

  const listener: RequestListener = (incoming, outgoing) => {
    const call = new AbortController();
    outgoing.once("close", () => call.abort());
    call.signal.addEventListener("abort", () => incoming.complete || incoming.destroy(new Error("The step ended.")));
    const answered = answer(incoming, outgoing, call.signal).catch((error: unknown) => refuse(outgoing, error));
    calls.set(
      call,
      answered.finally(() => calls.delete(call)),
    );
  };

  return {
    token,
    listener,
    /** Breaks off the calls that are under way, and resolves once their tokens are recorded. */
    async close(): Promise<void> {
      isOpen = false;
      for (const call of calls.keys()) call.abort();
      await Promise.all(calls.values());
    },
  };
}
