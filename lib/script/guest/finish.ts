// The end of a script that can call out. Nothing here depends on the runtime.

/** How many more timers than were left may lead to no call. Without a bound, one that renews itself would never end. */
const SPARE_TIMERS = 1000;

export interface Leftovers {
  /** Resolves when no call is open and no job is left to run. */
  settle(): Promise<void>;
  /** How many calls the script has made. */
  countCalls(): number;
  countTimers(): number;
  /** Puts the clock forward to the next timer and fires it, unless only intervals are left. */
  fireEarly(): boolean;
}

/** Lets the script's calls, and all that follows from them, come to an end. It gives the last result of `takeValue`. */
export async function finish<Value>(left: Leftovers, takeValue: () => Value | Promise<Value>): Promise<Value> {
  await left.settle();
  let calls = left.countCalls();
  const callsBeforeValue = calls;
  const value = await takeValue();
  if (left.countCalls() > calls) await left.settle();
  for (let spare = left.countTimers() + SPARE_TIMERS; spare > 0 && left.fireEarly(); spare--) {
    await left.settle();
    if (left.countCalls() > calls) [calls, spare] = [left.countCalls(), left.countTimers() + SPARE_TIMERS];
  }
  return left.countCalls() > callsBeforeValue ? takeValue() : value;
}
