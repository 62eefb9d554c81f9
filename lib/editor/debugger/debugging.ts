// The debugger as the editor has it: on the open step, with each step's breakpoints, and across the flow.
import { createStore, type StoreApi } from "zustand/vanilla";
import { recordOf } from "@/lib/engine/frame";
import type { Evaluation } from "@/lib/script/probe";
import { siteOf, type Breakpoint } from "@/lib/trace/trace";
import type { Editor } from "../editor";
import { portsTaken } from "../runs/ports-taken";
import type { TestActions } from "../step-test/actions";
import type { TestingState } from "../step-test/state";
import { loopPorts, previewCourse, stepBeside, type Course, type Direction } from "./across-steps";
import { createDebugger, type Debugger } from "./debugger";
import { followLine } from "./keep-place";

const MAX_CONSOLE_ENTRIES = 100;

/** Where to stop when a trace comes. `throw` and `stop` each give way to the other, and then to the start. */
type Landing = "throw" | "stop" | "start" | "end";

export interface ConsoleEntry {
  id: number;
  expression: string;
  line?: number;
  evaluation: Evaluation;
}

export interface DebuggingState {
  /** It stays on through edits that give no trace, and through steps that are not scripts. */
  isOn: boolean;
  entries: readonly ConsoleEntry[];
}

export interface Debugging extends Omit<Debugger, "open" | "close" | "load"> {
  session: StoreApi<DebuggingState>;
  start(landing?: Landing): void;
  stop(): void;
  /** Opens the step that ran after or before the open one. False when there is none. */
  cross(direction: Direction): Promise<boolean>;
  /** Sets a line's breakpoint, or with `null` removes it. */
  setBreakpoint(line: number, settings: Omit<Breakpoint, "line"> | null): void;
  /** Evaluates, and adds the answer to the console. */
  enter(expression: string): Promise<void>;
  /** Follows the open step and its previews, until the returned function is called. */
  watch(): () => void;
}

