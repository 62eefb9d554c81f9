import type { Json, JsonObject } from "@/lib/flow/json";
import type { Step } from "@/lib/flow/schema";
import { definitionOf } from "@/lib/steps";
import { describeDuration } from "@/lib/steps/duration";
import { fieldsOf } from "@/lib/steps/field";
import type { CalledFlows } from "./reach";

/** A step's settings as its form shows them: durations in their units, and flows by name. */
export function readable(step: Step, settings: JsonObject, called?: CalledFlows): JsonObject {
  const controls = new Map(fieldsOf(definitionOf(step).config).map(({ name, control }) => [name, control]));
  function show(name: string, value: Json): Json {
    if (controls.get(name) === "template-duration" && typeof value === "number") return describeDuration(value);
    const flow = controls.get(name) === "flow" && called?.get(String(value));
    // Two flows can have one name.
    return flow ? `${flow.name} (${String(value)})` : value;
  }
  return Object.fromEntries(Object.entries(settings).map(([name, value]) => [name, show(name, value)]));
}
