// Opens each connection of the egress, directly or through the proxy, once the address rule allows it.
import type { Socket } from "node:net";
import { promisify } from "node:util";
import { Agent, buildConnector, type Dispatcher } from "undici";
import { portOfUrl } from "@/lib/actions/host-patterns";
import { dial } from "./dial";
import { proxyFailure, proxyFor, tunnel, type ForwardProxy, type ProxySettings, type Target } from "./proxy";
import { assertMayBeProxied, permittedAddresses, type Resolver } from "./rules";

export const targetOf = (url: URL): Target => ({
  hostname: url.hostname,
  port: portOfUrl(url),
  isSecure: url.protocol === "https:" || url.protocol === "wss:",
});

/** A connection pool whose every socket comes from `open`. Callers set their own time limits. */
export function createDispatcher(open: (target: Target) => Promise<Socket>, maxMessageBytes: number): Agent {
  const secure = buildConnector({});
  return new Agent({
    headersTimeout: 0,
    bodyTimeout: 0,
    webSocket: { maxPayloadSize: maxMessageBytes },
    connect(options, connected) {
      const isSecure = options.protocol === "https:";
      open({ hostname: options.hostname, port: Number(options.port) || (isSecure ? 443 : 80), isSecure })
        .then((socket) => (isSecure ? secure({ ...options, httpSocket: socket }, connected) : connected(null, socket)))
        .catch((error: Error) => connected(error, null));
    },
  });
}

async function dialProxy(proxy: ForwardProxy): Promise<Socket> {
  const { host, hostname, protocol, port } = proxy.url;
  const connect = promisify(buildConnector({})) as (options: buildConnector.Options) => Promise<Socket>;
  return connect({ host, hostname: hostname.replace(/^\[|\]$/g, ""), protocol, port }).catch((error: unknown) =>
    Promise.reject(proxyFailure(error, proxy)),
  );
}

export function createDialler(exempt: readonly string[], resolve: Resolver, proxies: ProxySettings) {
  /** Applies the address rule, and gives what opens a connection to the target. Throws a `Refusal`. */
  async function admit(target: Target): Promise<() => Promise<Socket>> {
    const { hostname, port } = target;
    const proxy = proxyFor(proxies, target);
    if (proxy) return assertMayBeProxied(hostname, port, exempt, resolve).then(() => () => tunnel(proxy, target));
    const addresses = await permittedAddresses(hostname, port, exempt, resolve);
    return () => dial(addresses, port);
  }

  /** Proxies mostly allow tunnels only to port 443. So plain HTTP is sent to the proxy itself, with its whole address. */
  const relayFor = (target: Target) => (target.isSecure ? undefined : proxyFor(proxies, target));

  async function openForHttp(target: Target): Promise<{ socket: Socket; relay?: ForwardProxy }> {
    const [open, relay] = [await admit(target), relayFor(target)];
    return { socket: await (relay ? dialProxy(relay) : open()), relay };
  }

  const addressRelayed: Dispatcher.DispatcherComposeInterceptor = (dispatch) => (options, handler) => {
    const { origin } = new URL(options.origin ?? "");
    const relay = relayFor(targetOf(new URL(origin)));
    if (!relay) return dispatch(options, handler);
    const own = options.headers as Record<string, string> | Iterable<[string, string]>;
    const headers = { ...(Symbol.iterator in own ? Object.fromEntries(own) : own), ...relay.headers };
    return dispatch({ ...options, path: origin + options.path, headers }, handler);
  };

  return {
    admit,
    openForHttp,
    pool(maxMessageBytes: number): Dispatcher {
      const agent = createDispatcher(async (target) => (await openForHttp(target)).socket, maxMessageBytes);
      return proxies.http ? agent.compose(addressRelayed) : agent;
    },
  };
}
