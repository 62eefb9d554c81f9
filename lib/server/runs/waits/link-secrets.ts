// A link's secret is its run's id and a signature, so it exists before its step is reached and needs no row.
import { createHmac, timingSafeEqual } from "node:crypto";
import { cached } from "@/lib/flow/lazy";
import { linkAt, SECRET_PREFIX } from "@/lib/flow/links";
import { placeId } from "@/lib/flow/record";
import type { StepPlace } from "@/lib/flow/run-info";
import { addressOf } from "../../base/address";
import { keyFor } from "../../base/secret-key";
import type { Settings } from "../../base/settings";

const keyOf = cached((settings: Settings) => keyFor(settings, "links"));

function secretOf(settings: Settings, runId: string, place: string): string {
  const signature = createHmac("sha256", keyOf(settings)).update(`${runId} ${place}`).digest("hex");
  return SECRET_PREFIX + runId.replaceAll("-", "") + signature.slice(0, 32);
}

export const linkOf = (settings: Settings, runId: string, place: StepPlace): string =>
  linkAt(addressOf(settings), place, secretOf(settings, runId, placeId(place.key, place.passes)));

/** The id of the run that the link was made for, or nothing if it is made up. */
export function runOfSecret(settings: Settings, place: string, secret: string): string | undefined {
  const runId = secret.slice(SECRET_PREFIX.length, -32).replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  const [given, made] = [Buffer.from(secret), Buffer.from(secretOf(settings, runId, place))];
  return given.length === made.length && timingSafeEqual(given, made) ? runId : undefined;
}
