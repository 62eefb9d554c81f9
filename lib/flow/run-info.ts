/** The Run As identity, with `null` for what a token lacks. */
export type RunUser = {
  id: string | null;
  email: string | null;
  name: string | null;
  role: string;
  projectId: string;
};

/** Who and what a run is, as scripts see it. */
export interface RunInfo {
  runId: string;
  flowId: string | null;
  /** The published version, or `null` for a draft. */
  version: number | null;
  /** `production` in a triggered run or a version's, which ignores pinned outputs. */
  environment: "test" | "production";
  /** ISO text. */
  startedAt: string;
  user: RunUser;
}

/** Where a step runs: its key, and the pass of each loop around it, outermost first. */
export interface StepPlace {
  key: string;
  passes: readonly number[];
}
