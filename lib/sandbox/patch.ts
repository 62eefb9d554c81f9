// What preparing a script changes in an image. Laying that over a restored interpreter spares it compiling the script.
// A patch is taken before any of a run's data or code has reached the interpreter, so it carries nothing between runs.
import { LRUCache } from "lru-cache";
import { MEGABYTE } from "@/lib/flow/limits";

export interface Patch {
  /** The word at which each changed block starts. */
  places: number[];
  words: Int32Array;
}

/** A stretch of memory, in bytes, and what the image has there. Past that it has zeros. */
export interface Region {
  start: number;
  end: number;
  image: Uint8Array;
}

export interface Patchable<Image> {
  /** What has changed since the image was restored, unless some instances lack the memory for it. */
  patchOf(image: Image): Patch | undefined;
  patch(patch: Patch): void;
}

const BLOCK_WORDS = 16;
const MAX_PATCH_BYTES = 2 * MEGABYTE;
const KEPT_BYTES = 16 * MEGABYTE;

export function takePatch(memory: ArrayBufferLike, regions: Region[]): Patch {
  const now = new Int32Array(memory);
  const places: number[] = [];
  for (const { start, end, image } of regions) {
    const before = new Int32Array(image.buffer, image.byteOffset, image.length >> 2);
    const first = start >> 2;
    for (let at = 0, count = (end - start) >> 2; at < count; at++) {
      if (now[first + at] === (at < before.length ? before[at] : 0)) continue;
      places.push(Math.min(first + at, now.length - BLOCK_WORDS));
      at += BLOCK_WORDS - 1;
    }
  }
  const words = new Int32Array(places.length * BLOCK_WORDS);
  places.forEach((place, index) => words.set(now.subarray(place, place + BLOCK_WORDS), index * BLOCK_WORDS));
  return { places, words };
}

export function applyPatch(memory: ArrayBufferLike, { places, words }: Patch): void {
  const target = new Int32Array(memory);
  for (let index = 0, from = 0; index < places.length; index++)
    for (let at = places[index] as number, end = at + BLOCK_WORDS; at < end;) target[at++] = words[from++] as number;
}

/** A script gets a patch when it comes for the second time, since most that are typed come only once. */
export class Patches {
  readonly #kept = new LRUCache<string, Patch | "seen" | "too-large">({
    max: 500,
    maxSize: KEPT_BYTES,
    sizeCalculation: (patch, key) => key.length + (typeof patch === "object" ? patch.words.byteLength : 1),
  });

  /** `key` names the image and all that `prepare` depends on. */
  prepare<Image>(key: string, memory: Patchable<Image>, image: Image, prepare: () => void): void {
    const known = this.#kept.get(key);
    if (typeof known === "object") return memory.patch(known);
    prepare();
    if (known === "too-large") return;
    const patch = known && memory.patchOf(image);
    this.#kept.set(key, !known ? "seen" : patch && patch.words.byteLength <= MAX_PATCH_BYTES ? patch : "too-large");
  }
}
