/** A flow may take another place while it holds fewer than this many for each one that is free. */
export const PLACES_FOR_EACH_FREE = 7;

/**
 * Lets a number of runs go at once, and keeps the rest waiting. One flow gets at most seven eighths of the places that
 * the others leave, so a flow that is stuck holds up no other. A flow's runs start in order, and flows take turns.
 */
export class RunQueue {
  #free: number;
  #waitingCount = 0;
  readonly #held = new Map<string, number>();
  readonly #lines = new Map<string, Set<() => void>>();

  constructor(
    maxActive: number,
    private readonly maxWaiting: number,
  ) {
    this.#free = maxActive;
  }

  hasRoom(flow: string): boolean {
    return this.#mayStart(flow) || this.#waitingCount < this.maxWaiting;
  }

  /** `turn` is absent when the run may go at once, and also resolves on abort. Call `leave` once, in any case. */
  enter(flow: string, signal: AbortSignal): { turn?: Promise<void>; leave(): void } {
    if (this.#mayStart(flow)) {
      this.#hold(flow, 1);
      return { leave: () => this.#release(flow) };
    }
    let admit = () => {};
    const turn = new Promise<void>((resolve) => (admit = resolve));
    this.#lines.set(flow, (this.#lines.get(flow) ?? new Set()).add(admit));
    this.#waitingCount++;
    signal.addEventListener("abort", admit);
    return { turn, leave: () => void (this.#leaveLine(flow, admit) || this.#release(flow)) };
  }

  #mayStart(flow: string): boolean {
    return (this.#held.get(flow) ?? 0) < this.#free * PLACES_FOR_EACH_FREE;
  }

  #hold(flow: string, change: number): void {
    const held = (this.#held.get(flow) ?? 0) + change;
    if (held > 0) this.#held.set(flow, held);
    else this.#held.delete(flow);
    this.#free -= change;
  }

  /** False if the run had already been let in. Otherwise its flow goes to the back. */
  #leaveLine(flow: string, admit: () => void): boolean {
    const line = this.#lines.get(flow);
    if (!line?.delete(admit)) return false;
    this.#waitingCount--;
    this.#lines.delete(flow);
    if (line.size > 0) this.#lines.set(flow, line);
    return true;
  }

  #release(flow: string): void {
    this.#hold(flow, -1);
    // A line that goes to the back comes round again in this same loop.
    for (const [other, [admit]] of this.#lines) {
      if (this.#free === 0) return;
      if (!admit || !this.#mayStart(other)) continue;
      this.#leaveLine(other, admit);
      this.#hold(other, 1);
      admit();
    }
  }
}
