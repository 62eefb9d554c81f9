import { parseTree, type Node } from "jsonc-parser";
import type { Host, HttpRequest } from "@/lib/host";
import { encodePairs, type FormStyle } from "@/lib/flow/form-pairs";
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
import { fillUpload } from "./upload";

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

function withQuery(url: string, query: JsonObject, style: FormStyle): string {
  const [address = ""] = url.split("#");
  const pairs = encodePairs(query, style);
  const [, path, own = ""] = /^([^?]*)\??(.*)$/s.exec(address) ?? [];
  return pairs ? `${path}?${mergeQueries(own, pairs)}` : address;
}

/** The fields of a JSON object, with each number as the text that it is written in. */
function fieldsAsWritten(json: string, style: FormStyle): JsonObject {
  const fieldsOf = (members: Node[] = []): JsonObject =>
    Object.fromEntries(
      members.map(({ children }) => {
        const [name, value] = children as [Node, Node];
        return [name.value, value.type === "array" ? (value.children ?? []).map(written) : written(value)];
      }),
    );
  function written({ type, value, offset, length, children = [] }: Node): Json {
    if (type === "string" || type === "null") return value as Json;
    if (style === "brackets" && type === "object") return fieldsOf(children);
    return style === "brackets" && type === "array" ? children.map(written) : json.slice(offset, offset + length);
  }
  return fieldsOf(parseTree(json)?.children);
}

function encodeForm(body: Json, style: FormStyle, scope: Scope, limits: SizeLimits, options: TemplateOptions): string {
  if (typeof body === "string" && !solePlaceholder(body.trim()) && !/^\s*\{(?!\{)/.test(body))
    return fillText(body.trim(), scope, options, percentEncode);
  const { value, text } = fillJson(body, scope, options);
  assertFits(value, limits, "The request's body");
  if (isJsonObject(value)) return encodePairs(text === undefined ? value : fieldsAsWritten(text, style), style);
  throw stepError("config", "A form body must be an object, or text such as name={{input.name}}.");
}

function encodeBody(
  body: Json,
  {
    bodyType,
    labelled,
    formStyle,
  }: Pick<HttpConfig, "formStyle"> & { bodyType: keyof typeof CONTENT_TYPES; labelled: string },
  scope: Scope,
  limits: SizeLimits,
  options: TemplateOptions,
): string {
  // JSON is the type that a step has when nobody chose one, so a header that says otherwise counts for more.
  if (bodyType === "form" || (bodyType === "json" && labelled === FORM_TYPE && !isJsonText(body)))
    return encodeForm(body, formStyle, scope, limits, options);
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
  const { method, bodyType, body, formStyle } = config;
  const options = { secrets };
  const isUpload = bodyType === "multipart" || bodyType === "file";
  const takesBody = METHODS_WITH_BODY.includes(method);
  const hasBody = takesBody && !isUpload && body !== undefined && body !== "";
  const headers = fillHeaders(config.headers, scope, options);
  const labelled = mediaTypeOf(headers["content-type"]).essence;
  const query = fillObject(config.query, scope, options);
  assertFits(query, limits, "The query");
  return {
    method,
    url: withQuery(fillUrl(config.url, scope, options), query, formStyle),
    headers: { ...(hasBody && { "content-type": CONTENT_TYPES[bodyType] }), ...headers },
    body: hasBody ? encodeBody(body, { bodyType, labelled, formStyle }, scope, limits, options) : undefined,
    ...(takesBody && isUpload && fillUpload(bodyType, body || "{{last_output}}", scope, limits, options)),
    ...(config.files === "stored" && { storesFile: true }),
    ...(config.redirects === "manual" && { stopsAtRedirect: true }),
    ...(config.paginate && { isPage: true }),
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
  const { method, url, headers, body, connection, file, multipart } = requestByName(config, scope, limits);
  return {
    method,
    url,
    ...(connection && { connection }),
    headers,
    ...(body !== undefined && { body }),
    ...(file && { file }),
    ...(multipart && { multipart }),
    ...(config.redirects === "manual" && { stopsAtRedirect: true }),
    ...(config.paginate && { paginate: config.paginate }),
    ...(config.fullResponse && { fullResponse: true }),
  };
}
