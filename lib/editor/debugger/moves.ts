// Each move gives the moment that it leads to, or nothing when it leads out of the trace.
import { callerAt, depthAt, stackAt, type Trace } from "@/lib/trace/trace";

export type Move = (trace: Trace, moment: number) => number | undefined;

const found = (moment: number) => (moment < 0 ? undefined : moment);

/** The first later moment that is neither in this one's frame nor in a call made from it. */
function afterFrame(trace: Trace, moment: number): number | undefined {
  const inside = new Uint8Array(trace.callerOf.length);
  const own = trace.frameAt[moment] ?? 0;
  inside[own] = 1;
  // A frame's number is higher than its caller's.
  for (let frame = own + 1; frame < inside.length; frame++)
    inside[frame] = inside[trace.frameAt[trace.callerOf[frame] ?? -1] ?? 0] ?? 0;
  for (let at = moment + 1; at < trace.length; at++) if (!inside[trace.frameAt[at] ?? 0]) return at;
  return undefined;
}

const into: Move = (trace, moment) => (moment + 1 < trace.length ? moment + 1 : undefined);

/** It stays in its call across an `await`. From a callback's end it goes to the next call of it. */
const over: Move = (trace, moment) =>
  found(trace.frameAt.indexOf(trace.frameAt[moment] ?? 0, moment + 1)) ?? afterFrame(trace, moment);

const out: Move = (trace, moment) => {
  const last = trace.frameAt.lastIndexOf(trace.frameAt[moment] ?? 0);
  const callers = new Set(stackAt(trace, callerAt(trace, moment)).map((at) => trace.frameAt[at]));
  if (depthAt(trace, moment) > 0)
    for (const from of [last, moment])
      for (let at = from + 1; at < trace.length; at++) if (callers.has(trace.frameAt[at])) return at;
  return depthAt(trace, moment) > 0 ? undefined : afterFrame(trace, last);
};

/** The opposite of `over`. From a call's first statement it goes to the statement that called it. */
const back: Move = (trace, moment) => {
  if (moment === 0) return undefined;
  const before = trace.frameAt.lastIndexOf(trace.frameAt[moment] ?? 0, moment - 1);
  return found(before) ?? found(callerAt(trace, moment)) ?? moment - 1;
};

const backInto: Move = (_trace, moment) => found(moment - 1);

export const MOVES = { over, into, out, back, backInto };
export type MoveName = keyof typeof MOVES;

/** With no stop ahead, it goes to the throw, or else to the last moment. */
export function nextStop(trace: Trace, moment: number, stops: readonly number[]): number {
  const end = trace.thrownAt !== undefined && trace.thrownAt > moment ? trace.thrownAt : trace.length - 1;
  return Math.min(stops.find((at) => at > moment) ?? end, end);
}

export const previousStop = (moment: number, stops: readonly number[]): number =>
  stops.findLast((at) => at < moment) ?? 0;
