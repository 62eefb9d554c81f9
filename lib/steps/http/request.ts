import type { Host, HttpRequest } from "@/lib/host";
import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import { assertFits } from "@/lib/flow/json-size";
import { jsonToText, stringifyJson } from "@/lib/flow/json-text";
import type { SizeLimits } from "@/lib/flow/limits";
import type { Scope } from "@/lib/flow/scope";
import { stepError } from "@/lib/flow/step-error";
import { fillObject, fillText, fillValue, solePlaceholder, type TemplateOptions } from "@/lib/flow/template";
import { fillHeaders, fillJson, fillUrl, percentEncode } from "@/lib/flow/template-http";
import { pathsOf, placeholdersIn } from "@/lib/flow/template-syntax";
import { METHODS_WITH_BODY, type HttpConfig } from "./config";

const MAX_TIMEOUT_MS = 600_000;

const CONTENT_TYPES = {
  json: "application/json",
  form: "application/x-www-form-urlencoded",
  text: "text/plain; charset=utf-8",
};

/** The secrets that a step's templates name. */
export const secretsNamedIn = ({ url, query, headers, body = null }: HttpConfig): string[] => [
  ...new Set(
    placeholdersIn([url, query, headers, body])
      .flatMap(pathsOf)
      .flatMap(([root, name]) => (root === "secrets" && name !== undefined ? [String(name)] : [])),
  ),
];

/** An array repeats its key, and `null` leaves it out. */
const encodePairs = (pairs: JsonObject): string =>
  Object.entries(pairs)
    .flatMap(([name, value]) =>
      (Array.isArray(value) ? value : [value]).flatMap((item) =>
        item === null ? [] : `${percentEncode(name)}=${percentEncode(item)}`,
      ),
    )
    .join("&");

function withQuery(url: string, query: JsonObject): string {
  const [address = ""] = url.split("#");
  const pairs = encodePairs(query);
  return pairs ? `${address}${address.includes("?") ? "&" : "?"}${pairs}` : address;
}

function encodeBody(
  type: HttpConfig["bodyType"],
  body: Json,
  scope: Scope,
  limits: SizeLimits,
  options: TemplateOptions,
): string {
  if (type === "form" && typeof body === "string" && !solePlaceholder(body)) {
    if (!/^\s*\{(?!\{)/.test(body)) return fillText(body.trim(), scope, options, percentEncode);
  }
  const value = type === "text" ? fillValue(body, scope, options) : fillJson(body, scope, options);
  assertFits(value, limits, "The request's body");
  if (type !== "form") return type === "json" ? stringifyJson(value) : jsonToText(value);
  if (isJsonObject(value)) return encodePairs(value);
  throw stepError("config", "A form body must be an object, or text such as name={{input.name}}.");
}

function fillRequest(
  config: HttpConfig,
  scope: Scope,
  limits: SizeLimits,
  secrets: Record<string, string>,
): HttpRequest {
  const { method, bodyType, body } = config;
  const options = { secrets };
  const hasBody = body !== undefined && body !== "" && METHODS_WITH_BODY.includes(method);
  const query = fillObject(config.query, scope, options);
  assertFits(query, limits, "The query");
  return {
    method,
    url: withQuery(fillUrl(config.url, scope, options), query),
    headers: {
      ...(hasBody && { "content-type": CONTENT_TYPES[bodyType] }),
      ...fillHeaders(config.headers, scope, options),
    },
    body: hasBody ? encodeBody(bodyType, body, scope, limits, options) : undefined,
    timeoutMs: Math.min(config.timeoutMs, MAX_TIMEOUT_MS),
    connection: config.connection || undefined,
    secrets: Object.keys(secrets),
  };
}

export async function buildRequest(config: HttpConfig, scope: Scope, host: Host): Promise<HttpRequest> {
  const secrets = secretsNamedIn(config).map(async (name) => [name, await host.project.secret(name)] as const);
  return fillRequest(config, scope, host.limits, Object.fromEntries(await Promise.all(secrets)));
}

export const secretByName = (name: string): string => `{{secrets.${name}}}`;

/** The request with no secret's value in it. */
export function sentRequest(config: HttpConfig, scope: Scope, limits: SizeLimits): JsonObject {
  const secrets = Object.fromEntries(secretsNamedIn(config).map((name) => [name, secretByName(name)]));
  const { method, url, headers, body, connection } = fillRequest(config, scope, limits, secrets);
  return {
    method,
    url,
    ...(connection && { connection }),
    headers,
    ...(body !== undefined && { body }),
    ...(config.fullResponse && { fullResponse: true }),
  };
}
