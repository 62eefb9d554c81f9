import { createStore, type StoreApi } from "zustand/vanilla";
import { loadFlow } from "@/lib/engine/load-flow";
import type { SizeLimits } from "@/lib/flow/limits";
import type { Flow } from "@/lib/flow/schema";
import { messageOf } from "@/lib/flow/step-error";
import { withConnections } from "./edits/connections";
import { withKeptSample } from "./edits/fields";
import { afterRewrite, createMapFollower, guessRenames, identify, type KeyChange } from "./history/identities";
import { rebase } from "./history/rebase";
import { allIds } from "./ids";
import { withLayout } from "./edits/auto-layout";
import { findProblems, onlyRearranged } from "./problems";
import { indexSteps, type EditorState, type Snapshot, type StepResult } from "./state";

const UNDO_DEPTH = 200;
const TYPING_PAUSE_MS = 1000;
const VALIDATION_DELAY_MS = 200;

export interface EditOptions {
  /** Edits with the same name, with no pause or other edit between them, are undone as one. */
  coalesce?: string;
  /** What is selected afterwards. */
  select?: Iterable<string>;
  /** The step that is open afterwards. */
  open?: string | null;
  /** The edit gives a step another key. */
  renames?: KeyChange;
  /** The caller shows a refusal itself. */
  quiet?: boolean;
}

export interface Editor {
  store: StoreApi<EditorState>;
  /**
   * The one way to change the flow. Returns `undefined`, or why it changed nothing: `change` threw, or
   * gave a flow that `loadFlow` refuses.
   */
  edit(change: (flow: Flow) => Flow, options?: EditOptions): string | undefined;
  /** Shows a flow that was saved elsewhere. Undo leaves its changes alone. */
  takeIn(flow: Flow): void;
  /** `loadFlow`, under the server's limits. */
  load(value: unknown): Flow;
  undo(): void;
  redo(): void;
  /** Selects steps by key, and edges and notes by id. An open inspector follows a single selected step. */
  select(ids: Iterable<string>): void;
  /** Selects a step and shows it in the inspector, or with `null` closes the inspector. */
  open(key: string | null): void;
  setFullScreen(fullScreen: boolean): void;
  /** Tells the person that something they asked for was not done. */
  refuse(message: string): void;
}

const snapshot = ({ flow, identities, selected, openKey }: Snapshot): Snapshot => ({
  flow,
  identities,
  selected,
  openKey,
});

export function createEditor(
  flowId: string,
  loaded: Flow,
  refuse: (message: string) => void,
  limits?: SizeLimits,
): Editor {
  const first = withLayout(loaded);
  const store = createStore<EditorState>(() => ({
    flowId,
    readOnly: false,
    flow: first,
    identities: identify(first),
    placed: indexSteps(first),
    past: [],
    future: [],
    selected: new Set(),
    openKey: null,
    fullScreen: false,
    ...findProblems(first),
    breakages: [],
    checkedCode: new Map(),
    run: null,
    running: new Set(),
    results: new Map(),
    shownPasses: new Map(),
    save: { status: "saved" },
  }));
  const load = (value: unknown) => loadFlow(value, limits);
  let typing: { name?: string; at: number } | undefined;
  let validation: ReturnType<typeof setTimeout> | undefined;

  const [followResults, followPasses] = [createMapFollower<StepResult>(), createMapFollower<number>()];

  function show({ flow, identities, selected, openKey }: Snapshot, rest: Partial<EditorState>) {
    const before = store.getState();
    const ids = allIds(flow);
    const kept = [...selected].filter((id) => ids.has(id));
    const stillOpen = openKey !== null && ids.has(openKey);
    store.setState({
      flow,
      identities,
      placed: indexSteps(flow),
      results: followResults(before.results, before.identities, identities),
      shownPasses: followPasses(before.shownPasses, before.identities, identities),
      selected: kept.length === selected.size ? selected : new Set(kept),
      ...(stillOpen ? { openKey } : { openKey: null, fullScreen: false }),
      ...rest,
    });
    if (onlyRearranged(before.flow, flow)) return;
    clearTimeout(validation);
    validation = setTimeout(() => store.setState((state) => findProblems(state.flow, state)), VALIDATION_DELAY_MS);
  }

  function edit(change: (flow: Flow) => Flow, { coalesce, select, open, renames, quiet }: EditOptions = {}) {
    const state = store.getState();
    let flow: Flow;
    try {
      flow = change(state.flow);
      if (flow === state.flow) return undefined;
      // Only as a check: the copy that it returns would make every step look changed.
      load(flow);
      flow = withLayout(withKeptSample(state.flow, withConnections(state.flow, flow)));
    } catch (error) {
      if (!quiet) refuse(messageOf(error));
      return messageOf(error);
    }
    const goesOn = coalesce !== undefined && typing?.name === coalesce && Date.now() - typing.at < TYPING_PAUSE_MS;
    typing = { name: coalesce, at: Date.now() };
    const identities = renames
      ? afterRewrite(state.identities, state.flow, flow, [renames])
      : identify(flow, state.identities, true);
    const selected = select ? new Set(select) : state.selected;
    show(
      { flow, identities, selected, openKey: open === undefined ? state.openKey : open },
      { past: goesOn ? state.past : [...state.past.slice(1 - UNDO_DEPTH), snapshot(state)], future: [] },
    );
    return undefined;
  }

  function takeIn(saved: Flow) {
    const state = store.getState();
    const flow = withLayout(saved);
    const renames = guessRenames(state.flow, flow);
    const rekey = (key: string) => renames.find(({ from }) => from === key)?.to ?? key;
    const theirs = {
      flow,
      identities: afterRewrite(state.identities, state.flow, flow, renames),
      selected: new Set([...state.selected].map(rekey)),
      openKey: state.openKey && rekey(state.openKey),
    };
    typing = undefined;
    show(theirs, {
      past: rebase(state.past, state.flow, theirs, load),
      future: rebase(state.future, state.flow, theirs, load),
    });
  }

  function travel(from: "past" | "future", to: "past" | "future") {
    const state = store.getState();
    const moment = state[from].at(-1);
    if (!moment) return;
    typing = undefined;
    // Undo shows the step that it changes, but does not open an inspector that was closed.
    const openKey = state.openKey === null ? null : (moment.openKey ?? state.openKey);
    show({ ...moment, openKey }, { [from]: state[from].slice(0, -1), [to]: [...state[to], snapshot(state)] });
  }

  return {
    store,
    edit,
    takeIn,
    load,
    refuse,
    undo: () => travel("past", "future"),
    redo: () => travel("future", "past"),
    select(ids) {
      const { openKey, placed } = store.getState();
      const selected = new Set(ids);
      const [only = ""] = selected.size === 1 ? selected : [];
      store.setState({ selected, openKey: openKey !== null && placed.has(only) ? only : openKey });
    },
    open(key) {
      if (key === null) store.setState({ openKey: null, fullScreen: false });
      else if (store.getState().placed.has(key)) store.setState({ openKey: key, selected: new Set([key]) });
    },
    setFullScreen: (fullScreen) => store.setState({ fullScreen }),
  };
}
