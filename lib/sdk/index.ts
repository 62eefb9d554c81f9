export { ApiError } from "./api-error";
export { createClient, type Client } from "./client";
export type * from "./common";
export type * from "./flows";
export { HOOKS_PREFIX, segmentsOf, webhookPathOf } from "./hook-path";
export type * from "./runs";
export type { CallOptions, ClientOptions } from "./transport";
