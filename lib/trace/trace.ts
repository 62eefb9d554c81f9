import type { Path } from "@/lib/flow/json";
import type { InlineValue } from "@/lib/script/job";
import type { Evaluation, Site, Variable } from "@/lib/script/probe";

/** One run of one script. A moment is an index into `siteAt`: the instant before that site runs. */
export interface Trace {
  /** The source that ran. */
  code: string;
  sites: readonly Site[];
  length: number;
  siteAt: Int32Array;
  /** Each call of a function is a frame. They count from 1. */
  frameAt: Int32Array;
  /** By frame: the moment that called it, or -1. */
  callerOf: Int32Array;
  /** By frame. The top level, and a callback that nothing of the script called, have 0. */
  depthOf: Int32Array;
  /** By site: how often it ran. */
  counts: Int32Array;
  /** By log line: the moment that wrote it, or -1. */
  logs: readonly number[];
  /** The moment of the statement that threw what failed the script. */
  thrownAt?: number;
  /** The script went on past the last moment. This says why the trace does not, and where. */
  cut?: string;
}

export interface StackFrame {
  /** The function's name. It is empty for the top level. */
  name: string;
  /** The moment that the frame is at: for all but the innermost, that of its call. */
  moment: number;
  site: Site;
  /** The innermost scope first. */
  variables: Variable[];
}

export interface MomentState {
  moment: number;
  /** The innermost first. */
  stack: StackFrame[];
  /** How many outer frames `stack` leaves out. */
  hiddenFrames: number;
  /** Each line's latest value up to this moment, with the value that the moment's own site goes on to give. */
  values: InlineValue[];
  /** A sentence, when the run did not get back to this moment. The frames then have no variables. */
  problem?: string;
}

export interface Breakpoint {
  line: number;
  condition?: string;
}

export interface Stops {
  /** In order. They include `debugger` and `breakpoint()`. */
  moments: number[];
  /** By line: why its condition could not be evaluated. Such a moment is a stop. */
  errors: Map<number, string>;
}

/** Where a question is asked. `frame` is an index into the moment's stack. */
export interface Place {
  moment: number;
  frame?: number;
}

/** A trace and the questions that it can be asked. Each runs the script again, sends nothing and changes nothing. */
export interface Traced {
  trace: Trace;
  state(moment: number, signal?: AbortSignal): Promise<MomentState>;
  evaluate(place: Place, expression: string, signal?: AbortSignal): Promise<Evaluation>;
  /** A variable or a member of one, with more room than `state` gives it. It runs no getter. */
  look(place: Place, path: Path, signal?: AbortSignal): Promise<Evaluation>;
  /** The moment that last changed a variable or a member of one. Nothing, if the script was given it so. */
  origin(place: Place, path: Path, signal?: AbortSignal): Promise<number | undefined>;
  stops(breakpoints: readonly Breakpoint[], signal?: AbortSignal): Promise<Stops>;
}

export const siteOf = (trace: Trace, moment: number): Site | undefined => trace.sites[trace.siteAt[moment] ?? -1];

/** The moment that called this one's frame, or -1. */
export const callerAt = (trace: Trace, moment: number): number => trace.callerOf[trace.frameAt[moment] ?? 0] ?? -1;

export const depthAt = (trace: Trace, moment: number): number => trace.depthOf[trace.frameAt[moment] ?? 0] ?? 0;

/** This moment, then the moment of each call that led to it. */
export function stackAt(trace: Trace, moment: number): number[] {
  const stack = [];
  for (let at = moment; at >= 0; at = callerAt(trace, at)) stack.push(at);
  return stack;
}

/** The first later moment that is neither in this one's frame nor in a call made from it. */
export function afterFrame(trace: Trace, moment: number): number | undefined {
  const inside = new Uint8Array(trace.callerOf.length);
  const own = trace.frameAt[moment] ?? 0;
  inside[own] = 1;
  // A frame's number is higher than its caller's.
  for (let frame = own + 1; frame < inside.length; frame++)
    inside[frame] = inside[trace.frameAt[trace.callerOf[frame] ?? -1] ?? 0] ?? 0;
  for (let at = moment + 1; at < trace.length; at++) if (!inside[trace.frameAt[at] ?? 0]) return at;
  return undefined;
}

/** The next moment of the same call, even across an `await`. From a callback's end, that of its next call. */
export function momentAfter(trace: Trace, moment: number): number | undefined {
  const next = trace.frameAt.indexOf(trace.frameAt[moment] ?? 0, moment + 1);
  return next < 0 ? afterFrame(trace, moment) : next;
}
