import { createHash, randomBytes, timingSafeEqual } from "node:crypto";

/** Tokens and invitation keys are long and random, so one quick hash keeps a copy of the database from being used. */
export const hashKey = (key: string): string => createHash("sha256").update(key).digest("base64url");

export function createKey(prefix = ""): { key: string; hash: string } {
  const key = prefix + randomBytes(24).toString("hex");
  return { key, hash: hashKey(key) };
}

export const sameHash = (one: string, other: string): boolean => timingSafeEqual(Buffer.from(one), Buffer.from(other));
