// What the package exports as `runnel/sdk`. The editor and the server import index.ts, which is without the builder.
export { flowText } from "@/lib/engine/flow-text";
export { InvalidFlowError } from "@/lib/engine/problem";
export type { Json, JsonObject } from "@/lib/flow/json";
export { parseJson, stringifyJson } from "@/lib/flow/json-text";
export type { Edge, Flow, InputCtx, Step } from "@/lib/flow/schema";
export * from "./builder";
export { ApiError, createClient } from "./index";
export type * from "./index";
