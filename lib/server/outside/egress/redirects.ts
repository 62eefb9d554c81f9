// What a request takes along when it follows a redirect.
import type { CookieJar } from "tough-cookie";
import type { Headers } from "undici";
import { isCredentialHeader } from "@/lib/flow/credential-headers";

/** A credential is meant for one origin. */
export function dropCredentials(headers: Headers): void {
  for (const [name, value] of [...headers]) if (isCredentialHeader(name, value)) headers.delete(name);
}

/** The cookies that one request's redirects set. They are forgotten with it. */
export function createCookies() {
  let jar: CookieJar | undefined;
  return {
    async take(setCookie: string | string[] = [], url: URL): Promise<void> {
      for (const cookie of [setCookie].flat()) {
        jar ??= new (await import("tough-cookie")).CookieJar(undefined, { looseMode: true });
        await jar.setCookie(cookie, url.href, { ignoreError: true });
      }
    },

    /** A cookie that was set takes the place of the request's own of that name. */
    addTo(headers: Headers, url: URL): void {
      const set = jar?.getCookiesSync(url.href) ?? [];
      if (set.length === 0) return;
      const own = (headers.get("cookie") ?? "").split(/\s*;\s*/);
      const kept = own.filter((pair) => pair && !set.some(({ key }) => pair.startsWith(`${key}=`)));
      headers.set("cookie", [...kept, ...set.map((cookie) => cookie.cookieString())].join("; "));
    },
  };
}
