export { CallsView } from "./calls-view";
export { DataView, type DataViewProps } from "./data-view";
export { DiffView } from "./diff-view";
export { PATH_DRAG_TYPE, readDraggedPath } from "./drag";
export { FailureView } from "./failure-view";
export { LogView } from "./log-view";
export { TextDiff } from "./text-diff";
export type { FieldNote } from "./tree-row";
export { isContainer, previewOf, sizeOf } from "./values";
