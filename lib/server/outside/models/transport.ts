// The SDK's `fetch`: its requests go through the run's connection, which adds the credentials and masks them in answers.
import { isJsonObject, valueAt, type Json, type JsonObject } from "@/lib/flow/json";
import { jsonToText, parseJsonOrText } from "@/lib/flow/json-text";
import { stepError } from "@/lib/flow/step-error";
import type { Opening } from "@/lib/steps/agent/actions";
import { assertSucceeded } from "@/lib/steps/http/response";
import type { Performance, StreamedResponse } from "../performer";
import { pathUnder } from "./address";
import { createTokenCounter } from "./tokens";

const TIMEOUT_MS = 300_000;
/** The SDK is given this address, and never reaches it. */
export const SDK_BASE = "https://model.invalid";
const PASSED_HEADERS = ["content-type", "anthropic-version", "anthropic-beta"];

const without = (object: JsonObject, field: string): JsonObject =>
  Object.fromEntries(Object.entries(object).filter(([name]) => name !== field));

/** Servers that speak one API differ in these. Each gives the request for a server whose refusal has those words. */
const DIALECTS: [words: RegExp, change: (request: JsonObject) => object][] = [
  [
    /max_completion_tokens/,
    ({ max_tokens: most, ...rest }) => ({ ...rest, max_completion_tokens: most ?? rest.max_completion_tokens }),
  ],
  [/response.?format|json.?(object|schema|mode)/i, (request) => without(request, "response_format")],
  [/stream_options/, (request) => without(request, "stream_options")],
  // DeepSeek needs a model's reasoning sent back, and Groq and Cerebras refuse it.
  [
    /reasoning_content/,
    (request) => ({
      ...request,
      messages: (request.messages as JsonObject[] | undefined)?.map((one) => without(one, "reasoning_content")),
    }),
  ],
];

function withoutRefused(body: string, { status, body: refusal }: StreamedResponse): string | undefined {
  if (status !== 400 && status !== 422) return undefined;
  const text = new TextDecoder().decode(refusal);
  return DIALECTS.filter(([words]) => words.test(text))
    .map(([, change]) => JSON.stringify(change(JSON.parse(body) as JsonObject)))
    .find((other) => other !== body);
}

export const errorText = (error: Json): string => jsonToText(valueAt(error, ["message"]) ?? error).slice(0, 1000);

export const providerError = (error: Json) =>
  stepError("http", `The provider answered with an error: ${errorText(error)}`);

/** A server answered a request for a stream with one whole reply. Asked again, the transport gives that reply. */
export class NotStreamed extends Error {}

export function openTransport({ connection, api }: Opening, { world, signal }: Performance, wantsStream: boolean) {
  let counter = createTokenCounter(false);
  let whole: { text: string; json: Json } | undefined;

  async function post(url: string, headers: Record<string, string>, body: string): Promise<StreamedResponse> {
    const request = { method: "POST", url, connection, headers, body, timeoutMs: TIMEOUT_MS, secrets: [] };
    const response = await (wantsStream ? world.stream(request, signal) : world.http(request, signal));
    const other = withoutRefused(body, response);
    return other ? post(url, headers, other) : response;
  }

  async function fetch(address: string | URL | Request, init?: RequestInit): Promise<Response> {
    if (whole) return new Response(whole.text);
    const endpoint = String(address).slice(SDK_BASE.length);
    const headers = Object.fromEntries(
      [...new Headers(init?.headers)].filter(([name]) => PASSED_HEADERS.includes(name)),
    );
    const path = pathUnder((await world.api(connection)).baseUrl, endpoint, api === "anthropic");
    let response = await post(path, headers, init?.body as string);
    if (response.status === 404 && path !== endpoint) {
      // A few providers serve it right under their host.
      const bare = await post(endpoint, headers, init?.body as string);
      if (bare.status !== 404) response = bare;
    }
    assertSucceeded(response, 400, "The model's provider");
    const { lines } = response;
    if (lines) {
      counter = createTokenCounter(true);
      const counted = new TransformStream<string, string>({
        transform: (text, next) => (counter.feed(text), next.enqueue(text)),
      });
      return new Response(lines.pipeThrough(counted).pipeThrough(new TextEncoderStream()));
    }
    const text = new TextDecoder().decode(response.body);
    counter.feed(text);
    whole = { text, json: parseJsonOrText(text) };
    if (isJsonObject(whole.json) && whole.json.error) throw providerError(whole.json.error);
    if (wantsStream) throw new NotStreamed();
    return new Response(text);
  }

  return { fetch, tokens: () => counter.totals(), whole: () => whole };
}
