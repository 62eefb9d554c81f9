// What `reply.json()` gives, from the answers that a script got in its last run.
import type { Call } from "@/lib/flow/record";
import { headlineOf, isHttp, jsonBodyOf } from "@/lib/recording/read-call";
import { mergeShapes, shapeOf, type ScopeName, type Shape } from "../shapes/shape";

/** The JSON bodies that one address gave. */
export interface Reply {
  url: string;
  shape: Shape;
}

const MAX_CALLS = 20;

export const repliesOf = (calls: readonly Call[] = []): Reply[] =>
  calls
    .filter(isHttp)
    .slice(0, MAX_CALLS)
    .map((call) => ({ url: headlineOf(call).target, shape: shapeOf(jsonBodyOf(call.result)) }))
    .filter(({ shape }) => shape.samples.length > 0);

/** The body of a request to `url`, whatever its query. Where that is computed or new, it may be any of them. */
export function replyShape(replies: readonly Reply[], url?: string): Shape {
  const pathOf = (address?: string) => address?.split("?")[0]?.replace(/\/$/, "");
  const own = replies.filter((reply) => pathOf(reply.url) === pathOf(url));
  return mergeShapes((own.length > 0 ? own : replies).map(({ shape }) => shape));
}

/** For TypeScript: the shapes to write types for, and the signatures of `fetch` given those types. */
export function fetchOverloads(replies: readonly Reply[]): { bodies: ScopeName[]; write(types: string[]): string[] } {
  const urls = [...new Set(replies.map(({ url }) => url))];
  const targets = urls.length > 1 ? [...urls, undefined] : urls.map(() => undefined);
  return {
    bodies: targets.map((url) => ({ name: "json", shape: replyShape(replies, url) })),
    write: (types) =>
      targets.map((url, at) => {
        const target = url === undefined ? "string | URL | Request" : JSON.stringify(url);
        return `fetch(target: ${target}, options?: RequestInit): Promise<{json(): Promise<${types[at]}>} & Response>;`;
      }),
  };
}
