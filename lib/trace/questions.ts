// Nothing is kept of a moment but its site. Each question runs the script again, as far as it must.
import type { ScriptResult } from "@/lib/script/job";
import type { Probe } from "@/lib/script/probe";
import { createGatherer, type Findings } from "./finding";
import { latestMoments, momentsOf, siteOnLine, toInlineValues } from "./lines";
import { momentAfter, siteOf, stackAt, type Breakpoint, type Place, type Trace, type Traced } from "./trace";

/** Runs one script on the same input, answers, clock and seed each time. It rejects when the signal aborts. */
export type Rerun = (probing: Probing | undefined, signal?: AbortSignal) => Promise<ScriptResult>;

export interface Probing {
  probe: Probe;
  onFinding(json: string): void;
}

const MAX_FRAMES = 30;
const NOT_REPEATED = "The script did not do the same when it ran again, so this moment cannot be shown.";

export function createTraced(trace: Trace, rerun: Rerun): Traced {
  /** `isEnough` ends a run that may never reach another moment. */
  async function ask(probe: Probe, signal?: AbortSignal, isEnough?: (found: Findings) => unknown) {
    const gatherer = createGatherer();
    const enough = new AbortController();
    function onFinding(json: string) {
      gatherer.add(json);
      if (isEnough?.(gatherer.found)) enough.abort();
    }
    const stopped = AbortSignal.any([enough.signal, ...(signal ? [signal] : [])]);
    const result = await rerun({ probe, onFinding }, stopped).catch(() => undefined);
    const isSlow = result?.error?.reason === "timeout";
    return { ...gatherer.found, problem: isSlow ? "The script reached its time limit first." : NOT_REPEATED };
  }

  const at = ({ moment, frame = 0 }: Place) => ({ at: moment, frame: stackAt(trace, moment)[frame] ?? moment });

  async function evaluation(probe: Probe & { at: number }, signal?: AbortSignal) {
    const { site, evaluation, problem } = await ask(probe, signal);
    return (site === trace.siteAt[probe.at] && evaluation) || { error: problem };
  }

  return {
    trace,

    async state(moment, signal) {
      const whole = stackAt(trace, moment);
      const stack = whole.slice(0, MAX_FRAMES);
      const until = momentAfter(trace, moment) ?? trace.length;
      const probe: Probe = { kind: "state", stack, values: latestMoments(trace, moment, whole), until };
      const found = await ask(probe, signal, ({ variables }) => trace.cut && until === trace.length && variables);
      const isSame = found.site === trace.siteAt[moment];
      return {
        moment,
        stack: stack.flatMap((frame, index) => {
          const site = siteOf(trace, frame);
          const variables = (isSame && found.variables?.[index]) || [];
          return site ? [{ name: site.within, moment: frame, site, variables }] : [];
        }),
        hiddenFrames: whole.length - stack.length,
        values: isSame ? toInlineValues(trace, new Map(found.values), moment) : [],
        ...(!isSame && { problem: found.problem }),
      };
    },

    evaluate: (place, expression, signal) => evaluation({ kind: "evaluate", ...at(place), expression }, signal),
    look: (place, path, signal) => evaluation({ kind: "look", ...at(place), path }, signal),

    async origin(place, path, signal) {
      const { site, origin } = await ask({ kind: "origin", ...at(place), path }, signal);
      return site === trace.siteAt[place.moment] ? origin : undefined;
    },

    async stops(breakpoints: readonly Breakpoint[], signal) {
      const always = new Set(trace.sites.flatMap(({ pauses }, site) => (pauses ? [site] : [])));
      const conditions: Record<number, string> = {};
      const lines = new Map<number, number>();
      for (const { line, condition } of breakpoints) {
        const site = siteOnLine(trace, line);
        if (site === undefined || !trace.counts[site]) continue;
        lines.set(site, line);
        if (condition?.trim()) conditions[site] = condition;
        else always.add(site);
      }
      const found =
        Object.keys(conditions).length > 0
          ? await ask({ kind: "conditions", conditions, until: trace.length }, signal)
          : undefined;
      // A condition that changes a variable can lead its run astray.
      const hits = found?.hits.filter((moment) => (trace.siteAt[moment] ?? -1) in conditions) ?? [];
      return {
        moments: [...new Set([...momentsOf(trace, always), ...hits])].sort((a, b) => a - b),
        errors: new Map(found?.conditionErrors?.map(([site, message]) => [lines.get(site) ?? 0, message])),
      };
    },
  };
}
