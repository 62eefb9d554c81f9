// What passes between the runner's main thread and the worker that serves one run.
import type { FailureReason } from "@/lib/flow/failure";
import type { LogLine } from "@/lib/flow/record";
import type { Plan } from "../javascript/plan";
import type { Ending } from "../javascript/session";
import type { Packet } from "../sandbox";

/** V8's compiled form of the prelude and of bundles, by path. */
export type Bytecode = Map<string, Uint8Array>;

export type Bytes = Uint8Array<ArrayBuffer>;

/** Files in one buffer, with the end of each in it, in order. */
export interface Packed {
  bytes: Bytes;
  ends: [path: string, end: number][];
}

export type ToWorker =
  | { type: "warm"; bundles: string[]; files: Packed; bytecode: Bytecode }
  | { type: "run"; plan: Plan; namesBytes?: Bytes; bytecode: Bytecode }
  | { type: "answer"; id: number; answer: Packet | string }
  | { type: "refusal"; id: number; message: string; reason: FailureReason | null };

export type Question = { type: "asset"; path: string } | { type: "call"; method: string; input: Packet };

export type FromWorker =
  | { type: "ready"; bytecode: Bytecode }
  | { type: "started" }
  | { type: "resting" }
  | { type: "log"; line: LogLine }
  | (Question & { id: number })
  | { type: "done"; ending: Ending };
