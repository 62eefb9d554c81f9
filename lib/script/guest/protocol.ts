// All that passes between a JavaScript guest and its sandbox: a header of JSON text, and beside it a payload, which
// leaves the guest as JSON text and reaches it as a value of its own realm. So no NUL or lone surrogate ever crosses bare.
// A call and its reply may also have content: text that has neither, or bytes.
import type { FailureReason } from "@/lib/flow/failure";
import type { SizeLimits } from "@/lib/flow/limits";
import type { Features, ValueRule } from "@/lib/script/job";
import type { Probe } from "@/lib/script/probe";
import type { StaticImport } from "@/lib/script/prepare/modules";
import type { N8nNeeds } from "@/lib/script/prepare/n8n";

export interface RunSettings extends Pick<SizeLimits, "outputBytes" | "jsonDepth"> {
  value: ValueRule;
  imports: StaticImport[];
  spread?: string;
  features: Features;
  tools: string[];
  /** See `mayCallOut`. */
  mayCall: boolean;
  probe?: Probe;
  n8n?: N8nNeeds;
}

/** From the sandbox. */
export type GuestEvent =
  // The subject is the bundle's function, if the sandbox has compiled it.
  | [kind: "preload", bundle: string]
  // The subject is the script's function. None of it runs yet, and nothing that this does differs between runs.
  | [kind: "prepare", settings: RunSettings]
  // The payload is the names. The order is that of `Readings`, to follow.
  | [kind: "start", order: string[]]
  // The subject is the content.
  | [kind: "reply", id: number]
  | [kind: "refusal", id: number, message: string, reason: FailureReason | null]
  | [kind: "timer"]
  // A promise has no handler, and the subject is what it rejected with. It may still get one.
  | [kind: "rejected", id: number]
  | [kind: "handled", id: number]
  // Answered with the milliseconds until the guest wants a "timer" event, or with nothing when it wants none.
  | [kind: "poll"];

/** From the guest. Only primitives, so that a script which changes the built-ins cannot garble one. */
export type GuestMessage =
  | [kind: "started"]
  // The script is at its end, and its variables are still alive: the last chance to weigh them.
  | [kind: "returning"]
  | [kind: "log", level: string, text: string]
  | [kind: "warning", text: string]
  | [kind: "stray", opening: string, message: string, frames: string]
  // Whatever ends the script from now on, even a limit, is put down to this line. 0 is none.
  | [kind: "line", line: number]
  // The payload is a `Finding`. The last one ends the run on the spot.
  | [kind: "finding", isLast: boolean]
  // These four are for the tape, whose methods say what they mean.
  | [kind: "repeats", count: number]
  | [kind: "skip-to", atMs: number]
  | [kind: "waited", durationMs: number]
  | [kind: "turn", name: string]
  // The tape answers these two at once.
  | [kind: "now"]
  | [kind: "seed"]
  // These two are answered later, by an event. The payload of a call is its arguments.
  | [kind: "call", id: number, method: string]
  | [kind: "fetch-bundle", id: number, bundle: string]
  // These two are answered at once, with an `Answer`.
  | [kind: "service", name: string, request: string]
  | [kind: "bundle", name: string]
  // The rest end the run. The payload of a value is empty when there is none.
  | [kind: "value"]
  | [kind: "printed", text: string]
  | [kind: "thrown", reason: FailureReason, message: string, frames: string]
  | [kind: "bad-import", index: number, message: string];

export type Answer = [text: string] | [message: string, errorName: string];

export type Send = (header: string, payload: string, content?: string | ArrayBuffer) => string;
export type Receive = (header: string, payload?: unknown, subject?: unknown) => string;

/** The state in which a seed starts `Math.random`. It is never zero. */
export const randomStateOf = (seed: string): bigint => BigInt(`0x${seed.slice(0, 16)}`) || 1n;

export type Engine = "quickjs" | "v8";

/**
 * Has the sandbox write an object as JSON and keep the text. It gives the payload that stands for that, or nothing when
 * the object is not plain data within these limits.
 */
export type Hold = (value: object, outputBytes: number, jsonDepth: number) => string;

/** What the prelude exports as `connect`. */
export type Connect = (send: Send, engine: Engine, hold?: Hold) => Receive;
