/** An amount that flows share. One has room while it holds less than is free, so none can take much more than half. */
export class Shares {
  readonly #held = new Map<string, number>();

  constructor(private free: number) {}

  hasRoom(key: string): boolean {
    return (this.#held.get(key) ?? 0) < this.free;
  }

  /** A negative amount gives back. */
  take(key: string, amount: number): void {
    const held = (this.#held.get(key) ?? 0) + amount;
    if (held > 0) this.#held.set(key, held);
    else this.#held.delete(key);
    this.free -= amount;
  }
}
