import { parseTree, type Node } from "jsonc-parser";
import type { Host, HttpRequest } from "@/lib/host";
import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import { assertFits } from "@/lib/flow/json-size";
import { stringifyOutgoing } from "@/lib/flow/json-text";
import type { SizeLimits } from "@/lib/flow/limits";
import { FORM_TYPE, mediaTypeOf } from "@/lib/flow/media-type";
import type { Scope } from "@/lib/flow/scope";
import { stepError } from "@/lib/flow/step-error";
import { fillObject, fillText, solePlaceholder, type TemplateOptions } from "@/lib/flow/template";
import { fillBody, fillJson, isJsonText } from "@/lib/flow/template-body";
import { fillHeaders, fillUrl, mergeQueries, percentEncode } from "@/lib/flow/template-http";
import { pathsOf, placeholdersIn } from "@/lib/flow/template-syntax";
import { METHODS_WITH_BODY, type HttpConfig } from "./config";

const MAX_TIMEOUT_MS = 600_000;

const CONTENT_TYPES = {
  json: "application/json",
  form: FORM_TYPE,
  text: "text/plain; charset=utf-8",
};

/** The secrets that a step's templates name. */
const secretsNamedIn = ({ url, query, headers, body = null }: HttpConfig): string[] => [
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
  const [, path, own = ""] = /^([^?]*)\??(.*)$/s.exec(address) ?? [];
  return pairs ? `${path}?${mergeQueries(own, pairs)}` : address;
}

/** The fields of a JSON object, with each number as the text that it is written in. */
function fieldsAsWritten(json: string): JsonObject {
  const written = ({ type, value, offset, length }: Node): Json =>
    type === "string" || type === "null" ? (value as Json) : json.slice(offset, offset + length);
  return Object.fromEntries(
    (parseTree(json)?.children ?? []).map(({ children }) => {
      const [name, value] = children as [Node, Node];
      return [name.value, value.type === "array" ? (value.children ?? []).map(written) : written(value)];
    }),
  );
}

function encodeForm(body: Json, scope: Scope, limits: SizeLimits, options: TemplateOptions): string {
  if (typeof body === "string" && !solePlaceholder(body.trim()) && !/^\s*\{(?!\{)/.test(body))
    return fillText(body.trim(), scope, options, percentEncode);
  const { value, text } = fillJson(body, scope, options);
  assertFits(value, limits, "The request's body");
  if (isJsonObject(value)) return encodePairs(text === undefined ? value : fieldsAsWritten(text));
  throw stepError("config", "A form body must be an object, or text such as name={{input.name}}.");
}

function encodeBody(
  body: Json,
  { bodyType, labelled }: { bodyType: HttpConfig["bodyType"]; labelled: string },
  scope: Scope,
  limits: SizeLimits,
  options: TemplateOptions,
): string {
  // JSON is the type that a step has when nobody chose one, so a header that says otherwise counts for more.
  if (bodyType === "form" || (bodyType === "json" && labelled === FORM_TYPE && !isJsonText(body)))
    return encodeForm(body, scope, limits, options);
  const { value, text } = fillBody(body, { bodyType, labelled }, scope, options);
  assertFits(value, limits, "The request's body");
  return text ?? stringifyOutgoing(value);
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
  const headers = fillHeaders(config.headers, scope, options);
  const labelled = mediaTypeOf(headers["content-type"]).essence;
  const query = fillObject(config.query, scope, options);
  assertFits(query, limits, "The query");
  return {
    method,
    url: withQuery(fillUrl(config.url, scope, options), query),
    headers: { ...(hasBody && { "content-type": CONTENT_TYPES[bodyType] }), ...headers },
    body: hasBody ? encodeBody(body, { bodyType, labelled }, scope, limits, options) : undefined,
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
export function requestByName(config: HttpConfig, scope: Scope, limits: SizeLimits): HttpRequest {
  const secrets = Object.fromEntries(secretsNamedIn(config).map((name) => [name, secretByName(name)]));
  return fillRequest(config, scope, limits, secrets);
}

export function sentRequest(config: HttpConfig, scope: Scope, limits: SizeLimits): JsonObject {
  const { method, url, headers, body, connection } = requestByName(config, scope, limits);
  return {
    method,
    url,
    ...(connection && { connection }),
    headers,
    ...(body !== undefined && { body }),
    ...(config.fullResponse && { fullResponse: true }),
  };
}
