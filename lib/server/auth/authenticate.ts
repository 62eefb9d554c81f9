import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { ApiError } from "@/lib/sdk";
import { hostnameOf, isLoopback } from "../http/host-names";
import type { Services } from "../services";
import { DEFAULT_PROJECT_ID, type Actor } from "./actor";

const OWNER: Actor = { projectId: DEFAULT_PROJECT_ID, role: "owner", userId: null };

const digest = (text: string) => createHash("sha256").update(text).digest();

/** A proxy or a tunnel also connects from loopback, but on behalf of anyone. */
const isDirect = ({ headers }: IncomingMessage) =>
  isLoopback(hostnameOf(headers.host)) && !headers["x-forwarded-for"] && !headers["x-real-ip"] && !headers.forwarded;

/** The one place that decides who is calling. Throws a 401. */
export async function authenticate({ settings }: Services, request: IncomingMessage): Promise<Actor> {
  const { authorization } = request.headers;
  if (authorization === undefined) {
    if (isLoopback(settings.host) && isDirect(request)) return OWNER;
    throw new ApiError(401, "UNAUTHENTICATED", "Send a token in the header Authorization: Bearer TOKEN.");
  }
  const token = /^Bearer +(.+)$/i.exec(authorization)?.[1];
  if (token && settings.adminToken && timingSafeEqual(digest(token), digest(settings.adminToken))) return OWNER;
  throw new ApiError(401, "UNAUTHENTICATED", "The token is not valid.");
}
