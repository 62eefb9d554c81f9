// `$getWorkflowStaticData`. It gives an object at once, so the store is read before the script and written after it.
import { jsonEqual, valueAt, type JsonObject } from "@/lib/flow/json";
import type { GuestHost } from "../host";
import { defineHidden } from "../web/define";
import { refuse } from "./refuse";

async function open(call: GuestHost["call"], key: string) {
  const read = async () => (await call("store.get", { key })).value;
  const before = await read();
  const held = structuredClone(before ?? {}) as JsonObject;

  /** Only the fields that the script changed are written, and none that another run has changed since. */
  async function save() {
    const fields = new Set([...Object.keys(held), ...Object.keys(before ?? {})]);
    const changed = [...fields].filter((field) => !jsonEqual(valueAt(before, [field]), valueAt(held, [field])));
    if (changed.length === 0) return;
    for (let expected = before; ; expected = await read()) {
      const clash = changed.find((field) => !jsonEqual(valueAt(before, [field]), valueAt(expected, [field])));
      if (clash !== undefined)
        refuse(`Another run changed "${clash}" in the static data while this script ran. Give the step retries.`);
      const kept = Object.entries((expected ?? {}) as JsonObject).filter(([field]) => !changed.includes(field));
      const value = Object.fromEntries([...kept, ...Object.entries(held).filter(([field]) => changed.includes(field))]);
      if ((await call("store.swap", { key, expected, value })).value) return;
    }
  }
  return { held, save };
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
