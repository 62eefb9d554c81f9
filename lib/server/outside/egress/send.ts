import { Readable } from "node:stream";
import { unescape } from "node:querystring";
import { Headers, type Dispatcher } from "undici";
import type { FileContent } from "@/lib/flow/file";
import { stepError } from "@/lib/flow/step-error";
import type { NetworkAccess } from "@/lib/script/job";
import { explainFailure } from "./failures";
import { acceptedEncodings, discard, isFileAnswer, receive, receiveFile } from "./receive";
import { createCookies, dropCredentials } from "./redirects";
import { assertHttpPort } from "./rules";
import { assertAccess } from "@/lib/actions/network-access";
import { portOfUrl } from "@/lib/actions/host-patterns";
import type { Transfer } from "./transfer";

const MAX_REDIRECTS = 10;
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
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

export interface Outbound extends Transfer {
  method: string;
  url: string;
  headers: [string, string][];
  body?: string | Uint8Array;
  redirect?: "follow" | "manual" | "error";
  /** A 301 says that the address has moved. Without this a POST goes on as a GET, as it does in browsers. */
  keepsPostWhenMoved?: boolean;
  /** Goes ahead of the path of the connection's base URL. Only an app's adapter sets it. */
  beforeBase?: string;
  /** The cookies that a redirect sets are sent on. */
  keepsCookies?: boolean;
  access: NetworkAccess;
  /** A script's request may name a connection, which the run resolves before the request gets here. */
  connection?: string;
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
  file?: FileContent;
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

/** People expect credentials in a URL to work as they do in curl. */
function moveCredentials(url: URL, headers: Headers): void {
  if (!url.username && !url.password) return;
  headers.set("authorization", `Basic ${Buffer.from(unescape(`${url.username}:${url.password}`)).toString("base64")}`);
  url.username = url.password = "";
}

function headersOf({ headers }: Dispatcher.ResponseData): Headers {
  const pairs = Object.entries(headers).flatMap(([name, values = []]) =>
    [values].flat().map((value): [string, string] => [name, value]),
  );
  return new Headers(pairs);
}

/** Servers put unescaped bytes in `Location`, and expect the same bytes back. */
const escapeBytes = (location: string) =>
  location.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);

/**
 * Follows redirects itself, so that the rules apply to each. Throws a `Refusal`, or a `StepError` that names the cause.
 * It does without `fetch`, which takes compressed data that is cut off for whole, and a 407 for a network fault.
 */
export async function send(
  request: Outbound,
  { dispatcher, maxBytes, exempt }: { dispatcher: Dispatcher; maxBytes: number; exempt: readonly string[] },
  signal: AbortSignal,
): Promise<Inbound> {
  let url = parseUrl(request.url, HTTP_PROTOCOLS);
  let { method, body, upload } = request;
  try {
    const headers = headersToSend(request.headers);
    if (!headers.has("accept")) headers.set("accept", "*/*");
    headers.set("accept-encoding", acceptedEncodings(headers));
    const cookies = request.keepsCookies ? createCookies() : undefined;
    for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
      assertAccess(request.access, url.hostname, portOfUrl(url));
      assertHttpPort(url, exempt);
      moveCredentials(url, headers);
      const hopHeaders = new Headers(headers);
      for (const [name, value] of Object.entries(request.beforeHop?.(url) ?? {})) hopHeaders.set(name, value);
      cookies?.addTo(hopHeaders, url);
      const target = { origin: url.origin, path: url.pathname + url.search };
      if (upload) hopHeaders.set("content-length", String(upload.size));
      const sent = upload ? Readable.from(upload.open(), { objectMode: false }) : body;
      const response = await dispatcher.request({ ...target, method, headers: hopHeaders, body: sent, signal });

      const { statusCode: status, statusText } = response;
      const [location] = [response.headers.location].flat();
      if (location === undefined || !REDIRECT_STATUSES.includes(status) || request.redirect === "manual") {
        const content =
          request.createFile && isFileAnswer(response, method)
            ? { body: Buffer.alloc(0), file: await receiveFile(response, url, request.createFile()) }
            : { body: await receive(response, method, url, maxBytes) };
        return { status, statusText, url: url.href, redirected: hop > 0, headers: headersOf(response), ...content };
      }
      discard(response.body);
      if (request.redirect === "error")
        throw stepError("network", `${url.host} answered with a redirect, which this request does not allow.`);

      const next = parseUrl(escapeBytes(location), HTTP_PROTOCOLS, url);
      if (next.origin !== url.origin) dropCredentials(headers);
      await cookies?.take(response.headers["set-cookie"], url);
      const dropsPost = status === 302 || (status === 301 && !request.keepsPostWhenMoved);
      if (status === 303 ? method !== "HEAD" : dropsPost && method === "POST") {
        method = "GET";
        body = upload = undefined;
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
