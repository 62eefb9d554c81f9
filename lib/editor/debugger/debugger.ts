// The debugger's state. It is handed each trace, and knows nothing of where that came from.
import { createStore, type StoreApi } from "zustand/vanilla";
import type { Path } from "@/lib/flow/json";
import type { Evaluation } from "@/lib/script/probe";
import type { Breakpoint, MomentState, Place, Stops, Traced } from "@/lib/trace/trace";
import { keepPlace } from "./keep-place";
import { MOVES, nextStop, previousStop, type MoveName } from "./moves";

export interface DebuggerState {
  traced?: Traced;
  /** Absent while the debugger is closed, or has no trace. It changes at once, ahead of `state`. */
  moment?: number;
  /** That of an earlier moment or trace while `isLoading`. */
  state?: MomentState;
  isLoading: boolean;
  /** The chosen frame, as an index into the stack. */
  frame: number;
  breakpoints: readonly Breakpoint[];
  /** Absent until they are known for this trace and these breakpoints. */
  stops?: Stops;
}

export interface Debugger {
  store: StoreApi<DebuggerState>;
  /** Takes the latest trace, and keeps the place. With none, as for code that does not parse, the place waits for the next. */
  load(traced: Traced | undefined): void;
  /** Opens on the throw, or else the first stop, or else the start. Without a trace, it does so when one comes. */
  open(): Promise<void>;
  close(): void;
  /** Opens the debugger, if it is closed. */
  goTo(moment: number): void;
  /** False when the move leads out of the trace. It then stays where it is. */
  move(name: MoveName): boolean;
  resume(direction: "forwards" | "backwards"): Promise<void>;
  chooseFrame(frame: number): void;
  setBreakpoints(breakpoints: readonly Breakpoint[]): void;
  /** These three ask in the chosen frame. */
  evaluate(expression: string): Promise<Evaluation>;
  look(path: Path): Promise<Evaluation>;
  /** False when no statement changed it: the script was given it so. */
  goToOrigin(path: Path): Promise<boolean>;
}

const NOT_PAUSED: Evaluation = { error: "The script is not paused at a statement." };

export function createDebugger(): Debugger {
  const store = createStore<DebuggerState>(() => ({ isLoading: false, frame: 0, breakpoints: [] }));
  /** Ends the questions about a trace that has been replaced. */
  let asking = new AbortController();
  /** Where the user last went. Edits keep this place, even when one of them does not reach it. */
  let anchor: { traced: Traced; moment: number } | undefined;
  let isOpening = false;
  let isInspecting = false;
  let finding: Promise<Stops> | undefined;

  /** One question at a time, and then only the latest, so that dragging the slider builds no queue. */
  async function inspect() {
    if (isInspecting) return;
    isInspecting = true;
    try {
      for (let now = store.getState(); now.isLoading && now.traced && now.moment !== undefined;) {
        const { traced, moment } = now;
        const state = await traced.state(moment, asking.signal);
        now = store.getState();
        if (now.traced === traced && now.moment !== undefined)
          store.setState({ state, isLoading: now.moment !== moment });
        now = store.getState();
      }
    } finally {
      isInspecting = false;
    }
  }

  function show(moment: number) {
    store.setState({ moment, frame: 0, isLoading: true });
    void inspect();
  }

  function goTo(wanted: number) {
    const { traced } = store.getState();
    if (!traced?.trace.length) return;
    isOpening = false;
    anchor = { traced, moment: Math.min(Math.max(wanted, 0), traced.trace.length - 1) };
    show(anchor.moment);
  }

  function findStops(traced: Traced): Promise<Stops> {
    if (finding) return finding;
    const search = (finding = traced.stops(store.getState().breakpoints, asking.signal));
    void search.then((stops) => finding === search && store.setState({ stops }));
    return search;
  }

  async function open() {
    isOpening = true;
    const { traced } = store.getState();
    if (!traced) return;
    const moment = traced.trace.thrownAt ?? (await findStops(traced)).moments[0] ?? 0;
    if (isOpening && store.getState().traced === traced) goTo(moment);
  }

  function ask<Answer>(question: (traced: Traced, place: Place) => Promise<Answer>): Promise<Answer> | undefined {
    const { traced, moment, frame } = store.getState();
    return traced && moment !== undefined ? question(traced, { moment, frame }) : undefined;
  }

  const isStillAt = (traced: Traced, { moment }: Place) =>
    store.getState().traced === traced && store.getState().moment === moment;

  return {
    store,
    goTo,
    open,
    load(traced) {
      if (traced === store.getState().traced) return;
      asking.abort();
      asking = new AbortController();
      finding = undefined;
      const hasMoments = Boolean(traced?.trace.length);
      const blank = { moment: undefined, state: undefined, isLoading: false };
      store.setState({ traced, stops: undefined, ...(!hasMoments && blank) });
      if (!traced || !hasMoments) return;
      if (isOpening) void open();
      else if (anchor) show(keepPlace(anchor.traced.trace, anchor.moment, traced.trace));
    },
    close() {
      [anchor, isOpening] = [undefined, false];
      store.setState({ moment: undefined, state: undefined, isLoading: false, frame: 0 });
    },
    move(name) {
      const { traced, moment } = store.getState();
      const next = traced && moment !== undefined ? MOVES[name](traced.trace, moment) : undefined;
      if (next !== undefined) goTo(next);
      return next !== undefined;
    },
    async resume(direction) {
      await ask(async (traced, place) => {
        const { moments } = await findStops(traced);
        if (!isStillAt(traced, place)) return;
        const { moment } = place;
        goTo(direction === "forwards" ? nextStop(traced.trace, moment, moments) : previousStop(moment, moments));
      });
    },
    chooseFrame: (frame) => store.setState({ frame }),
    setBreakpoints(breakpoints) {
      finding = undefined;
      store.setState({ breakpoints, stops: undefined });
      const { traced } = store.getState();
      if (traced) void findStops(traced);
    },
    evaluate: async (expression) =>
      (await ask((traced, place) => traced.evaluate(place, expression, asking.signal))) ?? NOT_PAUSED,
    look: async (path) => (await ask((traced, place) => traced.look(place, path, asking.signal))) ?? NOT_PAUSED,
    goToOrigin: async (path) =>
      (await ask(async (traced, place) => {
        const origin = await traced.origin(place, path, asking.signal);
        if (origin !== undefined && isStillAt(traced, place)) goTo(origin);
        return origin !== undefined;
      })) ?? false,
  };
}
