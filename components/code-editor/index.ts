export { CodeEditor, type CodeEditorHandle, type CodeEditorProps } from "./code-editor";
export { ExpressionInput } from "./expression-input";
export { FieldScopeContext } from "./field-scope";
export { JsonEditor } from "./json-editor";
export { TemplateInput } from "./template-input";
export { readDraft, writeDraft } from "./text-drafts";
export { UndoScope } from "./undo-scope";
export type { DebugControls, LineSpot } from "./use-debug-controls";
export type { DebugMarks } from "./use-debug-marks";
