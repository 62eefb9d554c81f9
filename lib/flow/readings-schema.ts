// Apart from readings.ts, so that a sandbox's host does not carry zod.
import { z } from "zod";
import { MAX_READINGS } from "./readings";

/** Each time, and how often in a row it was read. */
const timesSchema = z.array(z.tuple([z.number(), z.int().min(1)])).max(MAX_READINGS);

export const readingsSchema = z.strictObject({
  /** Which of its step's scripts this is, in the order of their starts. Absent for the first. */
  script: z.int().min(0).optional(),
  /** Milliseconds since 1970. */
  clock: timesSchema.optional(),
  /** Milliseconds since an arbitrary moment, as `performance.now` and `time.monotonic` give them. */
  stopwatch: timesSchema.optional(),
  /** Of `Math.random`, or Python's `random`. */
  seed: z
    .string()
    .regex(/^[\da-f]{32}$/)
    .optional(),
  /** All cryptographic randomness follows from it. */
  key: z
    .string()
    .regex(/^[\da-f]{64}$/)
    .optional(),
  /** What came first, each time that the script waited for several things: a call by its number, or a timer. */
  order: z.array(z.string().max(64)).max(MAX_READINGS).optional(),
  /** The script read more than is kept. */
  isCut: z.boolean().optional(),
  /** Only in a replay or a preview: the script read something that was not recorded, and got a stand-in. */
  isImprovised: z.boolean().optional(),
});
