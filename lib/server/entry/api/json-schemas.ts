import { z } from "zod";
import { failureSchema } from "@/lib/flow/failure";
import { flowSchema, inputCtxSchema, jsonObjectSchema, stepSchema } from "@/lib/flow/schema";
import { collectionSchema, recordSchema } from "@/lib/sdk/collections";
import { connectionSchema } from "@/lib/sdk/connections";
import { scriptSchema, scriptTestSchema } from "@/lib/sdk/scripts";
import { secretSchema } from "@/lib/sdk/secrets";
import { toolSchema } from "@/lib/sdk/tools";
import { errorBodySchema, problemSchema } from "@/lib/sdk/common";
import { flowSummarySchema, publicationSchema, savedFlowSchema } from "@/lib/sdk/flows";
import { runPassSchema, runSchema, runStepSchema, runSummarySchema } from "@/lib/sdk/runs";

export type JsonSchema = z.core.JSONSchema.BaseSchema;

/** These are written once, under their names. Any other schema is written where it is used. */
const NAMED = {
  Collection: collectionSchema,
  Connection: connectionSchema,
  Error: errorBodySchema,
  Failure: failureSchema,
  Flow: flowSchema,
  FlowSummary: flowSummarySchema,
  InputCtx: inputCtxSchema,
  Problem: problemSchema,
  Publication: publicationSchema,
  Run: runSchema,
  RunPass: runPassSchema,
  RunStep: runStepSchema,
  RunSummary: runSummarySchema,
  SavedFlow: savedFlowSchema,
  Script: scriptSchema,
  ScriptTest: scriptTestSchema,
  Secret: secretSchema,
  Step: stepSchema,
  Tool: toolSchema,
};

const OBJECTS = new Set<unknown>([jsonObjectSchema, recordSchema]);

/** Turns zod schemas into JSON Schemas that refer to one shared set of `components`. */
export function createJsonSchemas() {
  const components: Record<string, JsonSchema> = {};

  function convert(schema: z.ZodType, io: "input" | "output"): JsonSchema {
    // What is sent may leave out fields that have defaults, so it has names of its own.
    const metadata = z.registry<{ id: string }>();
    for (const [name, named] of Object.entries(NAMED))
      metadata.add(named, { id: io === "input" ? `${name}Input` : name });
    const converted = z.toJSONSchema(schema, {
      io,
      metadata,
      unrepresentable: ({ zodSchema }) => (OBJECTS.has(zodSchema) ? { type: "object" } : "any"),
      override({ jsonSchema }) {
        // A later version may add fields to an answer.
        if (io === "output" && jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
        // Few validators know Unicode's properties, and a format says more than its pattern does.
        if (jsonSchema.format || /\\p\{/i.test(jsonSchema.pattern ?? "")) delete jsonSchema.pattern;
        if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
        if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      },
    });
    const text = JSON.stringify(converted).replaceAll('"#/$defs/', '"#/components/schemas/');
    const { $schema, $defs, ...own } = JSON.parse(text) as JsonSchema;
    Object.assign(components, $defs);
    return own;
  }

  return {
    components,
    ofRequest: (schema: z.ZodType) => convert(schema, "input"),
    ofAnswer: (schema: z.ZodType) => convert(schema, "output"),
  };
}
