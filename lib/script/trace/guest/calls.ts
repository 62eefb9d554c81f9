// Counts moments, and knows which of the script's calls is running.

/** One call of a function, or the top level. */
export interface Call {
  /** Its number in the trace, or 0 until it has had a moment there. */
  id: number;
  /** Its latest moment. Before the first, that of its caller. */
  moment: number;
  caller: number;
  /** Whether the value of its latest moment is wanted. */
  isWanted: boolean;
  /** What runs on when this one returns, awaits or yields. */
  resumer: Call | undefined;
  isAway: boolean;
}

export interface Listener {
  /** Moments before this are only counted. */
  next: number;
  /** Whether it needs to see the variables there. */
  reach(call: Call, site: number, moment: number): boolean;
}

export type Calls = ReturnType<typeof createCalls>;

export function createCalls() {
  let listener: Listener = { next: Infinity, reach: () => false };
  let current: Call | undefined;
  let count = 0;
  let isMuted = false;
  let isLooking = false;

  function resume(call: Call) {
    if (call.isAway && current !== call) call.resumer = current;
    call.isAway = false;
    current = call;
  }

  return {
    listen: (given: Listener) => void (listener = given),
    current: () => (isMuted ? undefined : current),
    resume,
    rest: () => void (current = undefined),

    /** Runs the script's code on the debugger's behalf. It has no moments. */
    aside<T>(work: () => T): T {
      const before = current;
      isMuted = true;
      try {
        return work();
      } finally {
        [current, isMuted] = [before, false];
      }
    },

    /** Meanwhile, any function of the script throws before its first statement. */
    looking<T>(work: () => T): T {
      isLooking = true;
      try {
        return work();
      } finally {
        isLooking = false;
      }
    },

    hooks: {
      enter(): Call {
        if (isLooking) throw new Error("Looking at a value runs no code.");
        const caller = current ? current.moment : -1;
        return (current = { id: 0, moment: caller, caller, isWanted: false, resumer: current, isAway: false });
      },
      leave(call: Call) {
        if (current === call) current = call.resumer;
      },
      at(call: Call, site: number): boolean {
        if (isMuted) return false;
        if (current !== call) resume(call);
        call.isWanted = false;
        return (call.moment = count++) >= listener.next && listener.reach(call, site, call.moment);
      },
      away<T>(call: Call, value: T): T {
        if (!call.isAway) current = call.resumer;
        call.isAway = true;
        return value;
      },
      back: <T>(call: Call, value: T): T => (resume(call), value),
    },
  };
}
