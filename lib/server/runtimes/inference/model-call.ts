// What a jail may ask of the provider: a few endpoints, the project's models, and headers that choose an API's version.
import type { IncomingHttpHeaders } from "node:http";
import { isJsonObject, valueAt, type Json } from "@/lib/flow/json";
import { parseJson, stringifyJson } from "@/lib/flow/json-text";
import { messageOf } from "@/lib/flow/step-error";
import { ApiError, type ModelSettings } from "@/lib/sdk";
import { ANTHROPIC_VERSION, pathUnder } from "../../outside/models/address";

/** Under /v1. The provider's other endpoints, such as its files, batches and billing, stay out of reach. */
export const ENDPOINTS = [
  "/chat/completions",
  "/responses",
  "/responses/compact",
  "/embeddings",
  "/messages",
  "/messages/count_tokens",
];

const PASSED_HEADERS = ["accept", "anthropic-version", "anthropic-beta", "openai-beta"];

const isAnthropic = (endpoint: string) => endpoint.startsWith("/messages");

export function providerUrl(baseUrl: string, endpoint: string): URL {
  const url = new URL(baseUrl);
  url.pathname = url.pathname.replace(/\/+$/, "") + pathUnder(baseUrl, endpoint, isAnthropic(endpoint));
  return url;
}

export const providerHeaders = (headers: IncomingHttpHeaders, endpoint: string): Record<string, string> => ({
  "content-type": "application/json",
  ...(isAnthropic(endpoint) && ANTHROPIC_VERSION),
  ...Object.fromEntries(PASSED_HEADERS.flatMap((name) => (headers[name] ? [[name, String(headers[name])]] : []))),
});

const refusal = (message: string) => new ApiError(400, "BAD_REQUEST", message);

function parse(text: string): Json {
  try {
    return parseJson(text);
  } catch (error) {
    throw refusal(`The request is not valid JSON: ${messageOf(error)}.`);
  }
}

/** The body is written anew, so the provider reads the same model as was checked here. */
export function providerBody(text: string, endpoint: string, models: ModelSettings) {
  const asked = parse(text);
  if (!isJsonObject(asked)) throw refusal("The request must be a JSON object.");
  const model = asked.model ?? models.default;
  if (typeof model !== "string" || !models.names.includes(model))
    throw refusal(
      `The model ${stringifyJson(model).slice(0, 200)} is not in this project's list: ${models.names.join(", ")}. An owner can add it in Settings, Integrations.`,
    );
  if (asked.background) throw refusal("A background request would outlive the step, so it is not passed on.");
  // Such a stream reports its tokens only when asked to.
  const usage = endpoint === "/chat/completions" &&
    Boolean(asked.stream) && {
      stream_options: { ...(isJsonObject(asked.stream_options) && asked.stream_options), include_usage: true },
    };
  const addsUsage = Boolean(usage) && valueAt(asked, ["stream_options", "include_usage"]) !== true;
  return { model, addsUsage, body: stringifyJson({ ...asked, ...usage, model }) };
}
