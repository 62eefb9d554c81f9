// A loop's output can pass the size limit although nothing needs it. It is then dropped, and only reading it fails.
import type { Json } from "@/lib/flow/json";
import { stepError } from "@/lib/flow/step-error";

const dropped = new WeakSet<object>();

export const droppedMessage = (key: string) =>
  `The output of "${key}" is larger than the limit on a step's output, so it was not kept and cannot be read. End the loop's body with a step that gives only what is needed.`;

/** Stands for the output of the step `key`. Templates and scripts reach values in many ways, and each of them throws. */
export function droppedOutput(key: string): Json {
  function refuse(): never {
    throw stepError("size", droppedMessage(key));
  }
  return markDropped(new Proxy({}, { get: refuse, has: refuse, ownKeys: refuse, getOwnPropertyDescriptor: refuse }));
}

/** Also for an object that holds a dropped output, which cannot be stored either. */
export const markDropped = <Value extends object>(value: Value): Value => (dropped.add(value), value);

export const isDropped = (value: Json | undefined): boolean =>
  typeof value === "object" && value !== null && dropped.has(value);
