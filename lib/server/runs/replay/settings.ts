// What decides whether a run starts, and as whom. A replay begins after all that, so these are compared as written.
import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";
import type { JsonChange } from "@/lib/flow/json-changes";
import type { Flow, InputCtx } from "@/lib/flow/schema";
import { segmentsOf, webhookPathOf } from "@/lib/sdk";
import { fieldApplies, fieldsOf } from "@/lib/steps/field";
import { triggerConfigOf } from "@/lib/steps/trigger";
import { triggerConfig } from "@/lib/steps/trigger/config";

/** Taken from the schema, so that a new setting is compared without being named here. */
const TRIGGER_FIELDS = fieldsOf(triggerConfig).filter(({ name }) => name !== "sample");

const pathOf = (flow: Flow) => webhookPathOf(triggerConfigOf(flow).path, "");

export function settingsOf(flow: Flow): JsonObject {
  const config: Record<string, unknown> = { ...triggerConfigOf(flow), path: pathOf(flow) };
  const trigger = TRIGGER_FIELDS.filter((field) => fieldApplies(field, config)).flatMap(({ name }) => {
    const value = config[name] as Json | undefined;
    if (value === undefined || value === "" || (name === "files" && value === "inline")) return [];
    return [[name, Array.isArray(value) ? [...new Set(value)].sort() : value]];
  });
  return { trigger: Object.fromEntries(trigger), runAs: flow.runAs ?? "publisher" };
}

export function settingsMessage(changes: JsonChange[]): string {
  const labels = changes.map(({ path: [, part, name] }) =>
    part === "runAs" ? "Run as" : (TRIGGER_FIELDS.find((field) => field.name === name)?.label ?? name),
  );
  return `The flow would be started differently: ${[...new Set(labels)].join(", ")}.`;
}

const parametersOf = (flow: Flow) =>
  segmentsOf(pathOf(flow)).flatMap((segment) => (segment.startsWith(":") ? segment.slice(1) : []));

/** The call that `ran` got, as the trigger of `flow` would hand it over. */
export function ctxFor(flow: Flow, ran: Flow, ctx: InputCtx): InputCtx {
  if (!ctx.event) return ctx;
  const event = { ...ctx.event };
  if (triggerConfigOf(ran).rawBody && !triggerConfigOf(flow).rawBody) delete event.rawBody;
  const { params } = event;
  const [old, names] = [parametersOf(ran), parametersOf(flow)];
  if (isJsonObject(params) && old.join() !== names.join()) {
    const sources = names.map((name, at) => [name, params[old.includes(name) ? name : (old[at] ?? "")]] as const);
    event.params = Object.fromEntries(sources.flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])));
  }
  return { ...ctx, event };
}
