import { isJsonObject, type Json, type JsonObject } from "@/lib/flow/json";

/** The array methods that would change their array. They get a copy, so `sort` still returns sorted items. */
const MUTATORS = new Set<unknown>([
  "copyWithin",
  "fill",
  "pop",
  "push",
  "reverse",
  "shift",
  "sort",
  "splice",
  "unshift",
]);

const views = new WeakMap<object, object>();

// Freezing would make a write throw in strict code, and would have to visit all the data first.
const IGNORE_WRITES: ProxyHandler<object> = {
  get(target, key, view) {
    const value: unknown = Reflect.get(target, key);
    if (typeof value !== "function" || !Array.isArray(target) || !MUTATORS.has(key)) return readOnly(value);
    return (...args: unknown[]): unknown => value.apply([...view], args);
  },
  set: () => true,
  defineProperty: () => true,
  deleteProperty: () => true,
  setPrototypeOf: () => true,
};

function readOnly<T>(value: T): T {
  if (typeof value !== "object" || value === null) return value;
  let view = views.get(value);
  if (!view) views.set(value, (view = new Proxy(value, IGNORE_WRITES)));
  return view as T;
}

const utils = {
  parseJSON: (text: string): unknown => JSON.parse(text),
  stringifyJSON: (value: unknown, indent?: number) => JSON.stringify(value, null, indent),
  now: () => new Date().toISOString(),
  timestamp: () => Date.now(),
  trim: (text: unknown) => String(text ?? "").trim(),
  toLowerCase: (text: unknown) => String(text ?? "").toLowerCase(),
  toUpperCase: (text: unknown) => String(text ?? "").toUpperCase(),
};

/** Members that a step's key never hides, even when this script was not sent them. */
const MEMBERS = new Set([
  ...["workflowId", "stepId", "executionId", "timestamp", "environment", "steps", "trigger"],
  ...["variables", "variableConfigs", "connections", "connectionsById", "connectionList"],
  ...["getStep", "getVariable", "getVariableConfig", "utils"],
]);

export const isContextMember = (name: string): boolean => MEMBERS.has(name) || name in Object.prototype;

const fieldOf = (object: Json | undefined, name: string) =>
  isJsonObject(object) && Object.hasOwn(object, name) ? readOnly(object[name]) : undefined;

/** The `context` of the `main` style, made from its data. */
export function createContext(data: JsonObject): object {
  const steps = Array.isArray(data.steps) ? data.steps.filter(isJsonObject) : [];
  const context = {
    ...data,
    getStep: (key: string) => readOnly(steps.find((step) => step.reference === key)),
    getVariable: (name: string) => fieldOf(data.variables, name),
    getVariableConfig: (name: string) => fieldOf(data.variableConfigs, name),
    utils,
  };
  for (const step of steps) {
    const key = String(step.reference);
    if (!isContextMember(key)) Object.assign(context, { [key]: step });
  }
  return readOnly(context);
}
