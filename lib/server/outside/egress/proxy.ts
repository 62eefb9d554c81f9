// The operator's forward proxy, as HTTPS_PROXY, HTTP_PROXY and NO_PROXY name it.
import type { Socket } from "node:net";
import { unescape } from "node:querystring";
import ipaddr from "ipaddr.js";
import { Client } from "undici";
import { bareHost, matchesHost } from "@/lib/actions/host-patterns";
import { stepError } from "@/lib/flow/step-error";
import { explainFailure } from "./failures";

const TUNNEL_MS = 30_000;

export interface ProxySettings {
  https?: string;
  http?: string;
  /** The entries of NO_PROXY. */
  except: readonly string[];
}

export interface Target {
  hostname: string;
  port: number;
  isSecure: boolean;
}

export interface ForwardProxy {
  url: URL;
  headers: Record<string, string>;
}

function isExcepted(entry: string, { hostname, port }: Target): boolean {
  const host = bareHost(hostname);
  if (ipaddr.isValidCIDR(entry)) {
    const range = ipaddr.parseCIDR(entry);
    return ipaddr.isValid(host) && ipaddr.parse(host).kind() === range[0].kind() && ipaddr.parse(host).match(range);
  }
  const domain = entry.replace(/^\*?\./, "");
  return matchesHost([domain, `*.${domain}`], host, port);
}

/** `undefined` for a target that is dialled directly. */
export function proxyFor({ https, http, except }: ProxySettings, target: Target): ForwardProxy | undefined {
  const written = target.isSecure ? https : http;
  if (!written || except.some((entry) => isExcepted(entry, target))) return undefined;
  const url = URL.parse(written.includes("://") ? written : `http://${written}`);
  if (!url || !/^https?:$/.test(url.protocol))
    throw stepError(
      "network",
      `The server's ${target.isSecure ? "HTTPS" : "HTTP"}_PROXY must be an address that starts with http:// or https://.`,
    );
  const user = Buffer.from(unescape(`${url.username}:${url.password}`)).toString("base64");
  return {
    url: new URL(url.origin),
    headers: url.username || url.password ? { "proxy-authorization": `Basic ${user}` } : {},
  };
}

export const proxyFailure = (error: unknown, { url }: ForwardProxy): Error =>
  stepError("network", explainFailure(error, url).message.replace("The request to", "The request to the proxy"));

/** A connection to the target, which the proxy dials. */
export async function tunnel(proxy: ForwardProxy, { hostname, port }: Target): Promise<Socket> {
  const host = bareHost(hostname);
  const path = `${host.includes(":") ? `[${host}]` : host}:${port}`;
  const client = new Client(proxy.url, { headersTimeout: TUNNEL_MS });
  const { statusCode, socket } = await client
    .connect({ path, headers: { ...proxy.headers, host: path } })
    .catch((error: unknown) => Promise.reject(proxyFailure(error, proxy)))
    .finally(() => void client.close());
  if (statusCode >= 200 && statusCode < 300) return socket as Socket;
  socket.on("error", () => {}).destroy();
  const advice = statusCode === 407 ? " Check the user and password in its address." : "";
  throw stepError(
    "network",
    `The proxy ${proxy.url.host} refused to connect to ${path}, with status ${statusCode}.${advice}`,
  );
}
