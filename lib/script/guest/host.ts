// What code inside a JavaScript guest is handed. It is the same on every runtime.
//
// The prelude and the libraries are evaluated once, ahead of any run, and each run starts from a copy of that state.
// So loading them must not draw random numbers, read the clock, start a timer, or look at `features` or `tools`.
import type { Json } from "@/lib/flow/json";
import type { Features } from "@/lib/script/job";

export type Content = string | Uint8Array<ArrayBuffer>;

export interface Reply {
  value: Json;
  content?: Content;
}

export interface CallOptions {
  /** Crosses beside the arguments, as it is. */
  content?: Content;
  /** Such a call only listens, so a script that is otherwise finished does not wait for it. */
  isPassive?: boolean;
}

export interface GuestHost {
  /** Those of the current run. */
  readonly features: Features;
  readonly tools: readonly string[];
  /**
   * A bridge call to the server. `args` is encoded as a script's value is, so bytes arrive as Base64 text. It rejects
   * with an `Error` that carries the server's message.
   */
  call(method: string, args: unknown, options?: CallOptions): Promise<Reply>;
  /** Asks the sandbox for what the guest's engine lacks, such as `Intl` and random bytes. Throws what it throws. */
  service(name: string, request: string): string;
  /** The exports of a bundle of the library catalog, which is evaluated on first use. */
  require(bundle: string): unknown;
  /** Adds a warning to the step. The same text is added only once. */
  warn(text: string): void;
}
