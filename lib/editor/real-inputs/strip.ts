// Judges the open step on all its real inputs, whenever its preview has ended. It asks the server only for the inputs.
import { createStore, type StoreApi } from "zustand/vanilla";
import type { Preview } from "@/lib/preview";
import type { RealInputs } from "@/lib/sdk/real-inputs";
import type { EditorState } from "../state";
import type { TestingState } from "../step-test/state";
import { behaviourOf, sameItems, type Subject } from "../subject";
import { judge, type Judgement } from "./judge";

export interface StripState {
  /** Those of the step with this key. */
  real?: RealInputs & { key: string };
  /** By the index of their input. Until the status is `judged`, some are those of an earlier edit. */
  judgements: readonly (Judgement | undefined)[];
  /** `stopped` when the code does not parse, or takes too long. */
  status: "waiting" | "judging" | "judged" | "stopped";
  judgedCount: number;
}

/** Long enough for the next key of a word, so that typing seldom has to stop a run. */
const PAUSE_MS = 120;
const SHOW_EVERY_MS = 120;
/** While one runs in the worker, the page prepares the next. */
const AT_ONCE = 3;
/** Past this they go one at a time, since the debugger's questions queue behind them. */
const SLOW_MS = 300;
/** Each takes the whole time limit. */
const MAX_NEW_TIMEOUTS = 3;

const EMPTY: StripState = { real: undefined, judgements: [], status: "waiting", judgedCount: 0 };

export function createStrip(
  editor: StoreApi<EditorState>,
  testing: StoreApi<TestingState>,
  preview: Pick<Preview, "run">,
  readInputs: (flowId: string, key: string) => Promise<RealInputs>,
) {
  const store = createStore<StripState>(() => EMPTY);
  let timer: ReturnType<typeof setTimeout> | undefined;
  let judging: AbortController | undefined;
  /** All that the judgements depend on. Choosing another input for the preview is not among it. */
  let judgedFor: unknown[] = [];
  let loading: object | undefined;

  function stop() {
    clearTimeout(timer);
    judging?.abort();
    judging = undefined;
  }

  async function judgeAll(subject: Subject, { inputs }: RealInputs, signal: AbortSignal) {
    const options = { flowId: editor.getState().flowId, project: testing.getState().project, signal };
    const judgements = [...store.getState().judgements];
    const queue = inputs.entries();
    let [judgedCount, timeouts, shownAtMs] = [0, 0, performance.now()];
    const show = (status: StripState["status"]) => store.setState({ judgements: [...judgements], status, judgedCount });
    async function work(isSpare: boolean) {
      for (const [at, input] of queue) {
        const startedAtMs = performance.now();
        const judgement = await judge(preview, subject, input, options).catch((): Judgement => ({
          verdict: "unknown",
        }));
        if (signal.aborted) return;
        judgements[at] = judgement;
        judgedCount++;
        if (judgement.verdict === "broken" && judgement.error?.reason === "timeout") timeouts++;
        if (timeouts >= MAX_NEW_TIMEOUTS || (isSpare && performance.now() - startedAtMs > SLOW_MS)) return;
        if (performance.now() - shownAtMs < SHOW_EVERY_MS) continue;
        shownAtMs = performance.now();
        show("judging");
      }
    }
    await Promise.all(Array.from({ length: AT_ONCE }, (_, at) => work(at > 0)));
    if (!signal.aborted) show(judgedCount < inputs.length ? "stopped" : "judged");
  }

  function refresh() {
    const { subject, previewed, heldBack, pending, project } = testing.getState();
    const { real } = store.getState();
    if (!subject || subject.step.key !== real?.key || real.inputs.length === 0) return stop();
    const parts = [real, project, subject.flow.variables, ...behaviourOf(subject.step)];
    if (!sameItems(parts, judgedFor)) {
      stop();
      judgedFor = parts;
      store.setState({ status: "waiting", judgedCount: 0 });
    }
    if (store.getState().status === "judged") return;
    const ended = [previewed, heldBack].find((one) => one?.subject === subject);
    if (pending?.status === "stopped" || ["syntax", "cancelled"].includes(ended?.record?.error?.reason ?? "")) {
      stop();
      return store.setState({ status: "stopped", judgedCount: 0 });
    }
    if (judging || !ended) return;
    const { signal } = (judging = new AbortController());
    timer = setTimeout(() => void judgeAll(subject, real, signal), PAUSE_MS);
  }

  /** The strip is an aid, so without the server there simply is none. */
  async function load(key: string) {
    const own = (loading = {});
    const real = await readInputs(editor.getState().flowId, key).catch(() => undefined);
    if (loading !== own || !real) return;
    store.setState({ ...EMPTY, real: { ...real, key } });
    refresh();
  }

  return {
    store,
    async reload() {
      const { real } = store.getState();
      if (real) await load(real.key);
    },
    /** Until the returned function is called. */
    watch(key: string) {
      const unsubscribe = testing.subscribe(refresh);
      void load(key);
      return () => {
        unsubscribe();
        stop();
        loading = undefined;
        store.setState(EMPTY);
      };
    },
  };
}
