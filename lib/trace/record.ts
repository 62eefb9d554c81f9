import { STACK_OVERFLOW } from "@/lib/script/errors/thrown";
import type { InlineValue, ScriptJob, ScriptResult } from "@/lib/script/job";
import { MAX_MOMENTS } from "@/lib/script/probe";
import { buildTrace } from "./build";
import { createGatherer, type Findings } from "./finding";
import { toInlineValues } from "./lines";
import { createTraced, type Probing, type Rerun } from "./questions";
import { siteOf, type Trace, type Traced } from "./trace";

export interface Tracing {
  code: string;
  /** The run that counts, whose calls the step records. */
  run(probing: Probing): Promise<ScriptResult>;
  runPlain(): Promise<ScriptResult>;
  rerun: Rerun;
  signal?: AbortSignal;
  onProgress?(lines: number[]): void;
  maxMoments?: number;
  /** A script that fails within this time runs again, so that its lines show the pass that threw. */
  quickMs?: number;
}

export interface TracedResult {
  result: ScriptResult;
  /** Both are absent when the script did not start. */
  traced?: Traced;
  inlineValues?: InlineValue[];
}

const PROGRESS_MS = 500;
const RECENT_EVENTS = 2000;
/** With fewer moments than this, tracing cannot be what used up a script's time. */
const COSTLY_MOMENTS = 20_000;

/** The lines of the events from `from` on, or of the latest moment if there are none. */
function recentLines({ sites = [], events }: Findings, from: number): number[] {
  const lines = new Set<number>();
  const first = Math.max(from, events.length - RECENT_EVENTS);
  for (let at = events.length - 1; at >= 0 && (at >= first || lines.size === 0); at--) {
    // What follows a change of frame may be its caller, and no site.
    const site = (events[at - 1] ?? 0) >= 0 || (events[at + 1] ?? -1) < 0 ? sites[events[at] ?? -1] : undefined;
    if (site) lines.add(site.line);
  }
  return [...lines].sort((a, b) => a - b);
}

/** Whether the failure may be the tracer's doing: it takes time, memory and stack. */
function mayBeTracers({ error }: ScriptResult, { length }: Trace): boolean {
  if (error?.reason === "timeout") return length > COSTLY_MOMENTS;
  const isOverflow = error?.message === STACK_OVERFLOW || error?.message.startsWith("RecursionError");
  return isOverflow || error?.reason === "memory" || error?.reason === "syntax";
}

const HALTS: Record<string, string | undefined> = {
  timeout: "the time ran out",
  memory: "the memory ran out",
  cancelled: "it was stopped",
};

function describeCut(trace: Trace, { error }: ScriptResult, isFull: boolean): string | undefined {
  const halt = error && !error.message.includes("never finish") ? HALTS[error.reason] : undefined;
  if (!isFull && !halt) return undefined;
  const where = `on line ${siteOf(trace, trace.length - 1)?.line}, after ${trace.length.toLocaleString("en")} statements`;
  return isFull
    ? `The trace ends ${where}, which is all that it can hold. The script had not ended.`
    : `The trace ends ${where}, where ${halt}.`;
}

/** The job that repeats a run. Where no stored run settled a race between answers and timers, this one has. */
export function inSameOrder(job: ScriptJob, { readings }: ScriptResult): ScriptJob {
  const { repeat } = job;
  return repeat && readings?.order
    ? { ...job, repeat: { ...repeat, readings: { ...repeat.readings, order: readings.order } } }
    : job;
}

/** Runs a script once with its trace. If tracing may have changed how it ended, a plain run gives the result. */
export async function recordTrace(tracing: Tracing): Promise<TracedResult> {
  const { code, run, runPlain, rerun, signal, onProgress, maxMoments = MAX_MOMENTS, quickMs = PROGRESS_MS } = tracing;
  const gatherer = createGatherer();
  let [ticks, seenEvents] = [0, 0];
  let lines: number[] = [];
  const timer = setInterval(() => {
    const { found } = gatherer;
    if (found.events.length === 0) return;
    if (!found.isCut || found.events.length > seenEvents) lines = recentLines(found, seenEvents);
    seenEvents = found.events.length;
    if (++ticks > 1) onProgress?.(lines);
  }, PROGRESS_MS);

  try {
    const first = await run({ probe: { kind: "trace", maxMoments }, onFinding: gatherer.add });
    const { found } = gatherer;
    if (!found.sites) return { result: first };
    const trace = buildTrace(code, found);
    const result = found.isCut || mayBeTracers(first, trace) ? await runPlain() : first;
    if (trace.length === 0) return { result, traced: createTraced(trace, rerun), inlineValues: [] };
    trace.cut = describeCut(trace, first, found.isCut ?? false);
    if (result.error && !found.isCut) trace.thrownAt = Math.min(found.thrownAt ?? Infinity, trace.length - 1);

    const traced = createTraced(trace, rerun);
    // The first pass of a line says little about a failure in a later one.
    const failedLater = !trace.cut && trace.thrownAt !== undefined && trace.counts.some((count) => count > 1);
    const atThrow =
      failedLater && first.stats.wallTimeMs < quickMs && (await traced.state(trace.thrownAt ?? 0, signal));
    const inlineValues = atThrow && !atThrow.problem ? atThrow.values : toInlineValues(trace, new Map(found.values));
    return { result, traced, inlineValues };
  } finally {
    clearInterval(timer);
  }
}
