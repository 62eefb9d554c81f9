import { placeId } from "@/lib/flow/record";
import { takeNewItems } from "@/lib/steps/new-items/take";
import { hashOf } from "../db/stored-json";
import { performer } from "./performer";

/** 132 bits, in Base64. */
const HASH_CHARS = 22;

export const performTakeNewItems = performer(takeNewItems, async ({ keys, first, steps }, { world, caller }) => {
  const { key: step, passes } = caller.place;
  const hashes = keys.map((key) => hashOf(key).slice(0, HASH_CHARS));
  const { fresh, isFirst } = await world.takeItems({ step, steps, place: placeId("", passes), hashes, first });
  if (!isFirst || first === "all") return keys.filter((_, at) => fresh.has(hashes[at] as string));
  caller.warn("The flow has seen no items yet, so these are its starting point, and none is given.");
  return [];
});
