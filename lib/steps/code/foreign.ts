// Code steps as other flow products write them. A field with no counterpart stays in the config, where validation warns of it.
import { isJsonObject, valueAt, type Json, type JsonObject, type JsonDraft } from "@/lib/flow/json";
import { stepSchema } from "@/lib/flow/schema";

type Loose = Record<string, Json | undefined>;

const PROVIDERS: JsonObject = {
  "cloudflare-worker": { style: "variables", runtime: "v8" },
  quickjs: { style: "variables", runtime: "quickjs" },
  "runtype-sandbox": { style: "parameters", runtime: "container" },
  daytona: { style: "print", runtime: "daytona" },
};

const SHAPES: { matches(step: JsonObject): boolean; convert(config: JsonObject): Loose }[] = [
  {
    matches: ({ nodeType }) => nodeType === "code",
    convert: ({ timeout_ms, memory_limit_mb, ...rest }) => ({
      style: "output",
      timeoutMs: timeout_ms,
      memoryMb: memory_limit_mb,
      ...rest,
    }),
  },
  {
    matches: ({ type }) => type === "transform-data",
    convert({ script, sandboxProvider, ...rest }) {
      const provider = valueAt(PROVIDERS, [String(sandboxProvider ?? "cloudflare-worker")]);
      // An unknown provider is passed on as the runtime, which the schema then refuses by name.
      return { ...(isJsonObject(provider) ? provider : { runtime: sandboxProvider }), code: script, ...rest };
    },
  },
  {
    matches: ({ type }) => type === "run_script",
    convert: ({ timeout_ms, allowed_domains, allowed_env_vars, ...rest }) => ({
      style: "script",
      timeoutMs: timeout_ms,
      networkAccess: allowed_domains && { allowedHostnames: allowed_domains },
      allowedEnvVars: allowed_env_vars,
      ...rest,
    }),
  },
];

/** Other products write `null` for a setting that is not set. */
const withoutUnset = (fields: Loose) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value != null)) as JsonObject;

/** The same step in Runnel's form, or `undefined` if it has none of the known shapes. It keeps its `key`, if it has one. */
export function fromForeignStep(value: Json): JsonObject | undefined {
  if (!isJsonObject(value) || value.kind !== undefined) return undefined;
  const shape = SHAPES.find(({ matches }) => matches(value));
  if (!shape) return undefined;

  const { type, nodeType, config, ...outer } = value;
  const { defaultValue, ...fields } = { ...outer, ...shape.convert(isJsonObject(config) ? config : {}) } as Loose;
  const entries = Object.entries(withoutUnset(fields));
  const isStepField = ([name]: [string, Json]) => Object.hasOwn(stepSchema.shape, name);
  const step: JsonDraft = {
    ...Object.fromEntries(entries.filter(isStepField)),
    kind: "code",
    config: Object.fromEntries(entries.filter((entry) => !isStepField(entry))),
  };
  if (typeof step.onError === "string") step.onError = { action: step.onError === "fail" ? "stop" : step.onError };
  if (defaultValue !== undefined)
    step.onError = { ...(isJsonObject(step.onError) && step.onError), default: defaultValue };
  return step;
}
