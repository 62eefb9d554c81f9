import type { StoreApi } from "zustand/vanilla";
import type { Preview } from "@/lib/preview";
import { findProblems, onlyRearranged, type Breakage } from "../problems";
import type { EditorState } from "../state";
import type { TestingState } from "../step-test/state";
import { sameItems } from "../subject";

const PAUSE_MS = 300;
const LONGEST_WAIT_MS = 5000;

export interface BreakageWatch {
  /** Keeps the editor's `breakages` up to date, until the returned function is called. */
  watchBreakages(): () => void;
  /** Resolves once they are those of the flow as it is, or after a few seconds if its previews take longer. */
  settleBreakages(): Promise<void>;
}

export function createBreakageWatch(
  editor: StoreApi<EditorState>,
  testing: StoreApi<TestingState>,
  preview: Pick<Preview, "run">,
): BreakageWatch {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let current: { done: Promise<void>; stop: AbortController } | undefined;

  function show(breakages: Breakage[]) {
    const messages = (list: readonly Breakage[]) => list.map(({ message }) => message);
    const state = editor.getState();
    if (!sameItems(messages(breakages), messages(state.breakages)))
      editor.setState({ breakages, ...findProblems(state.flow, { ...state, breakages }) });
  }

  /** What only previews can show stays until they have ended, so that it does not blink at each edit. */
  function showEarly(early: Breakage[]) {
    const { breakages, placed } = editor.getState();
    const isNew = (old: Breakage) => !early.some(({ message }) => message === old.message);
    const isStanding = ({ code, step, cause = step }: Breakage) =>
      code === "MISSING_FIELD" && placed.has(step) && placed.has(cause);
    show([...early, ...breakages.filter((old) => isStanding(old) && isNew(old))]);
  }

  async function check(signal: AbortSignal) {
    // The parsers are large.
    const { findBreakages } = await import("./check");
    show(
      await findBreakages({
        ...editor.getState(),
        project: testing.getState().project,
        preview,
        signal,
        onEarly: showEarly,
      }),
    );
  }

  function start(): Promise<void> {
    clearTimeout(timer);
    const stop = new AbortController();
    // It was overtaken, or could not load while the server is down. The next edit tries again.
    return (current ??= { stop, done: check(stop.signal).catch(() => undefined) }).done;
  }

  function cancel() {
    clearTimeout(timer);
    current?.stop.abort();
    current = undefined;
  }

  function startSoon() {
    cancel();
    timer = setTimeout(start, PAUSE_MS);
  }

  return {
    settleBreakages: () =>
      Promise.race([start(), new Promise<void>((resolve) => setTimeout(resolve, LONGEST_WAIT_MS))]),
    watchBreakages() {
      const stops = [
        editor.subscribe(({ flow, results }, before) => {
          if (results !== before.results || (flow !== before.flow && !onlyRearranged(before.flow, flow))) startSoon();
        }),
        // The open step's preview shares the interpreters, and goes first.
        testing.subscribe(({ project, subject, pending }, before) => {
          const isStopped = pending !== before.pending && pending?.status === "stopped";
          if (project !== before.project || (subject && subject !== before.subject) || isStopped) startSoon();
        }),
        cancel,
      ];
      startSoon();
      return () => stops.forEach((stop) => stop());
    },
  };
}
