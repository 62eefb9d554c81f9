import type { Json } from "@/lib/flow/json";
import type { StepStats } from "@/lib/flow/record";
import type { StepPlace } from "@/lib/flow/run-info";
import { StepError } from "@/lib/flow/step-error";
import type { Waiter } from "@/lib/flow/waiting";
import type { Features } from "@/lib/script/job";
import type { Action, Payload } from "./define-action";
import type { Target } from "./targets";

/** One attempt of a step, or of its script. What a host holds for it, such as a socket, is released when `signal` aborts. */
export interface Caller {
  place: StepPlace;
  /** Its step's place in the run's journal. */
  entry: string;
  reach: readonly Target[];
  /** Set for a script. */
  script?: { timeoutMs: number; features: Features };
  signal: AbortSignal;
  stats: StepStats;
  warn(text: string): void;
  waiter(): Waiter;
  /** Journals the times and random values that the step has read, which a call that is journalled may hold. */
  noteReadings?(): void;
}

/** A call whose input is valid, and which its caller was granted. */
export interface CallRequest {
  action: Action;
  /** With secrets by name. */
  input: unknown;
  /** The input to perform, with their values. It is never stored. */
  withSecrets: unknown;
  /** The input as a recording holds it. */
  described(): Json;
  signal: AbortSignal;
}

/** Under this name, a script's sandbox tells the bridge what the script has read since its last call. */
export const READINGS = "readings";

/** A running script's only way out. */
export type Bridge = (action: string, input: Payload) => Promise<Payload>;

/** Ends the script that made the call. Told of it, the script could catch it and go on to a result that it would never give. */
export class Halt extends StepError {}
