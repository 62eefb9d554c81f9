import { z } from "zod";
import { failureSchema } from "./failure";
import { isJsonObject, type Json, type JsonObject } from "./json";
import { readingsSchema } from "./readings-schema";

export const FORMAT_VERSION = 1;

// These pass values through untouched: parsing has already made them JSON, and a copy would drop a `__proto__` key.
export const jsonSchema = z.custom<Json>((value) => value !== undefined, "A value is required");
export const jsonObjectSchema = z.custom<JsonObject>(isJsonObject, "Expected an object");

/** The names that open a template path. No step may take one as its key. */
export const TEMPLATE_ROOTS = [
  "input",
  "event",
  "last_output",
  "state",
  "steps",
  "vars",
  "item",
  "index",
  "secrets",
  "$trigger",
  "$steps",
  "$links",
] as const;

export const stepKeySchema = z
  .string()
  .regex(
    /^[\p{ID_Start}_]\p{ID_Continue}*$/u,
    "A key is letters, digits and underscores, and does not start with a digit",
  )
  .refine(
    (key) => key !== "__proto__" && !TEMPLATE_ROOTS.some((root) => root === key),
    "This name is reserved: choose another key",
  );

const positionSchema = z.strictObject({ x: z.number(), y: z.number() });

export const onErrorSchema = z.strictObject({
  action: z.enum(["stop", "continue", "fallbacks"]).optional(),
  default: jsonSchema.optional(),
  retries: z.int().min(0).max(100).optional(),
  retryDelayMs: z.number().min(0).optional(),
  /** The HTTP statuses that are retried, such as 429 or "5xx". A failure that has no status always is. */
  retryOn: z
    .array(
      z.union([z.int().min(100).max(599), z.string().regex(/^[1-5]xx$/)], 'Expected a status, such as 429 or "5xx"'),
    )
    .optional(),
  fallbacks: z
    .array(z.union([z.strictObject({ config: jsonObjectSchema }), z.strictObject({ value: jsonSchema })]))
    .optional(),
});

/** The Input ctx: what a test run starts from. */
export const inputCtxSchema = z.strictObject({
  input: jsonSchema.optional(),
  event: jsonObjectSchema.optional(),
  state: jsonObjectSchema.optional(),
  last_output: jsonSchema.optional(),
  steps: jsonObjectSchema.optional(),
  selection: z.array(jsonSchema).optional(),
  item: jsonSchema.optional(),
  index: z.int().min(0).optional(),
});

/** `config` stays as it was written. Its kind's schema checks it and supplies the defaults. */
export const stepSchema = z.strictObject({
  key: stepKeySchema,
  kind: z.string(),
  name: z.string().optional(),
  position: positionSchema.optional(),
  outputVariable: z.string().optional(),
  disabled: z.boolean().optional(),
  config: jsonObjectSchema.default({}),
  onError: onErrorSchema.optional(),
  pinned: z.strictObject({ output: jsonSchema }).optional(),
  /** The Input ctx of this step in Node mode. */
  sample: inputCtxSchema.optional(),
});

export const edgeSchema = z.strictObject({ from: z.string(), to: z.string(), port: z.string().optional() });

/** A flow's steps and edges, or a loop's body. */
export const graphSchema = z.strictObject({ steps: z.array(stepSchema), edges: z.array(edgeSchema).default([]) });

const VARIABLE_TYPES = ["string", "number", "boolean", "json"] as const;

const variableSchema = z
  .strictObject({
    name: z.string().min(1),
    type: z.enum(VARIABLE_TYPES),
    value: jsonSchema,
    description: z.string().optional(),
  })
  .refine(({ type, value }) => type === "json" || type === (typeof value === "bigint" ? "number" : typeof value), {
    path: ["value"],
    error: "The value is not of the variable's type",
  });

const noteSchema = z.strictObject({
  id: z.string().optional(),
  text: z.string(),
  position: positionSchema.optional(),
  size: z.strictObject({ width: z.number(), height: z.number() }).optional(),
});

export const callSchema = z.strictObject({
  method: z.string(),
  args: jsonSchema,
  result: jsonSchema.optional(),
  error: z.union([z.string(), failureSchema]).optional(),
  afterMs: z.number().optional(),
  durationMs: z.number().optional(),
  refused: z.boolean().optional(),
  tooLarge: z.boolean().optional(),
});

/** What passed between one run of a step and the world outside. */
const exchangeSchema = z.strictObject({
  /** The pass of each loop around the step, outermost first. */
  passes: z.array(z.int().min(0)).optional(),
  /** Where it stands for the step as a whole: what the step sent, and how it ended. */
  sent: jsonSchema.optional(),
  output: jsonSchema.optional(),
  wrote: jsonObjectSchema.optional(),
  error: failureSchema.optional(),
  /** The step did not run, and `output` was its pin. */
  pinned: z.boolean().optional(),
  /** Otherwise, each call of each attempt. */
  calls: z.array(callSchema).optional(),
  /** The times and random values that its scripts read. */
  readings: z.array(readingsSchema).optional(),
  /** Where attempts or their times were not recorded: the settings under which it holds. */
  assumes: jsonObjectSchema.optional(),
});

export const flowTestSchema = z.strictObject({
  name: z.string(),
  ctx: inputCtxSchema.default({}),
  /** By step key. The test plays these results back in place of making the calls, and expects the same requests. */
  recorded: z.record(z.string(), z.array(exchangeSchema)).optional(),
  expected: jsonSchema,
  /** The stored files that it opens, by id, as Base64. */
  files: z.record(z.string(), z.string()).optional(),
  /** Paths that may differ, such as `output.createdAt` or `requests.notify[*].body.id`. */
  ignore: z.array(z.string()).optional(),
  /** The trigger's settings and `runAs`. A test that has them also fails on an answer that it does not list. */
  settings: jsonObjectSchema.optional(),
});

export const flowSchema = z.strictObject({
  runnel: z.literal(FORMAT_VERSION),
  name: z.string().default("Untitled flow"),
  description: z.string().optional(),
  variables: z.array(variableSchema).optional(),
  connections: z.array(z.string()).optional(),
  runAs: z.union([z.enum(["publisher", "public"]), z.strictObject({ userId: z.string() })]).optional(),
  onFailure: z.string().optional(),
  /** The Input ctx, while there is no trigger to keep it. */
  sample: inputCtxSchema.optional(),
  ...graphSchema.shape,
  notes: z.array(noteSchema).optional(),
  tests: z.array(flowTestSchema).optional(),
});

export type Flow = z.infer<typeof flowSchema>;
export type Graph = z.infer<typeof graphSchema>;
export type Step = z.infer<typeof stepSchema>;
export type Edge = z.infer<typeof edgeSchema>;
export type OnError = z.infer<typeof onErrorSchema>;
export type Variable = z.infer<typeof variableSchema>;
export type InputCtx = z.infer<typeof inputCtxSchema>;
export type Note = z.infer<typeof noteSchema>;
export type FlowTest = z.infer<typeof flowTestSchema>;
export type Exchange = z.infer<typeof exchangeSchema>;
export type Recording = NonNullable<FlowTest["recorded"]>;
export type Position = z.infer<typeof positionSchema>;
