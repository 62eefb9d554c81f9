import { allSteps, bodyOf } from "@/lib/flow/graph";
import { jsonEqual, type Json } from "@/lib/flow/json";
import type { Flow, Step } from "@/lib/flow/schema";

/** Each step without its place, or the steps inside it, which count for themselves. */
function settingsByKey(flow: Flow): Map<string, Json> {
  const settings = ({ position, ...step }: Step) => {
    const body = bodyOf(step);
    return (body ? { ...step, config: { ...step.config, body: body.edges } } : step) as Json;
  };
  return new Map(allSteps(flow).map(({ step }) => [step.key, settings(step)]));
}

/** How two versions of a flow differ, as lists of step keys and field names under their headings. */
export function differences(mine: Flow, theirs: Flow): Record<string, string[]> {
  const [here, there] = [settingsByKey(mine), settingsByKey(theirs)];
  const fields = [...new Set([...Object.keys(mine), ...Object.keys(theirs)])] as (keyof Flow)[];
  const found = {
    "Only in mine": [...here.keys()].filter((key) => !there.has(key)),
    "Only in theirs": [...there.keys()].filter((key) => !here.has(key)),
    "Steps that differ": [...here.keys()].filter((key) => there.has(key) && !jsonEqual(here.get(key), there.get(key))),
    "Also different": fields.filter(
      (field) => field !== "steps" && !jsonEqual(mine[field] as Json, theirs[field] as Json),
    ),
  };
  return Object.values(found).some((names) => names.length > 0) ? found : { Different: ["the places of steps"] };
}
