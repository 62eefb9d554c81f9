// What `reply.json()` and a connection's `query` give, from the answers that a script got in its last run.
import { sqlQuery } from "@/lib/actions/sql";
import { valueAt } from "@/lib/flow/json";
import type { Call } from "@/lib/flow/record";
import { actionOf } from "@/lib/recording/player";
import { headlineOf, isHttp, jsonBodyOf } from "@/lib/recording/read-call";
import { mergeShapes, shapeOf, type ScopeName, type Shape } from "../shapes/shape";

/** The JSON bodies that one address gave, or the rows of one query. */
export interface Reply {
  verb: "fetch" | "query";
  target: string;
  shape: Shape;
}

const MAX_CALLS = 20;

const replyOf = (call: Call): Reply =>
  isHttp(call)
    ? { verb: "fetch", target: headlineOf(call).target, shape: shapeOf(jsonBodyOf(call.result)) }
    : { verb: "query", target: String(valueAt(call.args, ["sql"])), shape: shapeOf(call.result) };

export const repliesOf = (calls: readonly Call[] = []): Reply[] =>
  calls
    .filter((call) => isHttp(call) || (actionOf(call) === sqlQuery.name && valueAt(call.result, [0]) !== undefined))
    .slice(0, MAX_CALLS)
    .map(replyOf)
    .filter(({ shape }) => shape.samples.length > 0);

/** Of a request, whatever its query, or of this very SQL. Where that is computed or new, it may be any of its kind. */
export function replyShape(replies: readonly Reply[], verb: Reply["verb"], target?: string): Shape {
  const nameOf = (given?: string) => (verb === "fetch" ? given?.split("?")[0]?.replace(/\/$/, "") : given);
  const all = replies.filter((reply) => reply.verb === verb);
  const own = all.filter((reply) => nameOf(reply.target) === nameOf(target));
  return mergeShapes((own.length > 0 ? own : all).map(({ shape }) => shape));
}

const SIGNATURES = {
  fetch: (target = "string | URL | Request", type: string) =>
    `fetch(target: ${target}, options?: RequestInit): Promise<{json(): Promise<${type}>} & Response>;`,
  query: (target = "string", type: string) => `query(sql: ${target}, params?: readonly unknown[]): Promise<${type}>;`,
};

export type Overloads = Record<Reply["verb"], string[]>;

/** For TypeScript: the shapes to write types for, and the signatures given those types. */
export function replyOverloads(replies: readonly Reply[]): { bodies: ScopeName[]; write(types: string[]): Overloads } {
  const forms = (["fetch", "query"] as const).flatMap((verb) => {
    const known = [...new Set(replies.flatMap((reply) => (reply.verb === verb ? reply.target : [])))];
    const targets = known.length > 1 ? [...known, undefined] : known.map(() => undefined);
    return targets.map((target) => ({ verb, target }));
  });
  return {
    bodies: forms.map(({ verb, target }) => ({ name: "json", shape: replyShape(replies, verb, target) })),
    write(types) {
      const overloads: Overloads = { fetch: [], query: [] };
      for (const [at, { verb, target }] of forms.entries())
        overloads[verb].push(SIGNATURES[verb](target && JSON.stringify(target), types[at] as string));
      return overloads;
    },
  };
}
