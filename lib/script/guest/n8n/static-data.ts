// `$getWorkflowStaticData`. It gives an object at once, so that is read before the script and handed back after it.
import { jsonEqual, type JsonObject } from "@/lib/flow/json";
import type { GuestHost } from "../host";
import { defineHidden } from "../web/define";
import { refuse } from "./refuse";

async function open(call: GuestHost["call"], key: string) {
  const from = (await call("staticData.get", { key })).value as JsonObject;
  const held = structuredClone(from);
  return { held, save: () => jsonEqual(from, held) || call("staticData.change", { key, from, to: held }) };
}

/** Gives what saves the script's changes. */
export async function openStaticData(call: GuestHost["call"], stepKey: string): Promise<() => Promise<void>> {
  const [global, node] = [await open(call, "staticData"), await open(call, `staticData.${stepKey}`)];
  function get(type: unknown) {
    if (type !== "global" && type !== "node") refuse('$getWorkflowStaticData takes "global" or "node".');
    return (type === "global" ? global : node).held;
  }
  defineHidden(globalThis, { $getWorkflowStaticData: get, getWorkflowStaticData: get });
  return async () => {
    await global.save();
    await node.save();
  };
}
