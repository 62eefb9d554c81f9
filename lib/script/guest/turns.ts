// Which answer or timer the script gets next. Where it waits for several, the choice is recorded, and can be made again.
import type { Channel } from "./channel";
import type { Timers } from "./timers";

const { now: realNow } = Date;

/** How long others are held back for an answer that came first in the recorded run, and may never come in this one. */
const PATIENCE_MS = 2000;

export function createTurns(channel: Channel, timers: Timers) {
  let order: string[] = [];
  let at = 0;
  let givesUpAtMs: number | undefined;
  /** Answers that have come ahead of their turn, by the number of their call. */
  const held = new Map<string, () => void>();

  const hasChoice = () => channel.count() + timers.count() > 1;

  /** An edited script may go another way, and from there on things come as they come. */
  function expected(): string | undefined {
    const name = at < order.length && hasChoice() ? order[at] : undefined;
    if (name === undefined) return undefined;
    const isAwaited = channel.mayAnswer(Number(name)) && realNow() < (givesUpAtMs ?? Infinity);
    if (held.has(name) || isAwaited || timers.find(name)) return name;
    order = [];
    return undefined;
  }

  function take(name: string, deliver: () => void) {
    if (hasChoice()) {
      channel.post(["turn", name]);
      at++;
    }
    givesUpAtMs = undefined;
    held.delete(name);
    deliver();
  }

  return {
    follow: (recorded: string[] = []) => void (order = recorded),

    arrive(id: number, deliver: () => void) {
      const name = expected();
      if (name === undefined ? held.size === 0 : name === `${id}`) take(`${id}`, deliver);
      else held.set(`${id}`, deliver);
    },

    msUntilNext(): number | undefined {
      const name = expected();
      if (name === undefined) return held.size > 0 ? 0 : timers.msUntil(timers.first());
      if (held.has(name)) return 0;
      return timers.msUntil(timers.find(name)) ?? Math.max((givesUpAtMs ??= realNow() + PATIENCE_MS) - realNow(), 0);
    },

    takeNext() {
      const name = expected() ?? held.keys().next().value;
      const answer = name && held.get(name);
      if (answer) return take(name, answer);
      const timer = name === undefined ? timers.first() : timers.find(name);
      if (timer && timers.msUntil(timer) === 0) take(timer.name, () => timers.fire(timer));
    },
  };
}
