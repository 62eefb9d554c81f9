import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { lazy } from "@/lib/flow/lazy";

const collector = lazy(() => {
  setFlagsFromString("--expose-gc");
  const gc = runInNewContext("gc") as (options?: { type: "minor" }) => void;
  setFlagsFromString("--no-expose-gc");
  return gc;
});

/** Left to itself, V8 lets hundreds of megabytes of large texts and buffers pile up before it frees them. */
export const collectGarbage = (): void => collector()();

/**
 * Under load many runs are alive at each minor collection, so V8 takes their objects for lasting ones and makes the next
 * in its old space. Those keep all else of their run alive, which costs a third of the rate.
 */
export const keepRunsYoung = (): void => setFlagsFromString("--no-allocation-site-pretenuring");

const GARBAGE_BYTES = 8 * 2 ** 20;
let passedBytes = 0;

/** For the pieces of a stream, which are garbage as soon as they have passed. */
export function countGarbage(bytes: number): void {
  if ((passedBytes += bytes) < GARBAGE_BYTES) return;
  passedBytes = 0;
  collector()({ type: "minor" });
}
