import { findStep, OUT_PORT } from "@/lib/flow/graph";
import { isJsonObject, type JsonObject, type JsonDraft } from "@/lib/flow/json";
import type { LinkTo } from "@/lib/flow/links";
import type { Flow, InputCtx } from "@/lib/flow/schema";
import type { Scope } from "@/lib/flow/scope";
import { linksAround, linksIn } from "./links";
import { idleRecord } from "./records";

const withLowerCaseNames = (headers: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));

/** What the trigger sees. `null` is a value, so only `undefined` counts as not given. */
export function startScope(flow: Flow, ctx: InputCtx = {}, linkTo?: LinkTo): Scope {
  const { input = ctx.event?.body === undefined ? {} : ctx.event.body } = ctx;
  const event: JsonDraft = {
    method: ctx.event ? "POST" : null,
    body: input,
    headers: {},
    query: {},
    params: {},
    ...ctx.event,
  };
  if (isJsonObject(event.headers)) event.headers = withLowerCaseNames(event.headers);
  return {
    input,
    event,
    hasRequest: ctx.event !== undefined,
    lastOutput: input,
    state: ctx.state ?? {},
    vars: Object.fromEntries((flow.variables ?? []).map(({ name, value }) => [name, value])),
    selection: ctx.selection ?? [],
    ancestors: [],
    links: linksIn(flow, [], undefined, linkTo),
  };
}

/** What a step sees in Node mode, where the Input ctx stands in for everything before it. */
export function aloneScope(flow: Flow, key: string, ctx: InputCtx = {}, linkTo?: LinkTo): Scope {
  const start = startScope(flow, ctx, linkTo);
  const { item, index } = ctx;
  const inLoop = item !== undefined || index !== undefined || Boolean(findStep(flow, key)?.loops.length);
  const { last_output: lastOutput = item === undefined ? start.input : item } = ctx;
  return {
    ...start,
    lastOutput,
    links: linksAround(flow, key, linkTo),
    ancestors: Object.entries(ctx.steps ?? {}).map(([key, output]) => ({
      step: findStep(flow, key)?.step ?? { key, kind: "code", config: {} },
      record: idleRecord("succeeded", { output, port: OUT_PORT }),
    })),
    ...(inLoop && { pass: { item: item ?? null, index: index ?? 0 } }),
  };
}
