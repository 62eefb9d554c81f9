export { FlowSettings } from "./flow/flow-settings";
export { revealSetting } from "@/components/fields/reveal";
export { StepSettings } from "./step-settings";
