import { messageOf } from "@/lib/flow/step-error";
import type { Client } from "@/lib/sdk";
import type { EditorSession } from "../session";
import type { TestMode } from "../subject";
import type { Testing } from "./testing";

const RUNS_SEARCHED = 50;

export interface TestActions {
  /** Tests steps on what they saw in this run. */
  loadRun(runId: string): Promise<void>;
  setMode(mode: TestMode): Promise<void>;
  /** Runs the open step on the server, as the preview runs it. */
  run(): Promise<void>;
  /** Keeps the mode in step with tests that are started elsewhere, until the returned function is called. */
  follow(): () => void;
}

/** What testing asks of the server. The promises reject with the reason. */
export function createTestActions(editor: EditorSession, { store }: Testing, client: Client): TestActions {
  async function loadRun(runId: string) {
    const { placed, openKey } = editor.store.getState();
    const passes = Boolean(placed.get(openKey ?? "")?.loops.length);
    store.setState({ mode: "last-run", recording: await client.runs.get(runId, { passes }) });
  }

  async function setMode(mode: TestMode) {
    if (mode !== "last-run") return store.setState({ mode, recording: undefined });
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
    setMode,
    async run() {
      const { subject, mode, recording } = store.getState();
      if (subject) await editor.run({ mode, step: subject.step.key, ctx: subject.ctx, fromRunId: recording?.id });
    },
    follow: () =>
      editor.store.subscribe(({ run, openKey }, before) => {
        if (!run || run === before.run || run.stored || (run.mode !== "flow" && run.step !== openKey)) return;
        if (run.mode !== "last-run") {
          if (before.run?.status !== "running") void setMode(run.mode === "flow" ? "previous" : run.mode);
          return;
        }
        // The server chose which run to test on, and the record of this test holds that run's input.
        const isChosenHere = run.ctx === store.getState().subject?.ctx && store.getState().recording;
        if (run.id && run.status !== "running" && !isChosenHere)
          loadRun(run.id).catch((error) => editor.refuse(messageOf(error)));
      }),
  };
}
