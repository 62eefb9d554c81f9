import type { IncomingMessage } from "node:http";
import { hasSessionCookie } from "../../project/auth/sessions";
import type { Reply } from "../../base/http/reply";

/** Spares a signed-out visitor a page that could only fail. Pages hold no data, so this guards nothing. */
export function signInRedirect(request: IncomingMessage): Reply | undefined {
  const { url = "/", headers } = request;
  if (!headers.accept?.includes("text/html") || hasSessionCookie(request)) return undefined;
  if (/^\/(sign-in|invite)\b/.test(url)) return undefined;
  const location = url === "/" ? "/sign-in" : `/sign-in?next=${encodeURIComponent(url)}`;
  return { status: 302, headers: { location, "cache-control": "no-store" } };
}
