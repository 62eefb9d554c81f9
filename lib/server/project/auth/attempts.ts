import type { IncomingMessage } from "node:http";
import ipaddr from "ipaddr.js";
import { LRUCache } from "lru-cache";
import pLimit from "p-limit";
import { ApiError } from "@/lib/sdk";

const WINDOW_MS = 300_000;
const FAILURES_AN_ACCOUNT = 10;
const FAILURES_AN_ADDRESS = 50;
/** Someone who once had the password may have made any number of browsers known. */
const FAILURES_OF_KNOWN_BROWSERS = 100;
const MOST_WAITING = 100;

/** A proxy on the local network adds its caller to the end of `X-Forwarded-For`. From anyone else it proves nothing. */
export function addressOf({ socket: { remoteAddress = "" }, headers }: IncomingMessage): string {
  const isLocal = ipaddr.isValid(remoteAddress) && ipaddr.process(remoteAddress).range() !== "unicast";
  const forwarded = isLocal && headers["x-forwarded-for"]?.toString().split(",").at(-1)?.trim().slice(0, 64);
  return forwarded || remoteAddress;
}

function tooMany(waitMs: number): ApiError {
  const retryAfter = Math.ceil(waitMs / 1000);
  const when = retryAfter > 60 ? `${Math.ceil(retryAfter / 60)} minutes` : "a minute";
  return new ApiError(429, "RATE_LIMITED", `There have been too many attempts. Try again in ${when}.`, { retryAfter });
}

interface Target {
  /** Names the account together with its password, so that a new password starts with no failures. */
  account: string;
  /** The id of a browser that has signed in to it before. */
  browser?: string;
}

function limitsOf(request: IncomingMessage, { account, browser }: Target): [key: string, most: number][] {
  return browser === undefined
    ? [
        [`account ${account}`, FAILURES_AN_ACCOUNT],
        [`address ${addressOf(request)}`, FAILURES_AN_ADDRESS],
      ]
    : [
        [`browser ${browser} ${account}`, FAILURES_AN_ACCOUNT],
        [`browsers ${account}`, FAILURES_OF_KNOWN_BROWSERS],
      ];
}

/** Gives the function that runs an attempt at a password or a code, unless too many have failed lately. */
export function createAttempts() {
  const failures = new LRUCache<string, { count: number }>({ ttl: WINDOW_MS, ttlAutopurge: true });
  // Hashing a password is slow on purpose, and shares its threads with file reads and name look-ups.
  const lines = { strangers: pLimit(2), known: pLimit(1) };

  return async <Result>(request: IncomingMessage, target: Target, attempt: () => Promise<Result>): Promise<Result> => {
    const limits = limitsOf(request, target);
    const inTurn = target.browser === undefined ? lines.strangers : lines.known;
    for (const [key, most] of limits)
      if ((failures.get(key)?.count ?? 0) >= most) throw tooMany(failures.getRemainingTTL(key));
    if (inTurn.pendingCount >= MOST_WAITING) throw tooMany(5000);

    // Counted before it is made, so that attempts sent together cannot all pass the check.
    const tallies = limits.map(([key]) => {
      const tally = failures.get(key) ?? { count: 0 };
      if (!failures.has(key)) failures.set(key, tally);
      tally.count++;
      return tally;
    });
    const result = await inTurn(attempt);
    for (const tally of tallies) tally.count--;
    return result;
  };
}
