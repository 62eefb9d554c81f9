import { findStep } from "@/lib/flow/graph";
import type { RunMode } from "@/lib/flow/record";
import { sampleFor, withoutSamples } from "@/lib/flow/sample";
import type { InputCtx } from "@/lib/flow/schema";
import { messageOf } from "@/lib/flow/step-error";
import type { Client, Run, RunEvent, RunSteps } from "@/lib/sdk";
import type { Editor } from "../editor";
import type { EditorRun } from "../state";
import { fetchOutputs, stepsToFetch, withOutputs } from "./large-outputs";
import { keysInside, passToShow, withRecords } from "./results";

/** Each event would be drawn by itself. Those that come within this long are drawn together, as is a whole quick run. */
const GATHER_MS = 30;

export interface Runs {
  /** Runs the flow as it stands on the server, by default on its Input ctx. Does nothing while a run is going. */
  run(request?: {
    mode?: RunMode;
    step?: string;
    ctx?: InputCtx;
    fromRunId?: string;
    fromPasses?: number[];
  }): Promise<void>;
  cancelRun(): Promise<void>;
  /** Shows a run from the history on the canvas, and follows it if it is still going. */
  showRun(runId: string): Promise<void>;
  showPass(loopKey: string, index: number): Promise<void>;
}

export function createRuns({ store, refuse }: Editor, client: Client): Runs {
  let cancelWanted = false;
  const report = (error: unknown) => refuse(messageOf(error));

  async function showPass(loopKey: string, index: number): Promise<void> {
    const loop = store.getState().results.get(loopKey);
    const placed = loop && findStep(loop.run.flow, loopKey);
    if (!loop?.run.id || !placed) return;
    const shownPasses = new Map(store.getState().shownPasses).set(loopKey, index);
    store.setState({ shownPasses });
    const indexes = [...placed.loops.map(({ key }) => shownPasses.get(key) ?? 0), index];
    const steps = loop.record.passCount ? (await client.runs.pass(loop.run.id, loopKey, indexes)).steps : {};
    const now = store.getState();
    if (now.results.get(loopKey) !== loop || now.shownPasses.get(loopKey) !== index) return;
    store.setState({ results: withRecords(now.results, steps, loop.run, keysInside(loop.run.flow, loopKey)) });
    await showLoops(steps);
  }

  async function showLoops(steps: RunSteps): Promise<void> {
    const { shownPasses } = store.getState();
    const loops = Object.entries(steps).filter(([, record]) => record.passCount !== undefined && !record.source);
    await Promise.all(loops.map(([key, record]) => showPass(key, passToShow(record, shownPasses.get(key)))));
  }

  /** Completion and the preview read every step's output. */
  async function inFull<Whole extends Run>(run: Whole): Promise<Whole> {
    const outputs = await fetchOutputs(stepsToFetch(Object.values(run.steps)), (key) => client.runs.step(run.id, key));
    return { ...run, steps: withOutputs(run.steps, outputs) };
  }

  function finish(started: EditorRun, { id, status, error, steps }: Run): Promise<void> {
    const run: EditorRun = {
      ...started,
      id,
      status: status === "queued" ? "running" : status,
      message: error?.message,
      failedStep: error?.step || undefined,
    };
    store.setState(({ results }) => {
      // The steps inside loops keep what they showed live until their pass has been fetched.
      const gone = run.mode === "flow" ? [...results].filter(([, result]) => result.run.id !== id) : [];
      return {
        run,
        running: new Set(),
        results: withRecords(
          results,
          steps,
          run,
          gone.map(([key]) => key),
        ),
      };
    });
    return showLoops(steps).catch(report);
  }

  function progress(run: EditorRun, event: Extract<RunEvent, { key: string }>) {
    const { results, shownPasses, ...state } = store.getState();
    const running = new Set(state.running);
    const loops = event.passes.length > 0 ? (findStep(run.flow, event.key)?.loops ?? []) : [];
    if (event.type === "step-started") running.add(event.key);
    else running.delete(event.key);
    const text = event.type === "step-started" ? event.progress : undefined;
    const isNews = text !== undefined || state.run?.progress?.key === event.key;
    store.setState({
      running,
      ...(isNews && { run: { ...run, progress: text === undefined ? undefined : { key: event.key, text } } }),
      ...(event.type === "step-started" && event.reply !== undefined && { run: { ...run, reply: event.reply } }),
      ...(event.type === "step-finished" && { results: withRecords(results, { [event.key]: event.record }, run) }),
      ...(loops.length > 0 && {
        shownPasses: new Map([...shownPasses, ...loops.map(({ key }, at) => [key, event.passes[at] ?? 0] as const)]),
      }),
    });
  }

  async function follow(started: EditorRun, events: AsyncIterable<RunEvent>): Promise<void> {
    let run = started;
    const { shownPasses } = store.getState();
    cancelWanted = false;
    store.setState({ run });
    const gathered: Exclude<RunEvent, { type: "run-finished" }>[] = [];
    let timer: ReturnType<typeof setTimeout> | undefined;
    function showGathered() {
      clearTimeout(timer);
      for (const event of gathered.splice(0)) {
        if (event.type === "run-started") {
          store.setState({ run: (run = { ...run, id: event.run.id }) });
          if (cancelWanted) void cancelRun();
        } else progress(run, event);
      }
    }
    try {
      for await (const event of events) {
        if (event.type === "run-finished") {
          const ended = await inFull(event.run);
          // With no wait between these, the page is drawn once.
          showGathered();
          store.setState({ shownPasses });
          await finish(run, ended);
        } else if (gathered.push(event) === 1) timer = setTimeout(showGathered, GATHER_MS);
      }
    } catch (error) {
      showGathered();
      store.setState({ run: { ...run, status: "refused", message: messageOf(error) }, running: new Set() });
      report(error);
    }
  }

  async function cancelRun(): Promise<void> {
    const { run } = store.getState();
    if (run?.status !== "running" && run?.status !== "waiting") return;
    if (run.id === null) cancelWanted = true;
    else await client.runs.cancel(run.id).catch(report);
  }

  return {
    cancelRun,
    showPass: (loopKey, index) => showPass(loopKey, index).catch(report),
    async run({ mode = "flow", step, ctx: given, ...from } = {}) {
      const { flow, flowId, run } = store.getState();
      if (run?.status === "running") return;
      const ctx = given ?? sampleFor(flow, { mode, step }) ?? {};
      // The Input ctx can be many megabytes: send it once.
      const events = client.runs.stream(
        { flow: withoutSamples(flow), flowId, ctx, mode, step, ...from },
        { brief: true },
      );
      await follow({ id: null, mode, step, status: "running", flow, ctx, stored: false }, events);
    },
    async showRun(runId) {
      const before = store.getState().run;
      const found = await client.runs.get(runId, { passes: false, brief: true }).then(inFull).catch(report);
      if (!found || found.withheld || store.getState().run !== before) return;
      const { mode, step, createdAt } = found;
      // A test that has waited is still a test of the very steps that are being edited.
      const { flow, ctx, stored } = before?.id === runId ? before : { ...found, stored: true };
      const run: EditorRun = {
        id: runId,
        mode,
        step: step ?? undefined,
        status: "running",
        flow,
        ctx,
        stored,
        createdAt,
      };
      await (found.finishedAt || found.status === "waiting"
        ? finish(run, found)
        : follow(run, client.runs.events(runId, { brief: true })));
    },
  };
}
