// What a webhook's caller sends to prove who they are. Scripts get it, and nobody is shown it.
import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import type { InputCtx } from "@/lib/flow/schema";
import { isCredentialField, keysIn } from "./key-shapes";
import { MASKED } from "./mask";

/** Anyone can call a webhook, and each value costs a search of the whole run. */
const MAX_VALUES = 48;

/** More than any sender's retries of one delivery bring. */
const MAX_EARLIER_VALUES = 4 * MAX_VALUES;

/** A run that continues another holds that run's results, and so whatever they took from its call. */
type RunCtx = InputCtx & { earlierCredentials?: string[] };

/** Changes the credentials among a call's headers, or among the parameters of its query. */
export function mapCredentials(fields: JsonObject, change: (value: string, name: string) => string): JsonObject {
  const visit = (value: Json, name: string): Json => {
    if (Array.isArray(value)) return value.map((item) => visit(item, name));
    return typeof value === "string" && value && isCredentialField(name, value) ? change(value, name) : value;
  };
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, visit(value, name)]));
}

function mapCaller(ctx: InputCtx, change: (value: string, name: string) => string): InputCtx {
  if (!ctx.event) return ctx;
  const event = { ...ctx.event };
  for (const part of ["headers", "query"]) {
    const fields = event[part];
    if (isJsonObject(fields)) event[part] = mapCredentials(fields, change);
  }
  return { ...ctx, event };
}

/** The credentials, and then the keys inside them. */
export function callerCredentials(ctx: RunCtx): string[] {
  const whole: string[] = [];
  mapCaller(ctx, (value) => (whole.push(value), value));
  const values = new Set([...whole, ...whole.slice(0, MAX_VALUES).flatMap(keysIn)]);
  const own = [...values].filter((value) => !value.includes(MASKED)).slice(0, MAX_VALUES);
  if (!ctx.earlierCredentials) return own;
  // A value must be met before the keys inside it.
  return [...new Set([...ctx.earlierCredentials, ...own])].sort((a, b) => b.length - a.length);
}

/** The ctx of a run that continues the one that `earlier` started. */
export const continuing = (ctx: InputCtx, earlier: RunCtx): RunCtx => ({
  ...ctx,
  earlierCredentials: [...new Set([...(earlier.earlierCredentials ?? []), ...callerCredentials(earlier)])].slice(
    0,
    MAX_EARLIER_VALUES,
  ),
});

/** A scheme and the names of cookies stay, so that a script which takes the header apart still previews. */
export const withoutCallerCredentials = ({ earlierCredentials, ...ctx }: RunCtx): InputCtx =>
  mapCaller(ctx, (value, name) =>
    /^cookie$/i.test(name)
      ? value.replace(/(^|; *)([^=;]*=)?[^;]*/g, `$1$2${MASKED}`)
      : `${/^(bearer|basic|token|digest) /i.exec(value)?.[0] ?? ""}${MASKED}`,
  );
