import { edgesBy } from "@/lib/flow/graph";
import type { Graph, Step } from "@/lib/flow/schema";
import { Suspended } from "@/lib/flow/waiting";

/**
 * Notices when all that is left of a run, or of one pass of a loop with several at once, is waiting, and suspends those
 * steps. It counts the steps that are at work or ready to start, beginning with one for whoever runs its first graph.
 */
export class Lull {
  #busy = 1;
  readonly #parked = new Set<AbortController>();

  /** `isAboutToGoOn` has the last word. */
  constructor(private readonly isAboutToGoOn?: () => Promise<boolean>) {}

  async park<Result>(signal: AbortSignal, watch: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const suspender = new AbortController();
    this.#parked.add(suspender);
    try {
      const watching = watch(AbortSignal.any([signal, suspender.signal]));
      this.#count(-1);
      return await watching;
    } finally {
      this.#parked.delete(suspender);
      this.#busy++;
    }
  }

  /**
   * Hands the caller's count to the first of these steps. Gives the function to call as each settles, which hands its
   * count on to the steps that are then ready, and from the last back to the caller.
   */
  follow(graph: Graph, steps: readonly Step[]): (step: Step) => void {
    const unsettledParents = new Map(steps.map(({ key }) => [key, edgesBy(graph, "to").get(key)?.length ?? 0]));
    let left = steps.length;
    if (left > 0) this.#count([...unsettledParents.values()].filter((count) => count === 0).length - 1);
    return ({ key }) => {
      for (const { to } of edgesBy(graph, "from").get(key) ?? []) {
        const count = unsettledParents.get(to);
        if (count === 1) this.#busy++;
        if (count) unsettledParents.set(to, count - 1);
      }
      if (--left > 0) this.#count(-1);
    };
  }

  #count(change: number): void {
    if ((this.#busy += change) === 0) void this.#suspend();
  }

  async #suspend(): Promise<void> {
    if ((await this.isAboutToGoOn?.()) || this.#busy > 0) return;
    for (const suspender of this.#parked) suspender.abort(new Suspended());
  }
}
