import { findStep } from "@/lib/flow/graph";
import { renamedKeys } from "@/lib/flow/renamed-keys";
import { messageOf } from "@/lib/flow/step-error";
import type { Client, RunDetail } from "@/lib/sdk";
import type { Passes } from "../runs/shown-run";
import type { EditorSession } from "../session";
import type { EditorState } from "../state";
import type { TestMode } from "../subject";
import { passesOf, throughPasses } from "./stored-run";
import type { Testing } from "./testing";

const RUNS_SEARCHED = 50;

export interface TestActions {
  /**
   * Tests steps on what they saw in this run, and shows it on the canvas. `passes` is the pass of each loop around the
   * open step, outermost first. `step` is one to open first, by the key that it had in the run. The latest call wins.
   */
  loadRun(runId: string, passes?: readonly number[], step?: string): Promise<void>;
  /** Goes to other passes of the run that is loaded. */
  loadPasses(passes: Passes): Promise<void>;
  setMode(mode: TestMode): Promise<void>;
  /** Runs the open step on the server, as the preview runs it. With `earlier`, the run ends with that step before it. */
  run(earlier?: string): Promise<void>;
  /** Keeps the mode in step with tests that are started elsewhere, until the returned function is called. */
  follow(): () => void;
}

/** What testing asks of the server. The promises reject with the reason. */
export function createTestActions(editor: EditorSession, { store }: Testing, client: Client): TestActions {
  /** The run behind `recording`, as the server gave it. */
  let whole: RunDetail | undefined;
  /** Stands for the latest load, for as long as it is going. */
  let loading: object | undefined;

  async function show(runId: string) {
    const { run } = editor.store.getState();
    if (run?.id !== runId && run?.status !== "running") await editor.showRun(runId);
  }

  async function load(read: () => Promise<{ run: RunDetail; picked: Passes }>) {
    const own = (loading = {});
    try {
      const { run, picked } = await read();
      const recording = await throughPasses(client, run, editor.store.getState().flow, picked);
      if (loading !== own) return;
      whole = run;
      store.setState({ mode: "last-run", recording });
      // Another run may have got to the canvas first.
      await show(run.id);
      if (editor.store.getState().run?.id !== run.id) return;
      for (const [key, index] of recording.passes)
        if (loading === own) await editor.showPass(recording.oldKeys.get(key) ?? key, index);
    } finally {
      if (loading === own) loading = undefined;
    }
  }

  const loadRun: TestActions["loadRun"] = (runId, passes = [], step) =>
    load(async () => {
      const [run] = await Promise.all([client.runs.get(runId, { passes: false }), show(runId)]);
      if (run.withheld) throw new Error(run.withheld);
      const { flow, placed, openKey } = editor.store.getState();
      const key = step === undefined ? (openKey ?? "") : (renamedKeys(run.flow, flow).get(step) ?? step);
      if (step !== undefined && !placed.has(key)) throw new Error(`The draft has no step "${step}".`);
      if (step !== undefined) editor.open(key);
      return { run, picked: passesOf(flow, key, passes) };
    });

  async function loadPasses(picked: Passes) {
    const run = whole;
    if (run) await load(async () => ({ run, picked }));
  }

  /** A pass that is picked on the canvas becomes the one that is tested. */
  function followPasses({ shownPasses, run }: EditorState) {
    const { recording } = store.getState();
    if (loading || !recording || recording.id !== run?.id) return;
    if ([...recording.passes].some(([key, index]) => (shownPasses.get(key) ?? index) !== index))
      loadPasses(shownPasses).catch((error) => editor.refuse(messageOf(error)));
  }

  async function setMode(mode: TestMode) {
    if (mode !== "last-run") {
      [whole, loading] = [undefined, undefined];
      return store.setState({ mode, recording: undefined });
    }
    const { flowId, openKey } = editor.store.getState();
    const { data } = await client.runs.list({ flowId, limit: RUNS_SEARCHED });
    const latest = data.find(
      (run) => run.finishedAt && (run.mode === "flow" || (run.mode !== "node" && run.step === openKey)),
    );
    if (!latest) throw new Error("No run has reached this step yet. Run the flow first.");
    await loadRun(latest.id);
  }

  return {
    loadRun,
    loadPasses,
    setMode,
    async run(earlier) {
      const { subject, recording } = store.getState();
      if (!subject) return;
      const { mode, step, ctx, flow } = subject;
      if (earlier !== undefined) return void (await editor.run({ mode: "previous", step: earlier, ctx }));
      const fromPasses = recording && findStep(flow, step.key)?.loops.map(({ key }) => recording.passes.get(key) ?? 0);
      await editor.run({ mode, step: step.key, ctx, fromRunId: recording?.id, fromPasses });
    },
    follow: () =>
      editor.store.subscribe((now, before) => {
        const { run, openKey } = now;
        if (now.shownPasses !== before.shownPasses) followPasses(now);
        if (!run || run === before.run || run.stored || (run.mode !== "flow" && run.step !== openKey)) return;
        if (run.ctx === store.getState().subject?.ctx && store.getState().recording) return;
        if (run.mode !== "last-run") {
          if (before.run?.status !== "running") void setMode(run.mode === "flow" ? "previous" : run.mode);
          return;
        }
        // The server chose which run to test on, and the record of this test holds that run's input.
        if (run.id && run.status !== "running") loadRun(run.id).catch((error) => editor.refuse(messageOf(error)));
      }),
  };
}
