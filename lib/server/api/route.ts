import type { z } from "zod";
import type { Page, Role } from "@/lib/sdk";
import type { Actor } from "../auth/actor";
import type { EventSource } from "../http/event-stream";
import type { Services } from "../services";

type ParamsOf<Path> = Path extends `${string}:${infer Name}/${infer Rest}`
  ? Name | ParamsOf<Rest>
  : Path extends `${string}:${infer Name}`
    ? Name
    : never;

/** A handler's answer: one thing, a page of things, or a stream of events. */
export type Answer<Data> = { data: Data; status?: 201 | 202 } | Page<Data> | { events: EventSource<{ type: string }> };

export interface Route<Path extends string = string, Query = unknown, Body = unknown, Data = unknown> {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** Under /api/v1. */
  path: Path;
  summary: string;
  /** The least role that may call it. */
  role: Role;
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** The answer's `data`, or each item of it when the route is a list. Absent for a stream of events. */
  data?: z.ZodType<Data>;
  handle(
    call: { actor: Actor; params: Record<ParamsOf<Path>, string>; query: Query; body: Body },
    services: Services,
  ): Promise<Answer<NoInfer<Data>>>;
}

/** Checks a handler against its route's schemas. */
export const route = <Path extends string, Query, Body, Data>(definition: Route<Path, Query, Body, Data>) =>
  definition as unknown as Route;
