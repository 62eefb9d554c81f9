// Every time and random value that a script reads comes from here, outside the guest, so it outlasts a halted script.
import { blake3 } from "@noble/hashes/blake3.js";
import { bytesToHex, hexToBytes, randomBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { MAX_READINGS, type Readings, type Repeat } from "@/lib/flow/readings";
import { Track } from "./track";

/** An improvised clock moves by this much at each reading, so that a loop which waits for it ends. */
const TICK_MS = 1 / 256;
const STOPWATCH_START_MS = 1000;
/** By how much a real sleep may seem shorter than it was. */
const SLEEP_SLACK_MS = 2;

const withoutEmpty = (readings: Readings): Readings | undefined => {
  const kept = Object.entries(readings).filter(([, value]) => (Array.isArray(value) ? value.length > 0 : value));
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
};

/** One run of one script. It plays the readings that it is given, goes on from there, and keeps what was read. */
export class Tape {
  readonly #given: Readings;
  readonly #improvisation: Repeat["improvisation"];
  readonly #clock: Track;
  readonly #stopwatch: Track;
  /** A stopwatch that goes on in another process must not go back. */
  readonly #stopwatchOffsetMs: number;
  #reachedMs = 0;
  #order: string[];
  #turnCount = 0;
  #takenTurns: number;
  #seed?: string;
  #stream?: ReturnType<typeof blake3.create>;
  /** The seed and the key, once the script has drawn on them. */
  readonly #drawn: Pick<Readings, "seed" | "key"> = {};
  readonly #taken: Pick<Readings, "seed" | "key">;
  #hasNew = false;

  constructor({ readings, improvisation }: Repeat = { readings: {} }) {
    this.#given = readings;
    this.#improvisation = improvisation;
    this.#clock = new Track(readings.clock, improvisation?.atMs);
    this.#stopwatch = new Track(readings.stopwatch, STOPWATCH_START_MS);
    const lastMs = readings.stopwatch?.at(-1)?.[0];
    this.#stopwatchOffsetMs = lastMs === undefined ? 0 : Math.max(lastMs - performance.now(), 0);
    this.#order = [...(readings.order ?? [])];
    this.#takenTurns = this.#order.length;
    this.#taken = { seed: readings.seed, key: readings.key };
  }

  /** Milliseconds since 1970. */
  now(): number {
    return this.#read(this.#clock, 1, () => Math.max(Date.now(), this.#reachedMs));
  }

  /**
   * Reads the clock, and says how many more readings give the same, or -1 if all do until the real clock moves.
   * A guest answers those itself, and tells of them with `repeatNow`.
   */
  leaseNow(): [ms: number, spare: number] {
    const isLive = !this.#improvisation && this.#clock.peek() === undefined;
    return [this.now(), isLive ? -1 : this.#clock.spare];
  }

  repeatNow(count: number): void {
    this.#clock.repeat(count);
  }

  /** Milliseconds since an arbitrary moment, in steps of which `perMs` make one. */
  elapsed(perMs: number): number {
    const aheadMs = () => Math.max(this.#reachedMs - Date.now(), 0);
    return this.#read(this.#stopwatch, perMs, () => performance.now() + this.#stopwatchOffsetMs + aheadMs());
  }

  /** Puts the real clock forward, for timers that are fired early. */
  skipTo(atMs: number): void {
    this.#reachedMs = atMs;
  }

  /** Moves an improvised clock. */
  pass(durationMs: number): void {
    this.#clock.virtualMs += durationMs;
    this.#stopwatch.virtualMs += durationMs;
  }

  /** The whole script sleeps. If an edit has made that longer than it was, the recorded times would have it sleep again. */
  sleep(durationMs: number): void {
    if (!this.#improvisation) return;
    this.pass(durationMs);
    const track = this.#stopwatch;
    if (track.whole().length > 0 && (track.peek() ?? Infinity) < track.virtualMs - SLEEP_SLACK_MS) track.abandon();
  }

  /** For the language's own generator. It is kept only after `useSeed`. */
  get seed(): string {
    return (this.#seed ??= this.#given.seed ?? this.#make("seed", 16));
  }

  useSeed(): string {
    this.#hasNew ||= !this.#given.seed;
    return (this.#drawn.seed = this.seed);
  }

  /** A real run's key is fresh from the system, so its bytes are as hard to guess as the system's own. */
  fill(bytes: Uint8Array): void {
    this.#hasNew ||= !this.#given.key;
    this.#drawn.key ??= this.#given.key ?? this.#make("key", 32);
    (this.#stream ??= blake3.create({ key: hexToBytes(this.#drawn.key) })).xofInto(bytes);
  }

  /** This answer or timer came ahead of others that the script was waiting for. */
  turn(name: string): void {
    if (this.#turnCount >= MAX_READINGS || this.#order[this.#turnCount++] === name) return;
    this.#hasNew = true;
    this.#order.splice(this.#turnCount - 1, Infinity, name);
  }

  /** For a script that starts again from its first line. */
  rewind(): void {
    this.#clock.rewind();
    this.#stopwatch.rewind();
    this.#stream = undefined;
  }

  /** What has been read since this was last asked, beyond what it was given. */
  takeNews(): Readings | undefined {
    if (!this.#hasNew || this.#improvisation) return undefined;
    const { seed, key } = this.#drawn;
    const news = withoutEmpty({
      clock: this.#clock.takeNews(),
      stopwatch: this.#stopwatch.takeNews(),
      seed: this.#taken.seed ? undefined : seed,
      key: this.#taken.key ? undefined : key,
      order: this.#order.slice(this.#takenTurns),
    });
    Object.assign(this.#taken, this.#drawn);
    this.#takenTurns = this.#order.length;
    return news;
  }

  /** All that has been read, if anything was. */
  whole(): Readings | undefined {
    return withoutEmpty({
      clock: this.#clock.whole(),
      stopwatch: this.#stopwatch.whole(),
      ...this.#drawn,
      order: this.#order.slice(0, this.#turnCount),
      isCut: this.#clock.isCut || this.#stopwatch.isCut || this.#turnCount >= MAX_READINGS,
      isImprovised: this.#hasNew && this.#improvisation !== undefined,
    });
  }

  #read(track: Track, perMs: number, real: () => number): number {
    this.pass(TICK_MS);
    return track.read(() => {
      this.#hasNew = true;
      return Math.floor((this.#improvisation ? track.virtualMs : real()) * perMs) / perMs;
    });
  }

  #make(purpose: string, length: number): string {
    const seed = this.#improvisation?.seed;
    return bytesToHex(
      seed === undefined ? randomBytes(length) : blake3(utf8ToBytes(`${purpose} ${seed}`), { dkLen: length }),
    );
  }
}
