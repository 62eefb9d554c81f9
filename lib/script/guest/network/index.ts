import { lazy } from "@/lib/flow/lazy";
import { NETWORK_OFF_MESSAGE } from "@/lib/script/network";
import type { GuestHost } from "../host";
import { contentOf } from "./body";
import { Headers, Request, Response, toResponse, type RequestOptions } from "./messages";
import { refusalAnswer, sendRequest } from "./request";
import { defineSockets } from "./socket";

/** `fetch`, `WebSocket` and their classes. The server applies the rules: this only spares it a call when the network is off. */
export function createNetwork(host: GuestHost) {
  const sockets = lazy(() => defineSockets(host));

  async function fetch(target: unknown, options?: RequestOptions | null): Promise<Response> {
    const request = new Request(target, options);
    const { url, headers, signal } = request;
    // Made here, while the script's own line is on the stack.
    const failure = new TypeError("fetch failed");
    const fail = (error: Error) =>
      Promise.reject(Object.assign(failure, { message: `fetch failed: ${error.message}` }));
    signal?.throwIfAborted();
    if (!host.features.network) return toResponse(refusalAnswer(url, NETWORK_OFF_MESSAGE));

    if (headers.get("upgrade")?.toLowerCase() === "websocket") {
      const webSocket = await sockets().upgrade(url, headers).catch(fail);
      if (typeof webSocket === "string") return toResponse(refusalAnswer(url, webSocket));
      return Object.assign(new Response(null, { status: 101, statusText: "Switching Protocols" }), { url, webSocket });
    }

    return toResponse(await sendRequest(host, request, contentOf(request), failure));
  }

  async function fetchThrough(connection: string, target: unknown, options?: RequestOptions | null) {
    const request = new Request(target, options);
    request.signal?.throwIfAborted();
    return toResponse(await sendRequest(host, request, contentOf(request), new TypeError("fetch failed"), connection));
  }

  return {
    fetch,
    fetchThrough,
    Headers,
    Request,
    Response,
    get WebSocket() {
      return sockets().WebSocket;
    },
  };
}
