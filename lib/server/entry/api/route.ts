import type { z } from "zod";
import type { Page, Role } from "@/lib/sdk";
import type { Actor } from "../../base/actor";
import type { EventSource } from "../../base/http/event-stream";
import type { Exchange } from "../../base/http/read-body";
import type { Reply } from "../../base/http/reply";
import type { Services } from "../services";

type ParamsOf<Path> = Path extends `${string}:${infer Name}/${infer Rest}`
  ? Name | ParamsOf<Rest>
  : Path extends `${string}:${infer Name}`
    ? Name
    : never;

/** A handler's answer: a page of things from a list, and otherwise one thing, a stream of events or bytes. */
export type Answer<Data, IsList> = IsList extends true
  ? Page<Data>
  : { data: Data; status?: 201 | 202 } | { events: EventSource<{ type: string }> } | { reply: Reply };

export interface Route<
  Path extends string = string,
  Query = unknown,
  Body = unknown,
  Data = unknown,
  IsList = boolean,
> {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** Under /api/v1. */
  path: Path;
  summary: string;
  /** The least role that may call it. */
  role: Role;
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** Which of its bodies is a file, and not JSON. */
  bytes?: "request" | "answer";
  /** It answers with a page, `{data: [...], nextCursor}`. */
  list?: IsList;
  /** The answer's `data`, or each item of it when the route is a list. Absent for a stream of events. */
  data?: z.ZodType<Data>;
  handle(
    call: {
      actor: Actor;
      params: Record<ParamsOf<Path>, string>;
      query: Query;
      body: Body;
      /** For a route that reads its own body. */
      exchange: Exchange;
      /** For a body that stays in memory after the answer. */
      keepBodyUntil(done: Promise<unknown>): void;
      /** Resolves when the answer has been sent, or its caller has gone. */
      answered(): Promise<void>;
    },
    services: Services,
  ): Promise<Answer<NoInfer<Data>, NoInfer<IsList>>>;
}

/** Checks a handler against its route's schemas. */
export const route = <Path extends string, Query, Body, Data, IsList extends boolean = false>(
  definition: Route<Path, Query, Body, Data, IsList>,
) => definition as unknown as Route;
