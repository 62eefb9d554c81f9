import type { JsonObject } from "@/lib/flow/json";
import { weightOf } from "@/lib/flow/json-size";
import { SMALL_BYTES, type Room } from "../base/room";
import type { StoredSize } from "../db/stored-size";
import type { ActiveRun } from "./active-run";

export const needsRoom = ({ bytes, hasParts }: StoredSize): boolean => hasParts || bytes > SMALL_BYTES;

/** Takes up a stored run of this size once its flow has room, which the run then keeps. Rejects on abort. */
export async function loadInRoom(
  room: Room,
  key: string,
  size: StoredSize,
  signal: AbortSignal,
  takeUp: () => Promise<ActiveRun | undefined>,
): Promise<ActiveRun | undefined> {
  if (!needsRoom(size)) return takeUp();
  const { value: run, leave } = await room.hold(key, signal, async () => {
    const value = await takeUp();
    // Much of a long journal never is in memory at once, so it must not shut other flows out.
    const journalWeight = Math.min(size.bytes, room.capacity / 4);
    return { value, weight: Math.max(journalWeight, weightOf((value?.request.ctx ?? {}) as JsonObject)) };
  });
  void Promise.resolve(run?.settled).then(leave);
  return run;
}
