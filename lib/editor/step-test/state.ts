import type { Call, RunResult, StepRecord } from "@/lib/flow/record";
import type { Scope } from "@/lib/flow/scope";
import type { PreviewOptions } from "@/lib/preview";
import type { InlineValue } from "@/lib/script/job";
import type { Traced } from "@/lib/trace/trace";
import type { Subject, TestMode } from "../subject";
import type { Recordings } from "./recordings";
import type { StoredRun } from "./stored-run";

/** How the preview of a subject ended. */
export interface Previewed {
  subject: Subject;
  /** Absent when the step was not reached. */
  record?: StepRecord;
  scope?: Scope;
  /** The failure of an earlier step, which kept this one from running. */
  blocker?: RunResult["error"];
  inlineValues?: InlineValue[];
  traced?: Traced;
}

/** `running` names the step that the preview is at, and after a second its lines. `typing` holds back a failure. */
export type Pending = { status: "running"; key: string; lines?: number[] } | { status: "typing" | "stopped" };

export interface TestingState {
  mode: TestMode;
  /** The run whose input the mode `last-run` uses. */
  recording?: StoredRun;
  project?: PreviewOptions["project"];
  /** What answers the calls of the open step, and of those before it. */
  recordings: Recordings;
  /** The open step's own recorded calls, in the pass that is tested. */
  calls?: Call[];
  subject?: Subject;
  /** What the step really sees, once the preview has reached it. */
  seen?: Scope;
  /** What completion draws on, the most trusted first. It stays the same array while only the step itself changes. */
  scopes: Scope[];
  /** The latest to have ended. For a moment after an edit it is still that of the subject before. */
  previewed?: Previewed;
  /** The latest failure to have waited for the typing to stop. */
  heldBack?: Previewed;
  /** Why there is no `previewed`, once that has lasted long enough to be seen. */
  pending?: Pending;
}

/** A test of a step alone has no earlier steps to read from: its Input ctx stood in for them. */
export const modeToRun = ({ mode, recording }: TestingState): TestMode => (recording?.mode === "node" ? "node" : mode);
