// Runs the script of the step that is tested, with its trace or its coverage.
import type { Bridge } from "@/lib/actions/call";
import type { Host } from "@/lib/host";
import type { InlineValue, ScriptResult } from "@/lib/script/job";
import { withProbe, type Coverage } from "@/lib/script/probe";
import { createGatherer } from "@/lib/trace/finding";
import type { Probing, Rerun } from "@/lib/trace/questions";
import { inSameOrder, recordTrace } from "@/lib/trace/record";
import type { Traced } from "@/lib/trace/trace";
import type { PreviewScripts } from "./scripts";

/** Each is absent when it was not asked for, or the script did not start. */
export interface Observed {
  inlineValues?: InlineValue[];
  traced?: Traced;
  coverage?: Coverage;
}

interface Wishes {
  trace: boolean;
  coverage: boolean;
  onProgress?(lines: number[]): void;
  interrupt?: AbortSignal;
  lifetime: AbortSignal;
  /** Goes through the flow again with a fresh player, and has `runTested` run the step's script. */
  replay(runTested: Host["runScript"], signal: AbortSignal): Promise<unknown>;
}

type RunProbed = (probing: Probing | undefined, signal: AbortSignal, bridge: Bridge) => Promise<ScriptResult>;

/** Only an expression in the console makes such a call, and its run ends before any answer could come. */
const unanswered: Bridge = () => new Promise(() => {});

/** A recorded answer is given only once, so a script that has called needs the engine again. Any other does not. */
function createRerun(run: RunProbed, hasCalled: () => boolean, { lifetime, replay }: Wishes): Rerun {
  return async (probing, given) => {
    const done = new AbortController();
    const signal = AbortSignal.any([lifetime, done.signal, ...(given ? [given] : [])]);
    if (!hasCalled()) return run(probing, signal, unanswered);
    let result: ScriptResult | undefined;
    await replay(async (_job, stepSignal, bridge) => {
      result = await run(probing, stepSignal, bridge);
      done.abort();
      return result;
    }, signal);
    if (!result) throw new Error("The preview did not reach the step again.");
    return result;
  };
}

export function createTested(scripts: PreviewScripts, wishes: Wishes) {
  const observed: Observed = {};

  const run: Host["runScript"] = async (given, signal, bridge) => {
    let job = given;
    const runProbed: RunProbed = (probing, ...rest) => {
      const { probe, onFinding } = probing ?? {};
      // Questions about the trace come after an interruption.
      const interrupt = !probe || probe.kind === "trace" ? wishes.interrupt : undefined;
      return scripts.run(withProbe(job, probe), { isAllowed: false, counts: new Map() }, ...rest, onFinding, interrupt);
    };

    if (wishes.coverage) {
      const gatherer = createGatherer();
      const result = await runProbed({ probe: { kind: "coverage" }, onFinding: gatherer.add }, signal, bridge);
      observed.coverage = gatherer.found.coverage;
      return result;
    }
    if (!wishes.trace) return runProbed(undefined, signal, bridge);

    let hasCalled = false;
    const rerun = createRerun(runProbed, () => hasCalled, wishes);
    const { result, ...recorded } = await recordTrace({
      ...{ code: job.source.code, signal, onProgress: wishes.onProgress },
      async run(probing) {
        const result = await runProbed(probing, signal, (...call) => ((hasCalled = true), bridge(...call)));
        job = inSameOrder(job, result);
        return result;
      },
      rerun,
      runPlain: () => (hasCalled ? rerun(undefined, signal) : runProbed(undefined, signal, bridge)),
    });
    Object.assign(observed, recorded);
    return result;
  };

  return { run, observed };
}
