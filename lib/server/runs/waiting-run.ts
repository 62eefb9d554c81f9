import { once } from "node:events";
import type { Run, RunEvent, RunSummary } from "@/lib/sdk";
import type { StartedRun } from "./run-request";

/** A stored run that is not in memory yet. `loaded` gives nothing when it turns out to have ended. */
export class WaitingRun implements StartedRun {
  readonly finished: Promise<void>;
  #run?: StartedRun;

  constructor(
    private readonly stale: RunSummary,
    private readonly loaded: Promise<StartedRun | undefined>,
    readonly cancel: () => Promise<void>,
  ) {
    this.finished = loaded.then((run) => (this.#run = run)?.finished);
    this.finished.catch(() => {});
  }

  get summary(): RunSummary {
    return this.#run?.summary ?? { ...this.stale, status: "queued" };
  }

  async stored(): Promise<void> {}

  async view(withPasses: boolean): Promise<Run> {
    return this.#run?.view(withPasses) ?? { ...this.summary, output: null, state: {}, steps: {} };
  }

  async *follow(signal: AbortSignal): AsyncGenerator<RunEvent> {
    if (!signal.aborted) await Promise.race([this.loaded, once(signal, "abort")]);
    if (this.#run) yield* this.#run.follow(signal);
  }
}
