export { FlowSettings } from "./flow/flow-settings";
export { revealSetting } from "./reveal";
export { StepSettings } from "./step-settings";
