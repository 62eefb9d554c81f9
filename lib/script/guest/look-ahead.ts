// A finished script may leave timers. Some lead to calls, as a pause between two writes does, and must be waited for.
// Others, such as the timeout that lost a race, would only hold the step up. To tell which, each is fired at once,
// with the script's clock put forward, and a call that follows is held back until the real clock has caught up.
import { defineHidden } from "./web/define";

const { now: realNow } = Date;

export type LookAhead = ReturnType<typeof createLookAhead>;

/** `putForward` moves the script's clock. Without it, the global clocks are replaced. */
export function createLookAhead(putForward?: (atMs: number) => void) {
  let reachedMs = 0;
  let heldBack: (() => void)[] = [];
  const aheadMs = () => (reachedMs === 0 ? 0 : Math.max(reachedMs - realNow(), 0));
  const now = () => Math.max(realNow(), reachedMs);

  function replaceClocks() {
    const sinceOrigin = performance.now.bind(performance);
    defineHidden(performance, { now: () => sinceOrigin() + aheadMs() });
    defineHidden(Date, { now });
    const construct = (target: DateConstructor, args: unknown[], newTarget: object): object =>
      Reflect.construct(target, args.length > 0 ? args : [now()], newTarget as DateConstructor);
    defineHidden(globalThis, { Date: new Proxy(Date, { construct }) });
  }

  /** A call is about to be made, so all that led to it counts. */
  function commit() {
    const due = heldBack;
    heldBack = [];
    for (const effect of due) effect();
  }

  return {
    now,
    aheadMs,
    commit,
    skipTo(atMs: number) {
      if (reachedMs === 0 && !putForward) replaceClocks();
      reachedMs = Math.max(reachedMs, atMs);
      putForward?.(reachedMs);
    },
    /** For what the user would see, such as a log line. Ahead of time it is kept back, and shown only if a call follows. */
    show(effect: () => void) {
      if (aheadMs() > 0) return void heldBack.push(effect);
      if (heldBack.length > 0) commit();
      effect();
    },
  };
}
