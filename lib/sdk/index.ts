export { ApiError } from "./api-error";
export { createClient, type Client } from "./client";
export type * from "./common";
export type * from "./flows";
export type * from "./runs";
export type { CallOptions, ClientOptions } from "./transport";
