import { lazy } from "@/lib/flow/lazy";
import { defineHidden, defineLazyGlobal } from "@/lib/script/guest/web/define";
import type { NodeLeftovers } from "./leftovers";
import { readExactly } from "./response";
import { dial, HAS_PROXY, isRefusal, requireLate } from "./tunnel";
import type * as Undici from "./undici";

const undici = lazy(() => requireLate("./undici.cjs") as typeof Undici);

const createDispatcher = (onFailure?: (error: Error) => void) =>
  new (undici().Agent)({
    ...(HAS_PROXY && {
      connect({ hostname, port, protocol }, done) {
        const isSecure = protocol === "https:";
        dial(hostname, Number(port) || (isSecure ? 443 : 80), isSecure ? {} : undefined).then(
          (socket) => done(null, socket),
          (error: Error) => (onFailure?.(error), done(error, null)),
        );
      },
    }),
  });

function refusalResponse(url: string, message: string): Response {
  const headers = { "content-type": "text/plain; charset=utf-8" };
  const response = new Response(message, { status: 403, statusText: "Forbidden", headers });
  return Object.defineProperty(response, "url", { value: url });
}

const socketClass = lazy(
  () =>
    class WebSocket extends undici().WebSocket {
      constructor(url: string | URL, protocols?: string | string[], headers?: [string, string][]) {
        let cause: Error | undefined;
        super(url, { protocols, headers, dispatcher: createDispatcher((error) => (cause = error)) });
        this.binaryType = "arraybuffer";
        // The event would not say why, and a refusal is something that the user can act on.
        this.addEventListener(
          "error",
          (event) => cause && defineHidden(event, { error: cause, message: cause.message }),
        );
      }
    },
);

/** `fetch` with `Upgrade: websocket` gives an open socket whose messages wait for `accept()`. */
async function upgrade({ url, headers }: Request): Promise<Response> {
  const own = [...headers].filter(([name]) => !/^(upgrade|connection|sec-websocket-.*)$/.test(name));
  const socket = new (socketClass())(url, headers.get("sec-websocket-protocol")?.split(/\s*,\s*/), own);
  let held: Event[] | undefined = [];
  for (const type of ["message", "close"] as const)
    socket.addEventListener(type, (event) => {
      if (!held) return;
      event.stopImmediatePropagation();
      const { data, code, reason, wasClean } = event as unknown as MessageEvent & CloseEvent;
      held.push(Object.assign(new Event(type), { data, code, reason, wasClean }));
    });
  await new Promise((resolve, reject) => {
    socket.addEventListener("open", resolve);
    socket.addEventListener("error", ({ error }) => reject(new TypeError("fetch failed", { cause: error })));
  });
  function accept() {
    setImmediate(() => {
      const events = held ?? [];
      held = undefined;
      for (const event of events) socket.dispatchEvent(event);
    });
  }
  const response = new Response(null, { statusText: "Switching Protocols" });
  defineHidden(response, { url, status: 101, ok: false, webSocket: Object.assign(socket, { accept }) });
  return response;
}

/** Defines `fetch` and `WebSocket`, or removes them. What it returns counts the calls of `fetch`. */
export function installNetwork(isDefined: boolean, { track, trackReading }: NodeLeftovers): () => number {
  const nativeFetch = globalThis.fetch;
  const dispatcher = lazy(createDispatcher);
  let count = 0;

  async function fetch(target: RequestInfo | URL, options?: RequestInit): Promise<Response> {
    // Made here, while the script's own line is on the stack.
    const failure = new TypeError("fetch failed");
    const request = new Request(target, options);
    count++;
    try {
      if (request.headers.get("upgrade")?.toLowerCase() === "websocket") return await track(() => upgrade(request));
      const response = await track(() => nativeFetch(request, { dispatcher: dispatcher() } as RequestInit));
      return trackReading(readExactly(response));
    } catch (error) {
      if (!(error instanceof TypeError && error.cause instanceof Error)) throw error;
      const { cause } = error;
      if (isRefusal(cause)) return refusalResponse(request.url, cause.message);
      throw Object.assign(failure, { cause, message: `fetch failed: ${cause.message}` });
    }
  }

  for (const name of ["fetch", "WebSocket"]) Reflect.deleteProperty(globalThis, name);
  if (isDefined) {
    defineHidden(globalThis, { fetch });
    defineLazyGlobal("WebSocket", socketClass);
  }
  return () => count;
}
