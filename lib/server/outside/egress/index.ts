// All traffic that a flow causes leaves through here.
import { fetch, WebSocket } from "undici";
import type { HttpRequest, HttpResponse } from "@/lib/host";
import { encodeAsLabelled } from "@/lib/flow/encode-text";
import type { SizeLimits } from "@/lib/flow/limits";
import { stepError } from "@/lib/flow/step-error";
import { headerText } from "@/lib/flow/text";
import type { NetworkAccess } from "@/lib/script/job";
import { systemResolver } from "./dial";
import { createDialler, createDispatcher, targetOf } from "./dialler";
import type { ProxySettings } from "./proxy";
import { explainFailure } from "./failures";
import { assertAccess, Refusal } from "@/lib/actions/network-access";
import { permittedAddresses, type Resolver } from "./rules";
import { portOfUrl } from "@/lib/actions/host-patterns";
import { headersToSend, parseUrl, send, type Outbound } from "./send";
import type { Transfer } from "./transfer";

export interface EgressOptions {
  /** `host` or `host:port` entries that are exempt from the private-address rule. The second form also opens a blocked port. */
  allowPrivateHosts: readonly string[];
  limits: SizeLimits;
  proxy?: ProxySettings;
  resolve?: Resolver;
}

export interface SocketRequest {
  url: string;
  protocols: string[];
  headers: [string, string][];
  access: NetworkAccess;
}

export function createEgress({
  allowPrivateHosts,
  limits,
  proxy = { except: [] },
  resolve = systemResolver,
}: EgressOptions) {
  const addressesOf = (hostname: string, port: number) =>
    permittedAddresses(hostname, port, allowPrivateHosts, resolve);
  const { admit, openForHttp, pool } = createDialler(allowPrivateHosts, resolve, proxy);
  const dispatcher = pool(limits.responseBytes);
  const route = { dispatcher, maxBytes: limits.responseBytes, exempt: allowPrivateHosts };

  return {
    limits,
    /** For a caller that dials by itself, with `dial`, and never through the proxy. Throws a `Refusal`. */
    addressesOf,
    admit,
    openForHttp,

    send: (request: Outbound, signal: AbortSignal) => send(request, route, signal),

    /** For an answer that is read as it arrives. It follows no redirect, and the caller limits its size. */
    post: (url: URL, headers: [string, string][], body: string, signal: AbortSignal) =>
      fetch(url, { method: "POST", headers: headersToSend(headers), body, redirect: "manual", dispatcher, signal }),

    /** A step's own request. It may go to any public host, and a refusal fails the step. */
    async http(
      request: HttpRequest & Transfer,
      signal: AbortSignal,
      beforeHop?: Outbound["beforeHop"],
    ): Promise<HttpResponse> {
      const { method, url, body, timeoutMs } = request;
      const deadline = new AbortController();
      const timer = setTimeout(
        () =>
          deadline.abort(stepError("timeout", `${new URL(url).host} did not finish answering within ${timeoutMs} ms.`)),
        timeoutMs,
      );
      try {
        const outbound: Outbound = {
          method,
          url,
          body: body && (encodeAsLabelled(body, request.headers["content-type"]) ?? body),
          upload: request.upload,
          createFile: request.createFile,
          redirect: request.stopsAtRedirect ? "manual" : "follow",
          keepsPostWhenMoved: true,
          keepsCookies: true,
          headers: Object.entries(request.headers),
          access: "on",
          beforeHop,
        };
        const response = await send(outbound, route, AbortSignal.any([signal, deadline.signal]));
        const headers = Object.fromEntries(
          [...response.headers.keys()].map((name) => [name, headerText(response.headers.get(name) ?? "")]),
        );
        return {
          status: response.status,
          headers,
          ...(request.isPage && { url: response.url }),
          body: response.body,
          ...(response.file && { file: response.file }),
        };
      } catch (error) {
        throw error instanceof Refusal ? stepError("network", error.message) : error;
      } finally {
        clearTimeout(timer);
      }
    },

    /** Gives a socket that is still connecting, with a pool of its own so that `destroy` ends it for certain. */
    async openSocket({ url: text, protocols, headers, access }: SocketRequest) {
      const url = parseUrl(text, ["wss:", "ws:", "https:", "http:"]);
      assertAccess(access, url.hostname, portOfUrl(url));
      const open = await admit(targetOf(url)).catch((error: unknown) => Promise.reject(explainFailure(error, url)));
      const dialled: { destroy(): void }[] = [];
      const own = createDispatcher(
        () => open().then((connection) => (dialled.push(connection), connection)),
        limits.responseBytes,
      );
      const socket = new WebSocket(url, { protocols, headers: headersToSend(headers), dispatcher: own });
      socket.binaryType = "arraybuffer";
      function destroy() {
        void own.destroy();
        for (const connection of dialled) connection.destroy();
      }
      return { socket, host: url.host, destroy };
    },

    close: () => dispatcher.destroy(),
  };
}

export type Egress = ReturnType<typeof createEgress>;
