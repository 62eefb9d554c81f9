// Who may use a published page, and how often.
import type { IncomingMessage } from "node:http";
import ipaddr from "ipaddr.js";
import { LRUCache } from "lru-cache";
import { ApiError } from "@/lib/sdk";
import { PROJECT_HEADER } from "@/lib/sdk/access";
import { hasRole, type Actor } from "../../base/actor";
import { checkOrigin } from "../../base/http/guards";
import type { Exchange } from "../../base/http/read-body";
import { addressOf } from "../../project/auth/attempts";
import { authenticate } from "../../project/auth/authenticate";
import type { Services } from "../services";

const WINDOW_MS = 60_000;

/** The member of this project who is calling, or else the status that says why there is none. */
export async function findMember(
  services: Services,
  exchange: Exchange,
  projectId: string,
): Promise<Actor | 401 | 403> {
  try {
    // Another site's page must not act in a member's name.
    checkOrigin(exchange.incoming, services.settings);
    exchange.incoming.headers[PROJECT_HEADER] = projectId;
    const actor = await authenticate(services, exchange);
    return actor.projectId === projectId && hasRole(actor, "viewer") ? actor : 403;
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return error.status === 401 ? 401 : 403;
  }
}

/** Gives the member where only members may come in, and throws for anyone else. A public page asks for nobody. */
export async function admit(
  services: Services,
  exchange: Exchange,
  projectId: string,
  access: "public" | "members",
): Promise<Actor | undefined> {
  if (access === "public") return undefined;
  const member = await findMember(services, exchange, projectId);
  if (typeof member === "object") return member;
  throw new ApiError(
    member,
    member === 401 ? "UNAUTHENTICATED" : "FORBIDDEN",
    "Only a member of its project may use this page.",
  );
}

/** One subscriber has a whole /64 of IPv6 addresses. */
export function networkOf(address: string): string {
  const parsed = ipaddr.isValid(address) ? ipaddr.process(address) : undefined;
  return parsed instanceof ipaddr.IPv6 ? parsed.parts.slice(0, 4).join(":") : String(parsed ?? address);
}

/** Gives the function that counts a request to a flow, and throws when its sender has made too many this minute. */
export function createRateLimit(mostAMinute: number) {
  const tallies = new LRUCache<string, { count: number }>({ max: 50_000, ttl: WINDOW_MS });
  return (flowId: string, request: IncomingMessage): void => {
    const key = `${flowId} ${networkOf(addressOf(request))}`;
    const tally = tallies.get(key) ?? { count: 0 };
    if (tally.count === 0) tallies.set(key, tally);
    if (++tally.count <= mostAMinute) return;
    const retryAfter = Math.max(1, Math.ceil(tallies.getRemainingTTL(key) / 1000));
    throw new ApiError(
      429,
      "RATE_LIMITED",
      "Too much has been sent from your address. Wait a minute, then reload this page.",
      { retryAfter },
    );
  };
}
