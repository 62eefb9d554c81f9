import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";
import { ApiError } from "@/lib/sdk";
import type { Settings } from "../settings";
import { hostnameOf, isLoopback } from "./host-names";

/**
 * A web page can point a name of its own at this machine, and would then count as our origin. So only known names are
 * answered. An address is safe, because no page can change where it leads.
 */
export function createHostCheck({ host, publicUrl, allowedHosts }: Settings): (request: IncomingMessage) => void {
  const known = new Set([host, ...allowedHosts, ...(publicUrl ? [new URL(publicUrl).host] : [])].map(hostnameOf));
  return ({ headers }) => {
    const name = hostnameOf(headers.host);
    if (name && (isLoopback(name) || isIP(name) || known.has(name))) return;
    const message = `This server does not answer to the name "${headers.host ?? ""}". Its operator can set RUNNEL_PUBLIC_URL or RUNNEL_ALLOWED_HOSTS.`;
    throw new ApiError(403, "FORBIDDEN", message);
  };
}

/** Refuses what a browser sends for a page of another origin, the preview's opaque one included. */
export function checkOrigin({ headers: { origin, host } }: IncomingMessage, { publicUrl }: Settings): void {
  if (origin === undefined || [publicUrl, `http://${host}`, `https://${host}`].includes(origin)) return;
  throw new ApiError(403, "FORBIDDEN", `The API cannot be called from a page at ${origin}.`);
}
