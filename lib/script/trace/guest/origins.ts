// Notes what a run writes, to tell at its end which moment last changed one variable or member.
import type { Path } from "@/lib/flow/json";
import type { Call, Calls } from "./calls";
import { ABSENT, isObject, memberOf, objectsIn, unwrap } from "./members";

interface Write {
  call: Call;
  moment: number;
  value: unknown;
  /** The scope in which it was written. */
  scope: number;
}

/** A statement made an object, or was about to change it. `before` holds what it had under each key of the path. */
interface Touch {
  moment: number;
  before?: unknown[];
}

export type Origins = ReturnType<typeof createOrigins>;

export function createOrigins([name = "", ...keys]: Path, calls: Calls) {
  const writes: Write[] = [];
  const touches = new WeakMap<object, Touch[]>();

  function note<T>(value: T, isMade: boolean): T {
    const [holder, call] = [unwrap(value), calls.current()];
    if (!call || !isObject(holder)) return value;
    const touch = { moment: call.moment, before: isMade ? undefined : keys.map((key) => memberOf(holder, key)) };
    const earlier = touches.get(holder);
    if (earlier) earlier.push(touch);
    else touches.set(holder, [touch]);
    return value;
  }

  const touchesOf = (value: unknown) => touches.get(unwrap(value) as object) ?? [];

  function lastChangeWithin(value: unknown): number {
    let last = -1;
    for (const object of objectsIn(value)) {
      const touch = touchesOf(object).at(-1);
      if (touch?.before) last = Math.max(last, touch.moment);
    }
    return last;
  }

  return {
    hooks: {
      wrote<T>(result: T, values: Record<string, unknown>, scope: number): T {
        const call = calls.current();
        if (call && Object.hasOwn(values, name)) writes.push({ call, moment: call.moment, value: values[name], scope });
        return result;
      },
      touch: <T>(value: T) => note(value, false),
      made: <T>(value: T) => note(value, true),
    },

    /** `isOwn` tells a write to this variable from one to another of its name. */
    find(variable: unknown, isOwn: (write: Write) => boolean): number | undefined {
      const values = [variable];
      for (const key of keys) values.push(memberOf(values.at(-1), key));
      let moment = -1;
      // What no statement put in its holder came with that holder.
      for (let at = keys.length - 1; at >= 0 && moment < 0; at--) {
        const now = values[at + 1];
        const changed = ({ before }: Touch) => (before ? !Object.is(before[at], now) : now !== ABSENT);
        moment = touchesOf(values[at]).findLast(changed)?.moment ?? -1;
      }
      if (moment < 0)
        moment = writes.findLast((write) => Object.is(write.value, variable) && isOwn(write))?.moment ?? -1;
      moment = Math.max(moment, lastChangeWithin(values.at(-1)));
      return moment < 0 ? undefined : moment;
    },
  };
}
