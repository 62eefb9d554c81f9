/** Lets a number of runs go at once, and keeps the rest waiting in order of arrival. */
export class RunQueue {
  #active = 0;
  readonly #waiting = new Set<() => void>();

  constructor(
    private readonly maxActive: number,
    private readonly maxWaiting: number,
  ) {}

  get isFull(): boolean {
    return this.#active >= this.maxActive && this.#waiting.size >= this.maxWaiting;
  }

  /** `turn` is absent when the run may go at once, and also resolves on abort. Call `leave` once, in any case. */
  enter(signal: AbortSignal): { turn?: Promise<void>; leave(): void } {
    if (this.#active < this.maxActive) {
      this.#active++;
      return { leave: () => this.#handOn() };
    }
    let admit = () => {};
    const turn = new Promise<void>((resolve) => (admit = resolve));
    this.#waiting.add(admit);
    signal.addEventListener("abort", admit);
    return { turn, leave: () => void (this.#waiting.delete(admit) || this.#handOn()) };
  }

  #handOn(): void {
    const [next] = this.#waiting;
    if (!next) return void this.#active--;
    this.#waiting.delete(next);
    next();
  }
}
