import type { z } from "zod";
import type { Json } from "@/lib/flow/json";
import type { Target } from "./targets";

/** What a call takes and gives: JSON, except that the field `body` may be bytes. */
export type Payload = Json | { [name: string]: Json | Uint8Array | undefined };

/** One thing that a run can ask of the world. The server performs it in a file of `lib/server/outside`. */
export interface Action<Input = unknown, Answer extends Payload = Payload> {
  name: string;
  /** A field `timeoutMs` is the call's time limit. */
  input: z.ZodType<Input>;
  /** The call is refused unless its step reaches all of these. */
  touches(input: Input): Target[];
  /** Whether it changes something or costs money. If so it is journalled, and a step that starts again does not repeat it. */
  changes(input: Input): boolean;
  /** Completes "This step …". */
  deed(input: Input): string;
  counts?: "fetchCount" | "dbQueryCount";
  /** Fields that say how the call is made and not what it asks, which recordings leave out. */
  unrecorded?: string[];
  /** The answer's `body` is bytes. */
  answersBytes?: boolean;
  /** An answer that means failure. It is not journalled, so the call is performed again. */
  failed?(answer: Answer): boolean;
  /** The answer without what must not be in a recording, which can end up in a flow's file. */
  redact?(answer: Answer, input: Input, isScript: boolean): Answer;
  /** The answer where there is no recording, for a call that tells its caller nothing. */
  assumed?: Answer;
  /** What the caller gets, in place of an error, when the network's rules refuse the call. */
  refused?(message: string): Answer;
}

/** `Answer` is given, and the input's type follows from its schema: `defineAction<Answer>()({…})`. */
export const defineAction =
  <Answer extends Payload = Json>() =>
  <Input>(action: Action<Input, Answer>) =>
    action;
