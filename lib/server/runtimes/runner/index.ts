export { createRunnerPool, type RunnerPool, type RunnerPoolOptions, type RunnerPoolStatus } from "./pool";
export type { Bridge, ScriptOptions, ScriptOwner } from "./task";
