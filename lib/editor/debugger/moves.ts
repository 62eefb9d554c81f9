// Each move gives the moment that it leads to, or nothing when it leads out of the trace.
import { afterFrame, callerAt, depthAt, momentAfter, stackAt, type Trace } from "@/lib/trace/trace";

export type Move = (trace: Trace, moment: number) => number | undefined;

const found = (moment: number) => (moment < 0 ? undefined : moment);

const into: Move = (trace, moment) => (moment + 1 < trace.length ? moment + 1 : undefined);

const out: Move = (trace, moment) => {
  const last = trace.frameAt.lastIndexOf(trace.frameAt[moment] ?? 0);
  const callers = new Set(stackAt(trace, callerAt(trace, moment)).map((at) => trace.frameAt[at]));
  if (depthAt(trace, moment) > 0)
    for (const from of [last, moment])
      for (let at = from + 1; at < trace.length; at++) if (callers.has(trace.frameAt[at])) return at;
  return depthAt(trace, moment) > 0 ? undefined : afterFrame(trace, last);
};

/** The opposite of stepping over. From a call's first statement it goes to the statement that called it. */
const back: Move = (trace, moment) => {
  if (moment === 0) return undefined;
  const before = trace.frameAt.lastIndexOf(trace.frameAt[moment] ?? 0, moment - 1);
  return found(before) ?? found(callerAt(trace, moment)) ?? moment - 1;
};

const backInto: Move = (_trace, moment) => found(moment - 1);

/** A call that throws never comes back, so a move over it or out of it ends at the throw. */
const untilThrow =
  (move: Move): Move =>
  (trace, moment) => {
    const [next, { thrownAt = -1 }] = [move(trace, moment), trace];
    return thrownAt > moment ? Math.min(next ?? thrownAt, thrownAt) : next;
  };

export const MOVES = { over: untilThrow(momentAfter), into, out: untilThrow(out), back, backInto };
export type MoveName = keyof typeof MOVES;

/** With no stop ahead, it goes to the throw, or else to the last moment. */
export function nextStop(trace: Trace, moment: number, stops: readonly number[]): number {
  const end = trace.thrownAt !== undefined && trace.thrownAt > moment ? trace.thrownAt : trace.length - 1;
  return Math.min(stops.find((at) => at > moment) ?? end, end);
}

export const previousStop = (moment: number, stops: readonly number[]): number =>
  stops.findLast((at) => at < moment) ?? 0;
