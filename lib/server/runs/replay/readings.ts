import { placeId } from "@/lib/flow/record";
import type { Exchange, Recording } from "@/lib/flow/schema";

/** The recording, with the times and random values of another wherever that has any. */
export function withReadingsOf(source: Recording, recording: Recording): Recording {
  const merged = new Map(Object.entries(recording));
  for (const [key, list] of Object.entries(source)) {
    const byPlace = new Map<string, Exchange>(merged.get(key)?.map((one) => [placeId(key, one.passes), one]));
    for (const { passes, readings } of list) {
      const place = placeId(key, passes);
      if (readings) byPlace.set(place, { passes, ...byPlace.get(place), readings });
    }
    merged.set(key, [...byPlace.values()]);
  }
  return Object.fromEntries(merged);
}
