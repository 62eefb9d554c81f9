import type { StepPlace } from "./run-info";

export const WAIT_KINDS = ["wait", "retry", "callback", "approval", "flow"] as const;
export type WaitKind = (typeof WAIT_KINDS)[number];

export const DAY_MS = 86_400_000;
export const MAX_WAIT_MS = 366 * DAY_MS;
/** A shorter wait is sat out in memory. */
export const SUSPEND_FROM_MS = 10_000;

/** A step's third result: it has neither succeeded nor failed, and starts again when its run wakes. */
export class Suspended extends Error {}

/** In a `turn`, it comes before the name of one of several waits that one try makes in a row. */
export const PART_MARK = "#";

/** One try of a step, as it waits. */
export interface Waiter {
  place: StepPlace;
  /** Tells this try from the step's others, and from those in another try of a loop around it. */
  turn: string;
  signal: AbortSignal;
  /** The step counts as idle meanwhile. When all are, the signal that `watch` gets aborts with `Suspended`. */
  park<Result>(watch: (signal: AbortSignal) => Promise<Result>): Promise<Result>;
}
