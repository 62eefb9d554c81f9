// The script's clock and `Math.random`, which the sandbox records and can play again.
import type { Channel } from "./channel";
import type { Engine } from "./protocol";
import { defineHidden } from "./web/define";

const { now: realNow } = Date;
const { random: realRandom, imul } = Math;
const { parse } = JSON;

/** xoshiro128**, so that both engines draw the same numbers from a seed. */
function createGenerator(seed: string): () => number {
  let [a = 0, b = 0, c = 0, d = 0] = [0, 8, 16, 24].map((at) => parseInt(seed.slice(at, at + 8), 16) | 0);
  function next() {
    const scrambled = imul(b, 5);
    const shifted = b << 9;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = (d << 11) | (d >>> 21);
    return imul((scrambled << 7) | (scrambled >>> 25), 9);
  }
  return () => ((next() >>> 5) * 2 ** 26 + (next() >>> 6)) / 2 ** 53;
}

/** V8 reads the real clock wherever a date is left out. QuickJS's `Date` and `Intl` are ours, and ask `Date.now`. */
function routeV8Dates(now: () => number) {
  const Routed: DateConstructor = new Proxy(Date, {
    apply: (Native) => new Native(now()).toString(),
    construct: (Native, args, target) =>
      Reflect.construct(Native, args.length > 0 ? args : [now()], target === Routed ? Native : target),
  });
  defineHidden(Date.prototype, { constructor: Routed });
  defineHidden(globalThis, { Date: Routed });
  const { prototype } = Intl.DateTimeFormat;
  const { formatToParts } = prototype;
  const getFormat = Object.getOwnPropertyDescriptor(prototype, "format")?.get as () => (date: unknown) => string;
  Object.defineProperty(prototype, "format", {
    get() {
      const format = getFormat.call(this);
      return (date: unknown = now()) => format(date);
    },
  });
  defineHidden(prototype, {
    formatToParts(this: Intl.DateTimeFormat, date = now()) {
      return formatToParts.call(this, date);
    },
  });
}

export function installTimeAndChance(channel: Channel, engine: Engine) {
  /** Whether a library is loaded ahead of the run or during it must make no difference to what the script reads. */
  let isScriptRunning = false;
  let draw: (() => number) | undefined;
  // Asking the sandbox takes far longer than reading a clock, so equal readings in a row are only counted.
  let [lastMs, spare, repeats] = [0, 0, 0];

  function now(): number {
    if (!isScriptRunning) return realNow();
    if (spare > 0 ? spare-- : spare < 0 && realNow() === lastMs) repeats++;
    else [lastMs, spare] = parse(channel.post(["now"])) as [number, number];
    return lastMs;
  }
  const random = () => (isScriptRunning ? (draw ??= createGenerator(channel.post(["seed"])))() : realRandom());

  defineHidden(Date, { now });
  defineHidden(Math, { random });
  if (engine === "v8") routeV8Dates(now);

  return {
    start: () => void (isScriptRunning = true),
    /** How many readings the sandbox has yet to be told of. */
    takeRepeats(): number {
      const count = repeats;
      repeats = 0;
      return count;
    },
    skipTo(atMs: number) {
      channel.post(["skip-to", atMs]);
      if (spare < 0) spare = 0;
    },
    aside<Result>(work: () => Result): Result {
      const wasRunning = isScriptRunning;
      isScriptRunning = false;
      try {
        return work();
      } finally {
        isScriptRunning = wasRunning;
      }
    },
  };
}
