import type { Json } from "@/lib/flow/json";
import type { Scope } from "@/lib/flow/scope";
import { toItems } from "@/lib/script/n8n/items";
import type { TriggerConfig } from "./config";

export function triggerOutput({ type, asItem }: TriggerConfig, { input, event }: Pick<Scope, "input" | "event">): Json {
  if (type !== "webhook" || !asItem) return input;
  const { headers = {}, params = {}, query = {} } = event;
  const binary = toItems(input)[0]?.binary;
  return [{ json: { headers, params, query, body: input ?? {} }, ...(binary && { binary }) }];
}
