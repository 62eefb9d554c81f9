// The script's clock and `Math.random`, which the sandbox records and can play again.
import type { Channel } from "./channel";
import { randomStateOf, type Engine } from "./protocol";
import { defineHidden } from "./web/define";

const { now: realNow } = Date;
const { random: nativeRandom } = Math;
const { asUintN } = BigInt;
const { parse } = JSON;

/** QuickJS's own generator, xorshift64*, so that V8 draws the same numbers from a seed. */
function createGenerator(state: bigint): () => number {
  return () => {
    state ^= state >> 12n;
    state = asUintN(64, state ^ (state << 25n));
    state ^= state >> 27n;
    return Number(asUintN(64, state * 0x2545f4914f6cdd1dn) >> 12n) / 2 ** 52;
  };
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

  function seed(): () => number {
    const digits = channel.post(["seed"]);
    // QuickJS's sandbox has now seeded the native one, which is ten times quicker there.
    return engine === "quickjs" ? nativeRandom : createGenerator(randomStateOf(digits));
  }
  const drawAside = createGenerator(1n);
  const random = () => (isScriptRunning ? (draw ??= seed()) : drawAside)();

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
