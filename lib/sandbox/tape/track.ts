import { MAX_READINGS, type Readings } from "@/lib/flow/readings";

type Times = NonNullable<Readings["clock"]>;

/** One clock's readings: first those that it was given, and then the new ones. */
export class Track {
  isCut = false;
  /** What an improvised clock shows: the last reading, and the time that has passed since. */
  virtualMs: number;
  readonly #times: Times;
  /** The time that was read last, and how often. */
  #at = 0;
  #used = 0;
  /** How long the list was, and its last count, when its news was last taken. */
  #taken: [length: number, count: number];

  constructor(given: Times = [], startMs = 0) {
    this.#times = given.map(([ms, count]) => [ms, count]);
    this.#taken = this.#end();
    this.virtualMs = given[0]?.[0] ?? startMs;
  }

  /** How many more readings are known to equal the last. */
  get spare(): number {
    return (this.#times[this.#at]?.[1] ?? 0) - this.#used;
  }

  /** The next of the readings that it holds, if one is left. */
  peek(): number | undefined {
    return this.#times[this.spare > 0 ? this.#at : this.#at + 1]?.[0];
  }

  read(fresh: () => number): number {
    const known = this.peek();
    const ms = known ?? fresh();
    if (known !== undefined) this.virtualMs = known;
    else if (this.#times[this.#at]?.[0] === ms) return (this.repeat(1), ms);
    else if ((this.isCut ||= this.#times.length >= MAX_READINGS)) return ms;
    else if (this.#times.push([ms, 1]) > 1) [this.#at, this.#used] = [this.#at + 1, 0];
    if (this.spare === 0) [this.#at, this.#used] = [this.#at + 1, 0];
    this.#used++;
    return ms;
  }

  /** The last time was read `count` times more. */
  repeat(count: number): void {
    const time = this.#times[this.#at];
    if (time && !this.isCut) time[1] = Math.max(time[1], (this.#used += count));
  }

  /** Drops the readings that are left. */
  abandon(): void {
    this.#times.splice(0, Infinity, ...this.whole());
  }

  rewind(): void {
    this.#at = this.#used = 0;
  }

  /** All that has been read. */
  whole(): Times {
    const ms = this.#times[this.#at]?.[0];
    return ms === undefined || this.#used === 0 ? [] : [...this.#times.slice(0, this.#at), [ms, this.#used]];
  }

  /** What has been added since this was last asked. */
  takeNews(): Times {
    const [length, count] = this.#taken;
    this.#taken = this.#end();
    const news = this.#times.slice(Math.max(length - 1, 0));
    return news.flatMap(([ms, all], at): Times => {
      const added = at === 0 ? all - count : all;
      return added > 0 ? [[ms, added]] : [];
    });
  }

  #end(): [number, number] {
    return [this.#times.length, this.#times.at(-1)?.[1] ?? 0];
  }
}
