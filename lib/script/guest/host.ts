// What code inside a JavaScript guest is handed. It is the same on every runtime, and only text crosses beneath it.
//
// The prelude and the libraries are evaluated once, ahead of any run, and each run starts from a copy of that state.
// So loading them must not draw random numbers, read the clock, start a timer, or look at `features` or `tools`.
import type { Json } from "@/lib/flow/json";
import type { Features } from "@/lib/script/job";

export interface GuestHost {
  /** Those of the current run. */
  readonly features: Features;
  readonly tools: readonly string[];
  /**
   * A bridge call to the server. `args` is encoded as a script's value is, so bytes arrive as Base64 text. It rejects
   * with an `Error` that carries the server's message. A pending call does not keep a finished script alive.
   */
  call(method: string, args: unknown): Promise<Json>;
  /** Asks the sandbox for what the guest's engine lacks, such as `Intl` and random bytes. Throws what it throws. */
  service(name: string, request: string): string;
  /** The exports of a bundle of the library catalog, which is evaluated on first use. */
  require(bundle: string): unknown;
  /** Adds a warning to the step. The same text is added only once. */
  warn(text: string): void;
}
