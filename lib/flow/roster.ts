/**
 * A map that lives long, of things that come and go at a high rate. A `Map` leaves its outgrown tables in V8's old space
 * with their entries in them, so all that those can reach would outlive each minor collection.
 */
export class Roster<Key extends string | number, Value> {
  readonly #slots = new Map<Key, { value?: Value }>();

  get size(): number {
    return this.#slots.size;
  }

  get(key: Key): Value | undefined {
    return this.#slots.get(key)?.value;
  }

  set(key: Key, value: Value): void {
    this.delete(key);
    this.#slots.set(key, { value });
  }

  delete(key: Key): void {
    const slot = this.#slots.get(key);
    if (slot) slot.value = undefined;
    this.#slots.delete(key);
  }

  /** Oldest first. */
  values(): Value[] {
    return [...this.#slots.values()].map(({ value }) => value as Value);
  }
}
