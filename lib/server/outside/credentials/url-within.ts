import { stepError } from "@/lib/flow/step-error";
import { mergeQueries } from "@/lib/flow/template-http";
import type { HttpRequest } from "@/lib/host";
import { keysInQuery } from "../../project/secrets/connection-parts";
import { MASKED } from "../../project/secrets/mask";
import type { Authorisation } from "./vault";

/** An answer's link to its next page repeats the base URL's key, masked, or leaves it out. */
function withKeysOf({ baseUrl, keyName, inPath }: Authorisation, url: URL): string {
  const base = new URL(baseUrl);
  const keys = keysInQuery(base.href);
  for (const [name, value] of base.searchParams)
    if ((name === keyName || keys.includes(value)) && (url.searchParams.get(name) ?? MASKED) === MASKED)
      url.searchParams.set(name, value);
  if (inPath && url.pathname.startsWith(inPath[0] + MASKED))
    url.pathname = inPath.join("") + url.pathname.slice(inPath[0].length + MASKED.length);
  return url.href;
}

/** A relative URL goes on from the base URL's path, and keeps its query. */
export function urlWithin(access: Authorisation, { url, connection }: Pick<HttpRequest, "url" | "connection">): string {
  const base = new URL(access.baseUrl);
  if (/^https?:\/\//i.test(url)) {
    if (URL.canParse(url) && new URL(url).origin === base.origin) return withKeysOf(access, new URL(url));
    throw stepError("config", `The connection "${connection}" is for ${base.origin}, and this URL leads elsewhere.`);
  }
  const [, path = "", query = ""] = /^\/*([^?]*)\??(.*)$/s.exec(url) ?? [];
  if (path) base.pathname = `${base.pathname.replace(/\/$/, "")}/${path}`;
  base.search = mergeQueries(base.search.slice(1), query);
  return withKeysOf(access, base);
}
