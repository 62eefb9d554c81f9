import { EventSourceParserStream } from "eventsource-parser/stream";
import { isJsonObject } from "@/lib/flow/json";
import { parseJson, parseJsonOrText, stringifyJson } from "@/lib/flow/json-text";
import { ApiError } from "./api-error";
import type { ErrorBody } from "./common";

export interface ClientOptions {
  /** Such as `http://127.0.0.1:3000`. In the editor it is empty, which means the page's own origin. */
  baseUrl: string;
  token?: string;
  /** Sends each request, in place of the global `fetch`. */
  fetch?(url: string, init: RequestInit): Promise<Response>;
}

/** An aborted call rejects with the signal's reason. `keepalive` lets a small request outlive its page. */
export type CallOptions = Pick<RequestInit, "signal" | "keepalive">;

interface Call extends CallOptions {
  query?: Record<string, string | number | boolean | undefined>;
  body?: unknown;
}

// The server has applied its own limit to each value, and an answer wraps those in further levels.
const ANY_DEPTH = Infinity;

function refusal(status: number, text: string): ApiError {
  const body = parseJsonOrText(text, ANY_DEPTH);
  if (!isJsonObject(body) || !isJsonObject(body.error))
    return new ApiError(status, "INTERNAL", `The server answered ${status}: ${text.slice(0, 200)}`);
  const { code, message, ...details } = body.error as ErrorBody;
  return new ApiError(status, code, message, details);
}

export function createTransport({ baseUrl, token, fetch: ownFetch }: ClientOptions) {
  const lost = (signal: CallOptions["signal"]): unknown =>
    signal?.aborted
      ? signal.reason
      : new ApiError(0, "UNREACHABLE", `The server${baseUrl && ` at ${baseUrl}`} cannot be reached.`);

  const orLost = <Value>(pending: Promise<Value>, { signal }: CallOptions) =>
    pending.catch(() => Promise.reject(lost(signal)));

  async function send(method: string, path: string, call: Call): Promise<Response> {
    const { query = {}, body, signal, keepalive } = call;
    const given = Object.entries(query).filter(([, value]) => value !== undefined);
    const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
    const request = (ownFetch ?? fetch)(`${baseUrl.replace(/\/$/, "")}${path}${search && `?${search}`}`, {
      method,
      headers: {
        ...(token && { authorization: `Bearer ${token}` }),
        ...(body !== undefined && !(body instanceof Blob) && { "content-type": "application/json" }),
      },
      body: body === undefined || body instanceof Blob ? body : stringifyJson(body),
      signal,
      keepalive,
    });
    const response = await orLost(request, call);
    if (!response.ok) throw refusal(response.status, await orLost(response.text(), call));
    return response;
  }

  /** The whole body of the answer. */
  async function json<Body>(method: string, path: string, call: Call = {}): Promise<Body> {
    const response = await send(method, path, call);
    return parseJson(await orLost(response.text(), call), ANY_DEPTH) as Body;
  }

  const data = async <Data>(method: string, path: string, call?: Call): Promise<Data> =>
    (await json<{ data: Data }>(method, path, call)).data;

  const bytes = async (method: string, path: string, call: Call = {}) =>
    new Uint8Array(await orLost((await send(method, path, call)).arrayBuffer(), call));

  /** Server-sent events, up to and including the first of the type `last`. A stream that ends sooner is an error. */
  async function* events<Event extends { type: string }>(
    method: string,
    path: string,
    last: Event["type"],
    call: Call = {},
  ): AsyncGenerator<Event, void> {
    const { body } = await send(method, path, call);
    if (!body) throw lost(call.signal);
    const reader = body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()).getReader();
    try {
      for (;;) {
        const { value } = await orLost(reader.read(), call);
        if (!value) throw lost(call.signal);
        const event = parseJson(value.data, ANY_DEPTH) as unknown as Event;
        yield event;
        if (event.type === last) return;
      }
    } finally {
      // Cancelling a broken stream rejects with the error that has already been reported.
      await reader.cancel().catch(() => undefined);
    }
  }

  return { json, data, bytes, events };
}

export type Transport = ReturnType<typeof createTransport>;

/** A path under /api/v1, with each inserted value encoded. */
export const v1 = (parts: TemplateStringsArray, ...values: (string | number)[]): string =>
  `/api/v1${String.raw(parts, ...values.map(encodeURIComponent))}`;
