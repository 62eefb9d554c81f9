export { createRunnerPool, type RunnerPool, type RunnerPoolOptions, type RunnerPoolStatus } from "./pool";
export type { ScriptOptions, ScriptOwner } from "./task";
