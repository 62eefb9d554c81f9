// A jail's only way out: an HTTP proxy that applies the step's network rules.
import { once } from "node:events";
import { createServer, request as sendRequest, STATUS_CODES, type IncomingMessage } from "node:http";
import type { RequestListener, Server, ServerResponse } from "node:http";
import { type Socket } from "node:net";
import { pipeline } from "node:stream";
import { lazy } from "@/lib/flow/lazy";
import type { NetworkAccess } from "@/lib/script/job";
import type { Egress } from "../../outside/egress";
import { explainFailure } from "../../outside/egress/failures";
import { assertAccess, Refusal } from "@/lib/actions/network-access";
import { portOfUrl } from "@/lib/actions/host-patterns";
import { OWN_HOST, PROXY_PORT } from "./wire";

const PROXY_URL = `http://127.0.0.1:${PROXY_PORT}`;
const FOR_THE_PROXY = /^(host|connection|keep-alive|expect|proxy-.*)$/i;
const TEXT = "text/plain; charset=utf-8";

/** Programs disagree on the case of these. */
export const PROXY_ENV: Record<string, string> = Object.fromEntries(
  Object.entries({ HTTP_PROXY: PROXY_URL, HTTPS_PROXY: PROXY_URL, NO_PROXY: OWN_HOST }).flatMap(([name, value]) => [
    [name, value],
    [name.toLowerCase(), value],
  ]),
);

/** Answers a jail's connections with a server that is made for the first of them, and listens nowhere else. */
function answerWith(create: () => Server): (socket: Socket) => void {
  // Requests sent ahead on one connection would each get a socket, past the limit on a jail's connections.
  const server = lazy(() => Object.assign(create(), { maxRequestsPerSocket: 1 }));
  return (socket) => void server().emit("connection", socket);
}

export const serveHttp = (listener: RequestListener) => answerWith(() => createServer(listener));

function describe(error: unknown, url: URL | undefined): [status: number, message: string] {
  if (!url) return [400, "The proxy takes a full http:// address, or CONNECT."];
  const cause = explainFailure(error, url);
  return [cause instanceof Refusal ? 403 : 502, cause.message];
}

function targetOf({ method, url: text = "" }: IncomingMessage): URL | undefined {
  const address = method === "CONNECT" ? `http://${text}` : text;
  return /^(http|ws):\/\//i.test(address) && URL.canParse(address) ? new URL(address) : undefined;
}

const headersFor = ({ rawHeaders }: IncomingMessage, { host }: URL): [string, string][] => [
  ["Host", host],
  ...rawHeaders.flatMap((name, at): [string, string][] =>
    at % 2 === 0 && !FOR_THE_PROXY.test(name) ? [[name, rawHeaders[at + 1] ?? ""]] : [],
  ),
];

export function createProxy(egress: Egress, access: NetworkAccess): (socket: Socket) => void {
  /** The connection goes when `client` does. Clients follow redirects themselves, so each hop comes back here. */
  async function reach(url: URL, client: Socket | ServerResponse, how: "http" | "tunnel" | "upgrade") {
    const target = { hostname: url.hostname, port: portOfUrl(url), isSecure: how === "tunnel" };
    assertAccess(access, target.hostname, target.port);
    const { socket: upstream, relay } =
      how === "http" ? await egress.openForHttp(target) : { socket: await (await egress.admit(target))() };
    if (client.destroyed) {
      upstream.destroy();
      throw new Error("The client has left.");
    }
    client.once("close", () => upstream.destroy());
    return { upstream, relay };
  }

  async function forward(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = targetOf(request);
    try {
      if (!url) throw new TypeError();
      const { upstream, relay } = await reach(url, response, "http");
      const outgoing = sendRequest({
        method: request.method,
        path: (relay ? url.origin : "") + url.pathname + url.search,
        headers: [
          ...headersFor(request, url).flat(),
          ...Object.entries(relay?.headers ?? {}).flat(),
          "Connection",
          "close",
        ],
        createConnection: () => upstream,
      }).on("error", () => response.headersSent && response.destroy());
      const [answer] = (await once(request.pipe(outgoing), "response")) as [IncomingMessage];
      response.writeHead(answer.statusCode ?? 502, answer.statusMessage, answer.rawHeaders);
      pipeline(answer, response, () => {});
    } catch (error) {
      const [status, message] = describe(error, url);
      response.writeHead(status, STATUS_CODES[status], { "content-type": TEXT }).end(message);
    }
  }

  /** For CONNECT, and for a WebSocket that is asked for by its full address. */
  async function tunnel(request: IncomingMessage, client: Socket, head: Buffer): Promise<void> {
    const url = targetOf(request);
    try {
      if (!url) throw new TypeError();
      const { upstream } = await reach(url, client, request.method === "CONNECT" ? "tunnel" : "upgrade");
      if (request.method === "CONNECT") client.write("HTTP/1.1 200 Connection established\r\n\r\n");
      else {
        const lines = [...headersFor(request, url), ["Connection", "Upgrade"]].map((pair) => pair.join(": "));
        const opening = `${request.method} ${url.pathname}${url.search} HTTP/1.1`;
        upstream.write([opening, ...lines, "\r\n"].join("\r\n"), "latin1");
      }
      upstream.write(head);
      client.allowHalfOpen = true;
      client.pipe(upstream.once("error", () => client.destroy())).pipe(client);
    } catch (error) {
      // Most clients show only the status line of a refused tunnel, so the message is there too.
      const [status, message] = describe(error, url);
      const text = message.replace(/[^ -~]/g, "?");
      const headers = `Content-Type: ${TEXT}\r\nContent-Length: ${text.length}\r\nConnection: close`;
      client.resume().end(`HTTP/1.1 ${status} ${text}\r\n${headers}\r\n\r\n${text}`);
    }
  }

  return answerWith(() => createServer(forward).on("connect", tunnel).on("upgrade", tunnel));
}
