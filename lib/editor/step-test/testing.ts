import { createStore, type StoreApi } from "zustand/vanilla";
import { recordOf } from "@/lib/engine/frame";
import type { StepRecords } from "@/lib/flow/record";
import { sampleFor } from "@/lib/flow/sample";
import type { Scope } from "@/lib/flow/scope";
import { failure, StepError, toFailure } from "@/lib/flow/step-error";
import type { Preview, PreviewResult } from "@/lib/preview";
import { inputCtxOf, updateStep } from "../edits/fields";
import type { EditorState } from "../state";
import { behaviourOf, partsBefore, sameItems, type Subject } from "../subject";
import { assumedScopes, lastRecords } from "./last-results";
import { callsInPass, sameRecordings, toRecording, type RecordingFinder } from "./recordings";
import { modeToRun, type Pending, type Previewed, type TestingState } from "./state";
import { infoOf } from "./stored-run";

export interface Testing {
  store: StoreApi<TestingState>;
  /** Previews the open step after each change that affects it, until the returned function is called. */
  watch(): () => void;
  /** Stops the preview, until the next change or `restart`. */
  halt(): void;
  /** Ends the script where it is, so that what it has done can be debugged. */
  interrupt(): void;
  restart(): void;
}

// Long enough for the key itself to be drawn first.
const PAUSE_MS = 10;
// The earlier steps have to run again, as after a run on the server. Its output is drawn first.
const UPSTREAM_PAUSE_MS = 40;
// Half-typed code fails at nearly every key, so a new failure waits for the typing to stop.
const FAILURE_PAUSE_MS = 600;
// Most previews end well within this. Their output takes the place of the old one with no blank between.
const OUTDATED_MS = 200;
// Past this many statements, tracing would hold up the output. That then comes first, and the trace in a pause.
const LONG_TRACE = 3000;
const TRACE_PAUSE_MS = 200;
// A run with no trace cannot say which lines it is on, so one that lasts starts again with its trace.
const UNTRACED_MS = 1000;

/** The pass of the loop around the step that is tested. */
const passOf = ({ ctx }: Subject): number => ctx.index ?? 0;

