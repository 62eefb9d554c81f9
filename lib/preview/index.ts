import { v4 as randomUuid } from "uuid";
import type { RunOptions } from "@/lib/engine/options";
import type { RunInfo } from "@/lib/flow/run-info";
import { runFlow } from "@/lib/engine/run-flow";
import { evaluateApart } from "@/lib/engine/step-expressions";
import { fileIdsIn } from "@/lib/flow/file";
import { lazy } from "@/lib/flow/lazy";
import type { JsonObject } from "@/lib/flow/json";
import { pinsOf } from "@/lib/flow/graph";
import type { RunResult } from "@/lib/flow/record";
import type { Recording } from "@/lib/flow/schema";
import type { Scope } from "@/lib/flow/scope";
import type { Host } from "@/lib/host";
import type { Language } from "@/lib/script/job";
import type { Expressions } from "@/lib/steps/expressions";
import { createPreviewFiles, type FetchFile } from "./files";
import { createPreviewHost, type KnownProject } from "./host";
import { PreviewScripts } from "./scripts";
import { createTested, type Observed } from "./tested";

export interface PreviewOptions extends Omit<RunOptions, "host" | "info"> {
  flowId?: string | null;
  /** Trace the script of `step`, and collect its inline values. */
  trace?: boolean;
  /** Called from a second into a trace, now and then, with the lines that the script has lately been on. */
  onProgress?(lines: number[]): void;
  /** Ends the script of `step` where it is, as `cancelled`, and keeps its trace so far. */
  interrupt?: AbortSignal;
  /** In place of `trace`: note only which lines of `step` ran, which costs next to nothing. */
  coverage?: boolean;
  project?: KnownProject;
  /** Of the stored run that is repeated. Where its clock was not recorded, that starts at `startedAt`. */
  info?: Partial<RunInfo>;
  /**
   * Gives the times and random values, and answers the calls that it holds with the very same input. Any other call
   * stops its step with the reason `needs-server`.
   */
  recording?: Recording;
  /** For a step that `recording` cannot play. */
  standIn?: Host["standIn"];
  /** Awaited before the script of each other step. Results that are reused would otherwise never let the page draw. */
  pace?(): Promise<void>;
}

export interface PreviewResult extends RunResult, Observed {}

export interface Preview {
  /**
   * When `step` is given, the scripts of other steps run again only if they, or what they read, have changed.
   * An aborted call resolves at once, with the status `cancelled`.
   */
  run(options: PreviewOptions): Promise<PreviewResult>;
  /** Evaluates one field's expressions, on the clock of the step that was last previewed. Rejects with their failure. */
  evaluate(expressions: Expressions, scope: Scope, signal: AbortSignal): Promise<JsonObject>;
  /** Starts loading a language's interpreter. Nothing loads before this or `run`. */
  warm(language: Language): void;
  /** Cancels every run and ends the workers. A later call loads them again. */
  dispose(): void;
}

/** The clock stands still for as long as one step is open, so that values do not flicker, and for at least this long. */
const SAME_START_MS = 60_000;

const infoAt = (flowId: string | null): RunInfo => ({
  runId: "preview",
  flowId,
  version: null,
  environment: "test",
  startedAt: new Date().toISOString(),
  user: { id: null, email: null, name: null, role: "editor", projectId: "preview" },
});

export function createPreview(fetchFile?: FetchFile): Preview {
  const scripts = new PreviewScripts();
  let lifetime = new AbortController();
  let info: RunInfo | undefined;
  let lastStep: string | undefined;
  const seed = randomUuid();

  return {
    async run({
      flowId = null,
      trace = false,
      coverage = false,
      onProgress,
      interrupt,
      project,
      recording,
      standIn,
      pace,
      info: stored,
      ...options
    }) {
      if (info && info.flowId !== flowId) scripts.changeFlow();
      const isOver = (startedAt: string) =>
        trace && options.step !== lastStep && Date.now() - Date.parse(startedAt) > SAME_START_MS;
      if (info?.flowId !== flowId || isOver(info.startedAt)) info = infoAt(flowId);
      if (trace) lastStep = options.step;
      const shown = { ...info, user: project?.user ?? info.user, ...stored };
      const givenFiles = lazy(() => fileIdsIn([options.ctx, options.recorded, recording, pinsOf(options.flow)]));
      const stoodIn: string[] = [];
      const files = createPreviewFiles(fetchFile, () => [...givenFiles(), ...stoodIn]);
      const flowWith = (runTested: Host["runScript"], given: Partial<RunOptions>) => {
        const counts = new Map<string, number>();
        let isFirst = true;
        const runScript: Host["runScript"] = async (job, signal, bridge) => {
          const isTested = job.stepKey === options.step;
          if (!isTested || job.features.internal || !isFirst) {
            if (pace) await pace();
            return scripts.run(job, { isAllowed: options.step !== undefined && !isTested, counts }, signal, bridge);
          }
          isFirst = false;
          return runTested(job, signal, bridge);
        };
        const played = createPreviewHost(runScript, project, recording, { atMs: Date.parse(shown.startedAt), seed });
        const host: Host = {
          ...played,
          files,
          standIn(place) {
            const record = played.standIn?.(place) ?? standIn?.(place);
            stoodIn.push(...fileIdsIn([record?.output, record?.wrote]));
            return record;
          },
        };
        return runFlow({ ...options, ...given, host, info: shown });
      };
      const tested = createTested(scripts, {
        ...{ trace, coverage, onProgress, interrupt, lifetime: lifetime.signal },
        replay: (runTested, signal) => flowWith(runTested, { signal, observer: undefined }),
      });
      const signal = AbortSignal.any([lifetime.signal, ...(options.signal ? [options.signal] : [])]);
      const result = await flowWith(tested.run, { signal });
      return { ...result, ...tested.observed };
    },
    evaluate(expressions, scope, signal) {
      const runScript: Host["runScript"] = (job, ...rest) =>
        scripts.run(job, { isAllowed: false, counts: new Map() }, ...rest);
      const host = createPreviewHost(runScript, {}, {}, { atMs: info ? Date.parse(info.startedAt) : Date.now(), seed });
      const either = AbortSignal.any([lifetime.signal, signal]);
      return evaluateApart({ host, key: lastStep ?? "", signal: either }, expressions, scope);
    },
    warm: (language) => scripts.warm(language),
    dispose() {
      lifetime.abort();
      lifetime = new AbortController();
      scripts.dispose();
    },
  };
}
