export type * from "./access";
export { ApiError } from "./api-error";
export { createClient, type Client } from "./client";
export type * from "./collections";
export type * from "./common";
export type * from "./connections";
export type * from "./server-connections";
export type * from "./flows";
export {
  isPageType,
  PAGE_PREFIXES,
  pagePathOf,
  type PageType,
  HOOKS_PREFIX,
  segmentsOf,
  webhookPathOf,
} from "./hook-path";
export type * from "./integrations";
export type * from "./operations";
export type * from "./replay";
export type * from "./resources";
export type { BatchOptions, BatchProgress } from "./run-batches";
export type * from "./runs";
export type * from "./scripts";
export type * from "./secrets";
export type * from "./sign-ins";
export type * from "./store";
export type * from "./tools";
export type * from "./usage";
export type * from "./waits";
export type { CallOptions, ClientOptions } from "./transport";
