import { lazy } from "@/lib/flow/lazy";
import { NETWORK_OFF_MESSAGE, refusalResponse, type WireResponse } from "@/lib/script/network";
import type { GuestHost } from "../host";
import { contentOf, toWire } from "./body";
import { fromWireResponse, Headers, Request, Response, type RequestOptions } from "./messages";
import { defineSockets } from "./socket";

/** Settles as the call does, unless the signal aborts first. */
function abortable<Value>(
  call: Promise<Value>,
  signal: AbortSignal | null | undefined,
  onAbort: () => void,
): Promise<Value> {
  if (!signal) return call;
  return new Promise((resolve, reject) => {
    function abort() {
      onAbort();
      reject(signal?.reason);
    }
    signal.addEventListener("abort", abort);
    void call.then(resolve, reject).finally(() => signal.removeEventListener("abort", abort));
  });
}

/** `fetch`, `WebSocket` and their classes. The server applies the rules: this only spares it a call when the network is off. */
export function createNetwork(host: GuestHost) {
  const sockets = lazy(() => defineSockets(host));
  let lastId = 0;

  async function fetch(target: unknown, options?: RequestOptions | null): Promise<Response> {
    const request = new Request(target, options);
    const { url, method, headers, redirect, signal } = request;
    // Made here, while the script's own line is on the stack.
    const failure = new TypeError("fetch failed");
    const fail = (error: Error) =>
      Promise.reject(Object.assign(failure, { message: `fetch failed: ${error.message}` }));
    signal?.throwIfAborted();
    if (!host.features.network) return fromWireResponse(refusalResponse(url, NETWORK_OFF_MESSAGE));

    if (headers.get("upgrade")?.toLowerCase() === "websocket") {
      const webSocket = await sockets().upgrade(url, headers).catch(fail);
      if (typeof webSocket === "string") return fromWireResponse(refusalResponse(url, webSocket));
      return Object.assign(new Response(null, { status: 101, statusText: "Switching Protocols" }), { url, webSocket });
    }

    const id = ++lastId;
    const content = contentOf(request);
    const body = content === undefined ? undefined : toWire(content);
    const call = host.call("fetch", { id, url, method, headers: [...headers], body, redirect }).catch(fail);
    return fromWireResponse(
      (await abortable(call, signal, () => void host.call("fetch.abort", { id }))) as WireResponse,
    );
  }

  return {
    fetch,
    Headers,
    Request,
    Response,
    get WebSocket() {
      return sockets().WebSocket;
    },
  };
}
