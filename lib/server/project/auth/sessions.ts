import type { IncomingMessage } from "node:http";
import { ApiError } from "@/lib/sdk";
import { PASSWORD_LENGTH } from "@/lib/sdk/account";
import type { Database } from "../../db";
import type { Exchange } from "../../base/http/read-body";
import { logFault } from "../../base/log";
import { keyFor } from "../../base/secret-key";
import type { Settings } from "../../base/settings";
import { hashKey } from "./keys";

const SESSION_SECONDS = 14 * 86_400;

/** Whether the browser may be signed in. Only `userOf` can tell that it is. */
export const hasSessionCookie = ({ headers }: IncomingMessage): boolean =>
  /(^|;)\s*runnel-[\w-]+\.session_token=/.test(headers.cookie ?? "");

export const hashPassword = async (password: string) => (await import("better-auth/crypto")).hashPassword(password);

async function startAuth(db: Database, settings: Settings) {
  const { betterAuth } = await import("better-auth/minimal");
  const secret = keyFor(settings, "sessions").toString("base64url");
  return betterAuth({
    secret,
    // Its router is never mounted and it sends no links, so this address is not used.
    baseURL: "http://localhost",
    database: await db.accounts.adapter(),
    telemetry: { enabled: false },
    logger: { level: "error", log: (_level, message, cause) => logFault("keeping sessions", cause ?? message) },
    emailAndPassword: {
      enabled: true,
      minPasswordLength: PASSWORD_LENGTH.min,
      maxPasswordLength: PASSWORD_LENGTH.max,
    },
    session: { expiresIn: SESSION_SECONDS },
    advanced: {
      // Cookies ignore ports, so two servers on one machine need different names.
      cookiePrefix: `runnel-${hashKey(secret).slice(0, 6)}`,
      // One server can be reached both with and without TLS, so this is decided for each request.
      useSecureCookies: false,
      database: { validateSchema: false },
    },
  }).api;
}

/** A proxy ends TLS, so the request's headers are the only sign of it. */
export const cameByTls = ({ headers }: IncomingMessage, { publicUrl }: Settings) =>
  headers.origin?.startsWith("https:") ||
  headers["x-forwarded-proto"] === "https" ||
  publicUrl === `https://${headers.host}`;

const explain = (code: string, refusal: ApiError) => (error: { body?: { code?: string } }) =>
  Promise.reject(error.body?.code === code ? refusal : error);

/** Passwords and cookies. better-auth is loaded by the first browser, so tokens and webhooks never pay for it. */
export function createSessions(db: Database, settings: Settings) {
  type Api = Awaited<ReturnType<typeof startAuth>>;
  let started: Promise<Api> | undefined;

  /** Hands the request's cookies to better-auth, and its new ones to the response. */
  async function call<Result>(
    { incoming, outgoing }: Exchange,
    use: (
      api: Api,
      given: { headers: Headers; returnHeaders: true },
    ) => Promise<{ headers: Headers; response: Result }>,
  ): Promise<Result> {
    const api = await (started ??= startAuth(db, settings));
    const given = new Headers({ cookie: incoming.headers.cookie ?? "" });
    const { headers, response } = await use(api, { headers: given, returnHeaders: true });
    for (const cookie of headers.getSetCookie())
      outgoing.appendHeader("set-cookie", cameByTls(incoming, settings) ? `${cookie}; Secure` : cookie);
    return response;
  }

  return {
    async userOf(exchange: Exchange) {
      if (!hasSessionCookie(exchange.incoming)) return null;
      const user = (await call(exchange, (api, given) => api.getSession(given)))?.user;
      return user ? { id: user.id, name: user.name, email: user.email } : null;
    },

    signIn: (exchange: Exchange, { email, password }: Record<"email" | "password", string>) =>
      call(exchange, (api, given) => api.signInEmail({ ...given, body: { email, password } })).catch(
        explain("INVALID_EMAIL_OR_PASSWORD", new ApiError(401, "UNAUTHENTICATED", "The email or password is wrong.")),
      ),

    signOut: (exchange: Exchange) => call(exchange, (api, given) => api.signOut(given)),

    changePassword: (exchange: Exchange, passwords: Record<"currentPassword" | "newPassword", string>) =>
      call(exchange, (api, given) =>
        api.changePassword({ ...given, body: { ...passwords, revokeOtherSessions: true } }),
      ).catch(explain("INVALID_PASSWORD", new ApiError(403, "FORBIDDEN", "The current password is wrong."))),
  };
}

export type Sessions = ReturnType<typeof createSessions>;
