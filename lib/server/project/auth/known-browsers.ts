// A browser that has signed in to an account keeps a cookie that proves it, also after it signs out. Its attempts at
// that account's password are counted apart, so that a stranger's guesses cannot lock it out.
import { createHmac } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { parse, serialize } from "hono/utils/cookie";
import type { Exchange } from "../../base/http/read-body";
import { keyFor } from "../../base/secret-key";
import type { Settings } from "../../base/settings";
import { createKey, hashKey, sameHash } from "./keys";
import { cameByTls } from "./sessions";

const YEAR_SECONDS = 365 * 86_400;

export function createKnownBrowsers(settings: Settings) {
  const sign = (text: string) => createHmac("sha256", keyFor(settings, "browsers")).update(text).digest("base64url");
  // Several people may share a browser, and several servers a host name.
  const cookieName = (email: string) => `runnel-${sign(email).slice(0, 8)}.browser`;
  const proofOf = (id: string, email: string) => `${id}.${sign(`${id} ${email}`)}`;

  /** The browser's id, if it has signed in to this account before. */
  function idOf({ headers }: IncomingMessage, email: string): string | undefined {
    const proof = parse(headers.cookie ?? "")[cookieName(email)] ?? "";
    const [id = ""] = proof.split(".");
    return sameHash(hashKey(proof), hashKey(proofOf(id, email))) ? id : undefined;
  }

  function remember({ incoming, outgoing }: Exchange, email: string): void {
    const cookie = serialize(cookieName(email), proofOf(idOf(incoming, email) ?? createKey().key, email), {
      path: "/api/auth",
      maxAge: YEAR_SECONDS,
      httpOnly: true,
      sameSite: "Strict",
      secure: cameByTls(incoming, settings),
    });
    outgoing.appendHeader("set-cookie", cookie);
  }

  return { idOf, remember };
}
