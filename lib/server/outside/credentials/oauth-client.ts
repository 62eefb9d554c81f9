import { once } from "node:events";
import { messageOf, StepError, stepError } from "@/lib/flow/step-error";

export const TOKEN_TIMEOUT_MS = 30_000;
const MAX_MARGIN_S = 60;

/** A connection's OAuth settings, with its secrets filled in. */
export interface OAuthClient {
  connectionId: string;
  name: string;
  tokenUrl: string;
  clientId: string;
  clientSecret: string;
  sendIn?: "header" | "body";
  scope?: string;
  audience?: string;
  authorizeUrl?: string;
  params?: Record<string, string>;
}

export interface Tokens {
  accessToken: string;
  refreshToken?: string;
  /** Absent when the provider does not say. */
  lifeS?: number;
}

export interface Bearer {
  token: string;
  /** Present when a token that was refused can be renewed. */
  expire?(): void;
  /** Present when it cannot. It is told the status of each answer, and throws if that refuses the token. */
  onStatus?(status: number): Promise<void>;
}

/** The standard's code, and those of GitHub, Slack and Microsoft. */
const GRANT_IS_GONE = /^(invalid_grant|(bad|invalid)_refresh_token|token_(revoked|expired)|interaction_required)$/;

/** The token address answered, and gave no token. */
export class TokenRefusal extends Error {
  readonly isGrantGone: boolean;
  constructor(message: string, status: number, code: unknown) {
    super(message);
    this.isGrantGone = status < 500 && status !== 429 && GRANT_IS_GONE.test(String(code));
  }
}

export const basicHeader = (user: string, password: string): string =>
  `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}`;

/** A token is given up shortly before it ends. */
export const usableMs = (lifeS: number): number => (lifeS - Math.min(MAX_MARGIN_S, lifeS / 10)) * 1000;

/** Waits for a token that other runs may want too, so a run that stops leaves the request going. */
export async function awaitToken<Token>({ name }: OAuthClient, ask: () => Promise<Token>, signal: AbortSignal) {
  signal.throwIfAborted();
  const stop = new AbortController();
  try {
    const cancelled = once(signal, "abort", { signal: stop.signal }).then(() => Promise.reject(signal.reason));
    return await Promise.race([ask(), cancelled]);
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof StepError && error.failure.reason === "config") throw error;
    throw stepError("http", `The connection "${name}" got no access token. ${messageOf(error)}`);
  } finally {
    stop.abort();
  }
}
