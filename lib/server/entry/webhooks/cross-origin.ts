import type { IncomingHttpHeaders, IncomingMessage, OutgoingHttpHeaders } from "node:http";
import { ApiError } from "@/lib/sdk";
import { allowsOrigin } from "@/lib/steps/trigger/origins";
import type { Reply } from "../../base/http/reply";
import type { Listener } from "./webhooks";

/** The method that a browser asks leave to use, when the request is such a question. */
export const methodAskedFor = ({ method, headers }: IncomingMessage): string | undefined =>
  method === "OPTIONS" && headers.origin ? headers["access-control-request-method"] : undefined;

/**
 * The headers that let a page read the answer. A page of another origin is refused outright: its browser would hide
 * the answer, and the flow would have run all the same. Cookies are never allowed, since they are the editor's too.
 */
export function admitOrigin({ config }: Listener, { origin, host }: IncomingHttpHeaders): OutgoingHttpHeaders {
  if (config.allowedOrigins.length === 0) return {};
  if (origin === undefined || origin.endsWith(`//${host}`)) return { vary: "Origin" };
  if (!allowsOrigin(config.allowedOrigins, origin))
    throw new ApiError(403, "FORBIDDEN", `${origin} is not among this webhook's allowed origins.`);
  return { vary: "Origin", "access-control-allow-origin": origin, "access-control-expose-headers": "*" };
}

export const preflightReply = (method: string, headers: IncomingHttpHeaders): Reply => ({
  status: 204,
  headers: {
    "access-control-allow-methods": method,
    "access-control-allow-headers": headers["access-control-request-headers"] ?? "",
    "access-control-max-age": "600",
  },
});
