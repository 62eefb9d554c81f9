// What each kind of probe does as the script's moments go by.
import { describeThrown } from "@/lib/script/errors/thrown";
import { MAX_HITS, nextReportAt, type Finding, type Probe } from "@/lib/script/probe";
import type { Calls, Listener } from "./calls";
import type { Origins } from "./origins";
import { asExpression, type createInspector, type Pause } from "./pause";

export interface Watcher extends Listener {
  see?(pause: Pause): void;
  /** What it has gathered since it was last asked. */
  take?(): Finding | undefined;
}

export interface Setting {
  /** The line of each site, or 0 for a pattern. */
  lines: number[];
  calls: Calls;
  origins: Origins;
  inspector: ReturnType<typeof createInspector>;
  report(finding?: Finding): void;
  /** Ends the run, so it does not return. */
  stop(finding?: Finding): void;
}

type Kind<Name> = Extract<Probe, { kind: Name }>;

function trace({ maxMoments }: Kind<"trace">, { lines, report, stop }: Setting): Watcher {
  const hasRun = new Uint8Array(lines.length);
  let events: number[] = [];
  let [frames, frame, reportAt] = [0, 0, 0];
  return {
    next: 0,
    reach(call, site, moment) {
      if (moment === maxMoments) stop({ isCut: true });
      if (call.id === 0) events.push(-(frame = call.id = ++frames), call.caller);
      else if (call.id !== frame) events.push(-(frame = call.id));
      events.push(site);
      if (hasRun[site] === 0) [hasRun[site], call.isWanted] = [1, true];
      if (moment >= reportAt) {
        reportAt = nextReportAt(moment);
        report();
      }
      return false;
    },
    take() {
      const taken = events;
      events = [];
      return taken.length > 0 ? { events: taken } : undefined;
    },
  };
}

function coverage({ lines }: Setting): Watcher {
  const hasRun = new Uint8Array(lines.length);
  return {
    next: 0,
    reach: (_call, site) => ((hasRun[site] = 1), false),
    take() {
      const ran = new Set(lines.filter((line, site) => line && hasRun[site]));
      return { coverage: { ran: [...ran], missed: [...new Set(lines)].filter((line) => line && !ran.has(line)) } };
    },
  };
}

function state({ stack, values, until }: Kind<"state">, { inspector, report, stop }: Setting): Watcher {
  const [framed, valued] = [new Set(stack), new Set(values)];
  const due = [...new Set([...stack, ...values, until])].sort((a, b) => b - a);
  const pauses: Pause[] = [];
  const watcher: Watcher = {
    next: due.pop() ?? 0,
    reach(call, _site, moment) {
      if (moment === until) stop();
      watcher.next = due.pop() ?? Infinity;
      call.isWanted = valued.has(moment);
      return framed.has(moment);
    },
    see(pause) {
      pauses.unshift(pause);
      if (pauses.length === stack.length) report({ site: pause.site, variables: pauses.map(inspector.variables) });
    },
  };
  return watcher;
}

function question(probe: Kind<"evaluate" | "look" | "origin">, { inspector, origins, stop }: Setting): Watcher {
  let asked: Pause | undefined;
  function answer(pause: Pause): Finding {
    if (probe.kind === "origin") return { origin: inspector.origin(pause, probe.path, origins) };
    return {
      evaluation:
        probe.kind === "look" ? inspector.look(pause, probe.path) : inspector.evaluate(pause, probe.expression),
    };
  }
  const watcher: Watcher = {
    next: probe.frame,
    reach: () => ((watcher.next = probe.at), true),
    see(pause) {
      asked ??= pause;
      if (pause.call.moment === probe.at) stop({ site: pause.site, ...answer(asked) });
    },
  };
  return watcher;
}

function conditions({ conditions: texts, until }: Kind<"conditions">, { calls, stop }: Setting): Watcher {
  const hits: number[] = [];
  const errors = new Map<number, string>();
  let takenCount = 0;
  return {
    next: 0,
    reach(_call, site, moment) {
      if (moment === until || hits.length === MAX_HITS) stop();
      return site in texts;
    },
    see({ call, site, run }) {
      try {
        if (!calls.aside(() => run(asExpression(texts[site] ?? "")))) return;
      } catch (thrown) {
        if (!errors.has(site))
          errors.set(
            site,
            calls.aside(() => describeThrown(thrown).message),
          );
      }
      hits.push(call.moment);
    },
    take: () => ({ hits: hits.slice(takenCount, (takenCount = hits.length)), conditionErrors: [...errors] }),
  };
}

export function createWatcher(probe: Probe, setting: Setting): Watcher {
  if (probe.kind === "trace") return trace(probe, setting);
  if (probe.kind === "coverage") return coverage(setting);
  if (probe.kind === "state") return state(probe, setting);
  return probe.kind === "conditions" ? conditions(probe, setting) : question(probe, setting);
}
