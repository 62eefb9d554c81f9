import type { StoreApi } from "zustand/vanilla";
import { isTrigger } from "@/lib/flow/graph";
import { jsonEqual, type Json } from "@/lib/flow/json";
import type { Step } from "@/lib/flow/schema";
import { definitionOf } from "@/lib/steps";
import { inputCtxOf } from "../edits/fields";
import { findProblems, onlyRearranged, type Breakage } from "../problems";
import type { EditorState } from "../state";
import { sameItems } from "../subject";
import type { TestingState } from "../step-test/testing";
import { outputChange, type OutputChange } from "./vanished";

const KEPT_OUTPUTS = 4;
const PAUSE_MS = 100;

interface History {
  /** Outputs are compared only on the same input, since other data may well have other fields. */
  input: unknown[];
  /** What the step gave each time that it was opened, which is what later steps were written against. */
  earlier: Json[];
  config: Step["config"];
  changes: OutputChange[];
}

/** Keeps the editor's `breakages` up to date with the previews of its steps, for as long as both stores live. */
export function watchBreakages(editor: StoreApi<EditorState>, testing: StoreApi<TestingState>): void {
  const histories = new Map<string, History>();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isNewVisit = true;

  /** An undo, or a deletion, can take back an edit while its step is closed and has no preview. */
  function standingChanges(): OutputChange[] {
    const { placed, openKey } = editor.getState();
    return [...histories].flatMap(([key, { config, changes }]) => {
      const step = placed.get(key)?.step;
      return step && !step.disabled && (key === openKey || step.config === config) ? changes : [];
    });
  }

  async function refresh() {
    let found: Breakage[] = [];
    if (standingChanges().length > 0) {
      const { brokenReads } = await import("./broken-reads");
      found = standingChanges().flatMap((change) => brokenReads(editor.getState().flow, change));
    }
    const breakages = [...new Map(found.map((one) => [one.message, one])).values()];
    const messages = (list: readonly Breakage[]) => list.map(({ message }) => message);
    const state = editor.getState();
    if (!sameItems(messages(breakages), messages(state.breakages)))
      editor.setState({ breakages, ...findProblems(state.flow, { ...state, breakages }) });
  }

  function refreshIn(delayMs: number) {
    clearTimeout(timer);
    // The finder may fail to load while the server is down. The next edit tries again.
    timer = setTimeout(() => refresh().catch(() => undefined), delayMs);
  }

  /** The last run on the server, if it had the same input, remembers the output from before the page was loaded. */
  function outputOnServer(key: string, { mode, subject }: TestingState): Json[] {
    const { record, run } = editor.getState().results.get(key) ?? {};
    const isComparable = mode === "previous" && (run?.mode === "flow" || run?.mode === "previous");
    return isComparable &&
      record?.status === "succeeded" &&
      !record.source &&
      jsonEqual(run.ctx as Json, subject?.ctx as Json)
      ? [record.output]
      : [];
  }

  testing.subscribe((state, before) => {
    const { previewed, mode, recording } = state;
    if (!previewed) isNewVisit = true;
    if (!previewed || previewed === before.previewed || previewed.record?.status !== "succeeded") return;
    const { step, flow, ctx } = previewed.subject;
    if (isTrigger(step) || definitionOf(step).passesOn) return;
    const { output } = previewed.record;
    const input = [mode, recording, inputCtxOf(flow), ctx.index];
    const known = histories.get(step.key);
    let earlier = known && sameItems(known.input, input) ? known.earlier : undefined;
    if (!earlier) earlier = [...outputOnServer(step.key, state), output];
    else if (isNewVisit) earlier = [...earlier.slice(0, 1), ...earlier.slice(1).slice(2 - KEPT_OUTPUTS), output];
    isNewVisit = false;
    const changes = earlier.flatMap((old) => (old !== output && outputChange(step.key, old, output)) || []);
    histories.set(step.key, { input, earlier, config: step.config, changes });
    refreshIn(0);
  });

  editor.subscribe(({ flow, openKey }, before) => {
    if (histories.size === 0) return;
    if (openKey !== before.openKey || (flow !== before.flow && !onlyRearranged(before.flow, flow))) refreshIn(PAUSE_MS);
  });
}
