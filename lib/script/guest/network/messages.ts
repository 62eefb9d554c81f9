import { Body, contentOf } from "./body";
import { Headers as CheckedHeaders } from "./headers";
import type { HttpAnswer } from "./request";

export const Headers = CheckedHeaders as unknown as typeof globalThis.Headers;

export interface RequestOptions {
  method?: string;
  headers?: HeadersInit;
  body?: unknown;
  redirect?: RequestRedirect;
  signal?: AbortSignal | null;
}

export class Request extends Body {
  readonly url: string;
  readonly method: string;
  readonly redirect: RequestRedirect;
  readonly signal?: AbortSignal | null;

  constructor(target: unknown, options?: RequestOptions | null) {
    const base = target instanceof Request ? target : undefined;
    const given = options instanceof Request ? contentOf(options) : options?.body;
    super(given ?? (base && contentOf(base)), new Headers(options?.headers ?? base?.headers));
    this.url = base?.url ?? String(target);
    this.method = (options?.method ?? base?.method ?? "GET").toUpperCase();
    this.redirect = options?.redirect ?? base?.redirect ?? "follow";
    this.signal = options?.signal ?? base?.signal;
    if (contentOf(this) !== undefined && (this.method === "GET" || this.method === "HEAD")) {
      throw new TypeError(`A ${this.method} request cannot have a body. Set its method, as in { method: "POST" }.`);
    }
  }

  clone(): Request {
    return new Request(this);
  }
}

const refusals = new WeakMap<Response, string>();

export class Response extends Body {
  readonly status: number;
  readonly statusText: string;
  readonly ok: boolean;
  url = "";
  redirected = false;
  /** Set on the answer to a request with `Upgrade: websocket`. */
  webSocket: object | null = null;

  constructor(body?: unknown, { status = 200, statusText = "", headers }: ResponseInit = {}) {
    super(body, new Headers(headers));
    this.status = status;
    this.statusText = statusText;
    this.ok = status >= 200 && status < 300;
  }

  static json(value: unknown, options: ResponseInit = {}): Response {
    const headers = new Headers(options.headers);
    if (!headers.has("content-type")) headers.set("content-type", "application/json");
    return new Response(JSON.stringify(value), { ...options, headers });
  }

  /** Of a refusal, the parser would quote only the first word. */
  override async json(): Promise<unknown> {
    const refusal = refusals.get(this);
    if (refusal) throw new SyntaxError(`The request was refused, so there is no JSON. ${refusal}`);
    return super.json();
  }

  clone(): Response {
    return Object.assign(new Response(contentOf(this), this), { url: this.url, redirected: this.redirected });
  }
}

export function toResponse({ content, url, redirected, refusal, ...options }: HttpAnswer): Response {
  // The headers are the server's own, with no content type implied.
  const response = Object.assign(new Response(content, options), {
    url,
    redirected,
    headers: new Headers(options.headers),
  });
  if (refusal) refusals.set(response, refusal);
  return response;
}
