import { allSteps, type Placed } from "@/lib/flow/graph";
import type { RunMode } from "@/lib/flow/record";
import type { Flow, InputCtx, Step } from "@/lib/flow/schema";
import type { RunStep } from "@/lib/sdk";
import type { Identities } from "./history/identities";
import type { Breakage, CheckedCode, EditorProblem } from "./problems";
import type { SaveState } from "./save/autosave";

/** A moment that undo or redo returns to. */
export interface Snapshot {
  flow: Flow;
  /** By step key. */
  identities: Identities;
  selected: ReadonlySet<string>;
  openKey: string | null;
}

/** A run that the server was asked for. */
export interface EditorRun {
  /** `null` until the server has accepted it. */
  id: string | null;
  mode: RunMode;
  /** The step that it tests, in every mode but `flow`. */
  step?: string;
  /** `refused`: the server did not run it, or could not be reached. */
  status: "running" | "waiting" | "succeeded" | "failed" | "cancelled" | "refused";
  /** Why it failed or was refused. */
  message?: string;
  failedStep?: string;
  /** What a step is busy with before its script, such as installing packages. */
  progress?: { key: string; text: string };
  /** As much of a chat's answer as has been written. */
  reply?: string;
  /** What it ran. */
  flow: Flow;
  ctx: InputCtx;
  /** It was read from the flow's history when the editor opened. */
  stored: boolean;
  /** Known once the run has been read from the server. */
  createdAt?: string;
}

/** A step's latest record from the server. */
export interface StepResult {
  record: RunStep;
  run: Pick<EditorRun, "id" | "mode" | "flow" | "ctx" | "stored">;
}

export interface EditorState extends Snapshot {
  flowId: string;
  /** For a viewer: edits and server runs are refused, and nothing is saved. */
  readOnly: boolean;
  /** Every step by key, those inside loops too. A step that an edit leaves alone stays the same object. */
  placed: ReadonlyMap<string, Placed>;
  past: readonly Snapshot[];
  future: readonly Snapshot[];
  fullScreen: boolean;
  /** Errors first. They follow an edit after a short pause. */
  problems: readonly EditorProblem[];
  problemsByStep: ReadonlyMap<string, readonly EditorProblem[]>;
  /** The problems that only parsing the scripts, or previewing them, can find. */
  breakages: readonly Breakage[];
  /** By step key. */
  checkedCode: ReadonlyMap<string, CheckedCode>;
  /** The run that is going, or else the latest one. */
  run: EditorRun | null;
  running: ReadonlySet<string>;
  /** By step key. For a step inside a loop, its result in the pass shown. */
  results: ReadonlyMap<string, StepResult>;
  /** By loop key: the index of the pass shown. */
  shownPasses: ReadonlyMap<string, number>;
  save: SaveState<Flow>;
}

export const stepOf = (state: EditorState, key: string | null): Step | undefined =>
  key === null ? undefined : state.placed.get(key)?.step;

export const selectedKeys = (state: EditorState): string[] => [...state.selected].filter((id) => state.placed.has(id));

export const indexSteps = (flow: Flow): EditorState["placed"] =>
  new Map(allSteps(flow).map((placed) => [placed.step.key, placed]));