export function createDebugging(
  editor: Pick<Editor, "store" | "open">,
  testing: { store: StoreApi<TestingState> } & Pick<TestActions, "loadPasses">,
): Debugging {
  const { open, close, load, ...core } = createDebugger();
  const session = createStore<DebuggingState>(() => ({ isOn: false, entries: [] }));
  /** By step identity, with the code that their lines count in. */
  const kept = new Map<unknown, { code: string; breakpoints: readonly Breakpoint[] }>();
  /** The port that each step was last seen to leave by, in the preview. */
  const ports = new Map<string, string[] | undefined>();
  let landing: Landing | undefined;
  let isCrossing = false;

  async function land() {
    const { traced, breakpoints } = core.store.getState();
    const wanted = landing;
    if (!wanted || !traced?.trace.length) return;
    const stop = wanted === "stop" ? (await traced.stops(breakpoints)).moments[0] : undefined;
    if (landing !== wanted || core.store.getState().traced !== traced) return;
    landing = undefined;
    const moment = { start: 0, end: traced.trace.length - 1, stop, throw: undefined }[wanted];
    if (moment === undefined) await open();
    else core.goTo(moment);
  }

  function start(wanted: Landing = "stop") {
    landing = wanted;
    session.setState({ isOn: true });
    void land();
  }

  function stop() {
    landing = undefined;
    close();
    session.setState({ isOn: false });
  }

  function openScript() {
    const { openKey, placed, identities } = editor.store.getState();
    const { code } = placed.get(openKey ?? "")?.step.config ?? {};
    return { id: identities.get(openKey ?? "")?.id, code: typeof code === "string" ? code : "" };
  }

  function setBreakpoints(breakpoints: readonly Breakpoint[]) {
    const { id, code } = openScript();
    kept.set(id, { code, breakpoints });
    core.setBreakpoints(breakpoints);
  }

  function followCode() {
    const { id, code } = openScript();
    const { code: before = code, breakpoints = [] } = kept.get(id) ?? {};
    const shown = core.store.getState().breakpoints;
    if (breakpoints.length + shown.length === 0 || (before === code && breakpoints === shown)) return;
    const lastLine = code === before ? Infinity : code.split("\n").length;
    const moved = breakpoints.map((one) => ({
      ...one,
      line: code === before ? one.line : Math.min(followLine(before, code, one.line), lastLine),
    }));
    setBreakpoints([...new Map(moved.map((one) => [one.line, one])).values()]);
  }

  /** The place means nothing in another script, or on another run's input. */
  function forgetPlace() {
    load(undefined);
    close();
    if (session.getState().isOn) landing = "throw";
  }

  function followPreview({ previewed, pending, recording }: TestingState, before: TestingState) {
    if (recording !== before.recording) forgetPlace();
    if (previewed && previewed !== before.previewed) {
      const { subject, record, scope, traced } = previewed;
      if (subject.upstream !== before.previewed?.subject.upstream && !session.getState().isOn) ports.clear();
      for (const one of scope?.ancestors ?? [])
        if (one.record.port) ports.set(one.step.key, portsTaken(one.step, one.record));
      if (record) ports.set(subject.step.key, portsTaken(subject.step, record));
      load(subject.step.kind === "code" ? traced : undefined);
      void land();
      // Between two keys the last trace stays, or the variables would blink.
    } else if (pending && pending.status !== "typing") load(undefined);
  }

  function course(key: string): Course {
    const { flow } = editor.store.getState();
    const stored = () => testing.store.getState().recording;
    if (!stored()) return previewCourse(flow, new Map([...loopPorts(flow, key), ...ports]));
    const recordFor = (key: string) => recordOf(stored()?.records ?? {}, key);
    return {
      ran: ({ key }) => ["succeeded", "failed"].includes(recordFor(key)?.status ?? ""),
      // A test of a step inside a loop made one pass, and kept no count.
      passCount: ({ key }) => recordFor(key)?.passCount ?? 1,
      passOf: ({ key }) => stored()?.passes.get(key) ?? 0,
      showPass: ({ key }, index) => testing.loadPasses(new Map(stored()?.passes).set(key, index)),
    };
  }

  return {
    ...core,
    session,
    start,
    stop,
    setBreakpoints,
    goTo(moment) {
      landing = undefined;
      session.setState({ isOn: true });
      core.goTo(moment);
    },
    async cross(direction) {
      const { flow, openKey } = editor.store.getState();
      const { subject, previewed } = testing.store.getState();
      // A script that has no trace yet, or does not parse, has not been stepped to its end.
      const isUnknown = !previewed || (previewed.record?.error?.reason === "syntax" && subject?.step.kind === "code");
      if (isCrossing || isUnknown) return true;
      if (openKey === null || testing.store.getState().mode === "node") return false;
      isCrossing = true;
      try {
        const step = await stepBeside(flow, openKey, direction, course(openKey));
        if (!step) return false;
        editor.open(step.key);
        start(direction === "forwards" ? "start" : "end");
        return true;
      } finally {
        isCrossing = false;
      }
    },
    setBreakpoint(line, settings) {
      const others = core.store.getState().breakpoints.filter((one) => one.line !== line);
      setBreakpoints([...others, ...(settings ? [{ line, ...settings }] : [])].sort((a, b) => a.line - b.line));
    },
    async enter(expression) {
      const { traced, moment } = core.store.getState();
      const line = traced && siteOf(traced.trace, moment ?? -1)?.line;
      const evaluation = await core.evaluate(expression);
      session.setState(({ entries }) => {
        const entry = { id: (entries.at(-1)?.id ?? 0) + 1, expression, line, evaluation };
        return { entries: [...entries, entry].slice(-MAX_CONSOLE_ENTRIES) };
      });
    },
    watch() {
      let openId = openScript().id;
      const stops = [
        testing.store.subscribe(followPreview),
        editor.store.subscribe(({ flow, openKey }, before) => {
          if (flow === before.flow && openKey === before.openKey) return;
          const { id } = openScript();
          if (id !== openId) {
            if (!isCrossing) stop();
            forgetPlace();
            session.setState({ entries: [] });
          }
          openId = id;
          followCode();
        }),
        stop,
        forgetPlace,
      ];
      followCode();
      return () => stops.forEach((end) => end());
    },
  };
}