export function createTesting(
  editor: StoreApi<EditorState>,
  preview: Pick<Preview, "run">,
  findRecordings?: RecordingFinder,
): Testing {
  const store = createStore<TestingState>(() => ({ mode: "previous", scopes: [], recordings: new Map() }));
  let timer: ReturnType<typeof setTimeout> | undefined;
  let running: AbortController | undefined;
  let interruption: AbortController | undefined;
  /** The upstream that `scopes` was last completed for. */
  let settled: Subject["upstream"] | undefined;

  /** The records that last led to the step. While only the step is edited, the earlier steps are not gone through again. */
  let reached: { upstream: Subject["upstream"]; records: StepRecords } | undefined;

  /** The upstream of the last preview that was shown. */
  let shownFor: Subject["upstream"] | undefined;
  /** The upstream on which the script last had a long trace. */
  let longFor: Subject["upstream"] | undefined;
  let outdating: ReturnType<typeof setTimeout> | undefined;
  let doing: Pending | undefined;

  /** The latest search for recordings. */
  let finding: Promise<void> | undefined;

  function loadRecordings() {
    const state = editor.getState();
    // A run's calls are stored when it ends.
    if (!findRecordings || state.run?.status === "running") return;
    const search: Promise<void> = findRecordings(state, store.getState().recording).then(
      (recordings) => {
        if (finding === search && !sameRecordings(recordings, store.getState().recordings))
          store.setState({ recordings });
      },
      // The preview then stops at the call, and offers a run, which reports a server that is away.
      () => undefined,
    );
    finding = search;
  }

  function stop() {
    clearTimeout(timer);
    running?.abort();
  }

  function stopOutdating() {
    clearTimeout(outdating);
    outdating = undefined;
  }

  /** Takes away all that an earlier subject gave. */
  function outdate() {
    stopOutdating();
    const { subject } = store.getState();
    const isOtherInput = subject && settled !== subject.upstream;
    if (isOtherInput) settled = undefined;
    store.setState({
      previewed: undefined,
      pending: doing,
      ...(isOtherInput && { seen: undefined, scopes: assumedScopes(editor.getState(), subject) }),
    });
  }

  function report(now: Pending) {
    doing = now;
    if (store.getState().pending) store.setState({ pending: now });
  }

  function finish(previewed: Previewed) {
    stopOutdating();
    shownFor = previewed.subject.upstream;
    store.setState({ previewed, pending: undefined });
  }

  function start(subject: Subject, delayMs: number) {
    stop();
    // Typing on does not put this off. Otherwise an old output would stay for as long as the code kept failing.
    if (!store.getState().pending) outdating ??= setTimeout(outdate, OUTDATED_MS);
    report({ status: "typing" });
    timer = setTimeout(() => void run(subject), delayMs);
  }

  async function run(subject: Subject, trace = longFor !== subject.upstream) {
    const { step, mode, ctx, upstream } = subject;
    const { signal } = (running = new AbortController());
    const records: StepRecords = {};
    const last = lastRecords(editor.getState(), subject);
    const earlier = reached?.upstream === upstream ? reached.records : undefined;
    const stored = mode === "last-run" ? store.getState().recording : undefined;
    let scope: Scope | undefined;
    const going = new Set<string>();
    let isSlow = false;
    const reportGoing = () =>
      isSlow && !signal.aborted && report({ status: "running", key: [...going].at(-1) ?? step.key });
    // A quick preview is not announced, or Stop would blink at each key.
    timer = setTimeout(() => {
      isSlow = true;
      reportGoing();
      if (!trace) timer = setTimeout(() => (stop(), void run(subject, true)), UNTRACED_MS);
    }, OUTDATED_MS);
    function settle() {
      if (signal.aborted || settled === upstream) return;
      settled = upstream;
      store.setState({
        seen: scope,
        scopes: [...(scope ? [scope] : []), ...assumedScopes(editor.getState(), subject, records)],
      });
    }

    const result: Partial<PreviewResult> = await preview
      .run({
        // Its errors and inline values are wanted even while it is pinned, and without waiting for retries.
        flow: updateStep(subject.flow, step.key, {
          pinned: undefined,
          onError: step.onError && { ...step.onError, retries: 0 },
        }),
        flowId: editor.getState().flowId,
        step: step.key,
        mode: earlier ? "last-run" : mode,
        recorded: earlier ?? store.getState().recording?.steps,
        recording: toRecording(
          store.getState().recordings,
          subject.flow,
          step.key,
          passOf(subject),
          recordOf(stored?.records, step.key),
        ),
        info: stored && infoOf(stored),
        standIn: ({ key }) => [recordOf(last, key)].find((record) => record?.port !== undefined),
        project: store.getState().project,
        trace,
        interrupt: (interruption = new AbortController()).signal,
        onProgress: (lines) => signal.aborted || report({ status: "running", key: step.key, lines }),
        ...{ ctx, signal },
        observer: {
          stepStarted({ key }, seen) {
            going.add(key);
            reportGoing();
            if (key !== step.key) return;
            scope = seen;
            if (mode === "previous") reached = { upstream, records: earlier ?? records };
            settle();
          },
          stepFinished({ key }, record) {
            records[key] = record;
            going.delete(key);
          },
        },
      })
      .catch((error: unknown) => ({ error: { ...toFailure(error), step: step.key } }));
    // Answers that are on their way start another preview.
    if (Object.values(records).some(({ calls }) => calls)) await finding;
    if (signal.aborted) return;
    clearTimeout(timer);
    settle();

    const record = scope && recordOf(result.steps, step.key);
    const previewed = {
      subject,
      scope,
      record,
      inlineValues: result.inlineValues,
      traced: result.traced,
      blocker: record ? null : result.error,
    };
    if (!trace) {
      if (!record?.error) finish(previewed);
      return void (timer = setTimeout(run, TRACE_PAUSE_MS, subject, true));
    }
    const isLong = result.traced && result.traced.trace.length > LONG_TRACE;
    if (result.traced && !record?.error) longFor = isLong ? upstream : undefined;
    else if (record?.error?.reason === "timeout") longFor = undefined;
    if (!record?.error || shownFor !== upstream) return finish(previewed);
    report({ status: "typing" });
    store.setState({ heldBack: previewed });
    timer = setTimeout(finish, FAILURE_PAUSE_MS, previewed);
  }

  function refresh() {
    const { flow, placed, openKey, shownPasses } = editor.getState();
    const { mode, recording, recordings, project, subject: old } = store.getState();
    const { step, loops } = placed.get(openKey ?? "") ?? {};
    if (!step) return;
    const saved = sampleFor(flow, { mode, step: step.key }) ?? inputCtxOf(flow);
    const given = mode === "last-run" && recording ? recording.ctx : saved;
    const index = given.index ?? (recording?.passes ?? shownPasses).get(loops?.at(-1)?.key ?? "");
    const records = Object.values(lastRecords(editor.getState(), { flow, step }));
    const parts = [
      step.key,
      mode,
      recording,
      recordings,
      project,
      given,
      index,
      ...partsBefore(flow, step.key),
      ...records,
    ];
    const kept = old && sameItems(old.upstream, parts) ? old : undefined;
    if (kept && sameItems(behaviourOf(kept.step), behaviourOf(step))) return;

    const ctx = kept?.ctx ?? (index && index !== given.index ? { ...given, index } : given);
    const subject = { flow, step, mode: modeToRun(store.getState()), ctx, upstream: kept?.upstream ?? parts };
    const isNewStep = old?.step.key !== step.key;
    store.setState({
      subject,
      calls: callsInPass(recordings.get(step.key), passOf(subject)),
      ...(isNewStep && {
        seen: undefined,
        previewed: undefined,
        pending: undefined,
        scopes: assumedScopes(editor.getState(), subject),
      }),
    });
    start(subject, isNewStep ? 0 : kept ? PAUSE_MS : UPSTREAM_PAUSE_MS);
  }

  return {
    store,
    halt() {
      stop();
      doing = { status: "stopped" };
      outdate();
    },
    interrupt: () => interruption?.abort(new StepError(failure("cancelled", "The preview was stopped."))),
    restart() {
      const { subject } = store.getState();
      if (subject) start(subject, 0);
    },
    watch() {
      const watched = ({ flow, openKey, results, shownPasses }: EditorState) => [flow, openKey, results, shownPasses];
      const chosen = ({ mode, recording, recordings, project }: TestingState) => [mode, recording, recordings, project];
      const searched = ({ openKey, run, flow }: EditorState) => [openKey, run?.id, run?.status, flow.edges];
      const stops = [
        editor.subscribe((now, before) => sameItems(searched(now), searched(before)) || loadRecordings()),
        store.subscribe((now, before) => now.recording === before.recording || loadRecordings()),
        editor.subscribe((now, before) => sameItems(watched(now), watched(before)) || refresh()),
        store.subscribe((now, before) => sameItems(chosen(now), chosen(before)) || refresh()),
        stop,
        stopOutdating,
      ];
      loadRecordings();
      refresh();
      return () => {
        for (const end of stops) end();
        store.setState({
          subject: undefined,
          previewed: undefined,
          heldBack: undefined,
          pending: undefined,
          seen: undefined,
          scopes: [],
        });
      };
    },
  };
}
