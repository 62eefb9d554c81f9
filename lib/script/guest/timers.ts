import type { LookAhead } from "./look-ahead";

const { now: realNow } = Date;

export const MAX_DELAY_MS = 2 ** 31 - 1;

interface Timer {
  id: number;
  /** With the delay, so that a recorded order does not hold for a timer whose delay was edited. */
  name: string;
  dueAtMs: number;
  /** By a clock that only timers move. */
  virtualDueMs: number;
  fire(): void;
}

export type Timers = ReturnType<typeof createTimers>;

/**
 * Timers wait in the guest's own memory. The sandbox only asks when the next is due, and fires one a turn.
 * `onWaited` hears how much time must have passed for one to fire.
 */
export function createTimers(
  { now, skipTo }: LookAhead,
  onError: (thrown: unknown) => void,
  onWaited: (ms: number) => void,
) {
  /** Soonest first. Those before `next` have fired, and a cleared one stays until its turn. */
  let queue: Timer[] = [];
  let next = 0;
  const live = new Set<unknown>();
  const intervals = new Set<unknown>();
  let lastId = 0;
  let virtualMs = 0;
  let isHurried = false;

  function enqueue(id: number, delayMs: number, fire: () => void) {
    const dueAtMs = now() + delayMs;
    let [low, high] = [next, queue.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((queue[middle]?.dueAtMs ?? 0) <= dueAtMs) low = middle + 1;
      else high = middle;
    }
    queue.splice(low, 0, {
      id,
      name: `timer ${id} after ${delayMs}`,
      dueAtMs,
      virtualDueMs: virtualMs + delayMs,
      fire,
    });
  }

  function guarded(callback: unknown, args: unknown[]): () => void {
    if (typeof callback !== "function") throw new TypeError("The callback must be a function");
    return () => {
      try {
        const returned: unknown = callback(...args);
        if (returned instanceof Promise) returned.catch(onError);
      } catch (thrown) {
        onError(thrown);
      }
    };
  }

  function start(callback: () => void, delay: unknown, repeats: boolean): number {
    const id = ++lastId;
    const delayMs = Math.min(Math.max(Number(delay) || 0, repeats ? 1 : 0), MAX_DELAY_MS);
    const fire = () => {
      if (repeats) enqueue(id, delayMs, fire);
      else live.delete(id);
      callback();
    };
    live.add(id);
    if (repeats) intervals.add(id);
    enqueue(id, delayMs, fire);
    return id;
  }

  function peek(): Timer | undefined {
    while (next < queue.length && !live.has(queue[next]?.id)) next++;
    if (next * 2 > queue.length) [queue, next] = [queue.slice(next), 0];
    return queue[next];
  }

  function fire(timer: Timer) {
    if (timer === peek()) next++;
    else queue.splice(queue.indexOf(timer, next), 1);
    if (timer.virtualDueMs > virtualMs) onWaited(timer.virtualDueMs - virtualMs);
    virtualMs = Math.max(virtualMs, timer.virtualDueMs);
    timer.fire();
  }

  function clear(id: unknown) {
    live.delete(Number(id));
    intervals.delete(Number(id));
  }

  return {
    globals: {
      setTimeout: (callback: unknown, delay?: unknown, ...args: unknown[]) =>
        start(guarded(callback, args), delay, false),
      setInterval: (callback: unknown, delay?: unknown, ...args: unknown[]) =>
        start(guarded(callback, args), delay, true),
      setImmediate: (callback: unknown, ...args: unknown[]) => start(guarded(callback, args), 0, false),
      clearTimeout: clear,
      clearInterval: clear,
      clearImmediate: clear,
      queueMicrotask: (callback: unknown) => void Promise.resolve().then(guarded(callback, [])),
    },
    sleep: (ms: number) => new Promise<void>((resolve) => start(resolve, ms, false)),
    count: () => live.size,
    fireEarly(): boolean {
      const timer = live.size > intervals.size && peek();
      if (!timer) return false;
      skipTo(timer.dueAtMs);
      fire(timer);
      return true;
    },
    /** From here on, each timer is due as soon as its turn comes. */
    hurry: () => void (isHurried = true),
    first: peek,
    find(name: string): Timer | undefined {
      for (let at = next; at < queue.length; at++)
        if (queue[at]?.name === name && live.has(queue[at]?.id)) return queue[at];
      return undefined;
    },
    msUntil: (timer?: Timer) =>
      timer && (isHurried || timer.dueAtMs <= now() ? 0 : Math.max(timer.dueAtMs - realNow(), 0)),
    fire,
  };
}
