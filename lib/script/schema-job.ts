import type { Json, JsonObject } from "@/lib/flow/json";

/** Its value is what is wrong with `value`, in words, or `null`. */
export const schemaJob = (schema: JsonObject, value: Json) => ({
  source: {
    language: "javascript" as const,
    code: `import { faultOf } from "runnel:json-schema"; return faultOf(schema, value)`,
    value: { returns: true },
  },
  runtime: "quickjs" as const,
  names: { schema, value },
  features: { internal: true },
  limits: { timeoutMs: 10_000, memoryMb: 128 },
});
