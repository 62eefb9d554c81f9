export type { EditOptions, Editor } from "./editor";
export { addStep, newStep, type Placement } from "./edits/add";
export { connect } from "./edits/edges";
export { inputCtxOf, setInputCtx, updateConfig, updateFlow, updateStep } from "./edits/fields";
export { remove } from "./edits/remove";
export type { EditorProblem } from "./problems";
export { createSession, type EditorSession } from "./session";
export { selectedKeys, stepOf, type EditorRun, type EditorState, type StepResult } from "./state";
