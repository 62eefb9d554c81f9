import { fetch, Headers, type Dispatcher, type Response } from "undici";
import { formatBytes } from "@/lib/flow/limits";
import { stepError } from "@/lib/flow/step-error";
import type { NetworkAccess } from "@/lib/script/job";
import { explainFailure } from "./failures";
import { assertAccess } from "@/lib/actions/network-access";
import { portOfUrl } from "@/lib/actions/host-patterns";

const MAX_REDIRECTS = 10;
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
/** Meant for one origin, so dropped when a redirect leaves it. */
const CREDENTIAL_HEADERS = ["authorization", "cookie", "proxy-authorization"];
const BODY_HEADERS = ["content-type", "content-encoding", "content-language", "content-location"];
/** The connection's own affair. */
const TRANSPORT_HEADERS = [
  "host",
  "connection",
  "content-length",
  "transfer-encoding",
  "keep-alive",
  "upgrade",
  "expect",
];

export interface Outbound {
  method: string;
  url: string;
  headers: [string, string][];
  body?: string | Uint8Array;
  redirect?: "follow" | "manual" | "error";
  access: NetworkAccess;
  /** Called before the request and before each redirect. It may throw a `Refusal`, or give headers for that one request. */
  beforeHop?(url: URL): Record<string, string> | undefined;
}

export interface Inbound {
  status: number;
  statusText: string;
  url: string;
  redirected: boolean;
  headers: Headers;
  body: Buffer;
}

export function parseUrl(text: string, protocols: string[], base?: URL): URL {
  const url = URL.canParse(text, base?.href) ? new URL(text, base) : undefined;
  if (url && protocols.includes(url.protocol)) return url;
  const what = base ? `The redirect from ${base.host}` : "The URL";
  throw stepError(
    "network",
    `${what} is not a full address that starts with ${protocols.map((protocol) => `${protocol}//`).join(" or ")}.`,
  );
}

const HTTP_PROTOCOLS = ["https:", "http:"];

export function headersToSend(pairs: [string, string][]): Headers {
  const headers = new Headers(pairs);
  for (const name of TRANSPORT_HEADERS) headers.delete(name);
  if (!headers.has("user-agent")) headers.set("user-agent", "Runnel");
  return headers;
}

/** Counts bytes after decompression, so that a small compressed body cannot fill the memory. */
async function readBody(response: Response, url: URL, maxBytes: number): Promise<Buffer> {
  const tooLarge = () =>
    stepError("size", `The response from ${url.host} is larger than the limit of ${formatBytes(maxBytes)}.`);
  if (response.body && Number(response.headers.get("content-length")) > maxBytes) {
    await response.body.cancel();
    throw tooLarge();
  }
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    if ((size += chunk.length) > maxBytes) throw tooLarge();
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** `fetch` refuses credentials in a URL, which people expect to work as they do in curl. */
function moveCredentials(url: URL, headers: Headers): void {
  if (!url.username && !url.password) return;
  headers.set(
    "authorization",
    `Basic ${Buffer.from(decodeURIComponent(`${url.username}:${url.password}`)).toString("base64")}`,
  );
  url.username = url.password = "";
}

/** Follows redirects itself, so that the rules apply to each. Throws a `Refusal`, or a `StepError` that names the cause. */
export async function send(
  request: Outbound,
  dispatcher: Dispatcher,
  maxBytes: number,
  signal: AbortSignal,
): Promise<Inbound> {
  let url = parseUrl(request.url, HTTP_PROTOCOLS);
  let { method, body } = request;
  try {
    const headers = headersToSend(request.headers);
    for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
      assertAccess(request.access, url.hostname, portOfUrl(url));
      moveCredentials(url, headers);
      const hopHeaders = new Headers(headers);
      for (const [name, value] of Object.entries(request.beforeHop?.(url) ?? {})) hopHeaders.set(name, value);
      const response = await fetch(url, { method, headers: hopHeaders, body, redirect: "manual", dispatcher, signal });

      const { status, statusText } = response;
      const location = response.headers.get("location");
      if (location === null || !REDIRECT_STATUSES.includes(status) || request.redirect === "manual") {
        return {
          status,
          statusText,
          url: url.href,
          redirected: hop > 0,
          headers: response.headers,
          body: await readBody(response, url, maxBytes),
        };
      }
      await response.body?.cancel();
      if (request.redirect === "error")
        throw stepError("network", `${url.host} answered with a redirect, which this request does not allow.`);

      const next = parseUrl(location, HTTP_PROTOCOLS, url);
      if (next.origin !== url.origin) for (const name of CREDENTIAL_HEADERS) headers.delete(name);
      if (status === 303 ? method !== "HEAD" : status < 303 && method === "POST") {
        method = "GET";
        body = undefined;
        for (const name of BODY_HEADERS) headers.delete(name);
      }
      url = next;
    }
    throw stepError("network", `The request was redirected more than ${MAX_REDIRECTS} times, last to ${url.host}.`);
  } catch (error) {
    signal.throwIfAborted();
    throw explainFailure(error, url);
  }
}
