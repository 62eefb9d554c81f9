import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type OutgoingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";

export interface UpstreamRequest {
  method: string;
  /** The path and the query, as they were sent. */
  url: string;
  path: string;
  query: Record<string, string>;
  headers: IncomingHttpHeaders;
  bytes: Buffer;
  text: string;
}

/** `json` is sent as JSON, and `body` as it is. */
export interface UpstreamReply {
  status?: number;
  headers?: OutgoingHttpHeaders;
  json?: unknown;
  body?: string | Uint8Array;
}

export type UpstreamHandler = (request: UpstreamRequest) => UpstreamReply | Promise<UpstreamReply>;

/** A server on loopback for flows to call. It keeps the requests that it gets. */
export async function startUpstream(handle: UpstreamHandler) {
  const requests: UpstreamRequest[] = [];
  const server = createServer(async (incoming, outgoing) => {
    const { method = "", url = "", headers } = incoming;
    const { pathname: path, searchParams } = new URL(url, "http://upstream");
    const bytes = await buffer(incoming);
    const request = { method, url, path, query: Object.fromEntries(searchParams), headers, bytes, text: `${bytes}` };
    requests.push(request);
    const { status = 200, json, body = JSON.stringify(json), ...reply } = await handle(request);
    const type = json === undefined ? {} : { "content-type": "application/json" };
    outgoing.writeHead(status, { ...type, ...reply.headers }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    host,
    url: `http://${host}`,
    requests,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

export type Upstream = Awaited<ReturnType<typeof startUpstream>>;

/** An upstream that holds every request until `open` is called, which keeps a run going for as long as a test needs. */
export async function startGate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { ...(await startUpstream(() => opened.then(() => ({ json: "through" })))), open };
}
