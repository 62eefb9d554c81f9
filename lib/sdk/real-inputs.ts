import { z } from "zod";
import { failureSchema } from "@/lib/flow/failure";
import type { Json, JsonObject } from "@/lib/flow/json";
import { readingsSchema } from "@/lib/flow/readings-schema";
import { callSchema, inputCtxSchema, jsonSchema, type InputCtx } from "@/lib/flow/schema";
import { timeSchema } from "./common";
import { v1, type CallOptions, type Transport } from "./transport";

export const MAX_REAL_INPUTS = 200;

/** One time that a step ran outside a test, with all that it takes to do so again. */
export const realInputSchema = z.object({
  runId: z.string(),
  createdAt: timeSchema,
  version: z.int().nullable(),
  /** The pass of each loop around the step, outermost first. */
  passes: z.array(z.int()),
  /** What the step saw, as an Input ctx for Node mode. */
  ctx: inputCtxSchema,
  /** The step's settings in that run. */
  config: jsonSchema,
  output: jsonSchema,
  error: failureSchema.nullable(),
  attempts: z.int(),
  calls: z.array(callSchema).optional(),
  readings: z.array(readingsSchema).optional(),
  /** The run failed at this step, and no retry of it is going or has succeeded. */
  canRetry: z.boolean(),
});
export type RealInput = z.infer<typeof realInputSchema>;

export const realInputsSchema = z.object({
  /** Failures first, and then newest first. Their `config`, `output` and the values in `ctx` are indexes into `values`. */
  inputs: z.array(realInputSchema),
  values: z.array(jsonSchema),
  /** How many were too large, or are in runs that the caller may not read. */
  leftOut: z.object({ tooLarge: z.int(), withheld: z.int() }),
});
export type PackedInputs = z.infer<typeof realInputsSchema>;
export type RealInputs = Omit<PackedInputs, "values">;

/** An input mostly holds one value several times, and the passes of a loop share nearly all. */
export function swapValues(input: RealInput, swap: (value: Json) => Json): RealInput {
  const inFields = (fields: JsonObject) =>
    Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, swap(value)]));
  const { event, state, steps, selection, index, ...whole } = input.ctx;
  const ctx: InputCtx = {
    ...inFields(whole as JsonObject),
    ...(event && { event: inFields(event) }),
    ...(state && { state: inFields(state) }),
    ...(steps && { steps: inFields(steps) }),
    ...(selection && { selection: selection.map(swap) }),
    ...(index !== undefined && { index }),
  };
  return { ...input, ctx, config: swap(input.config), output: swap(input.output) };
}

export const realInputsCall =
  ({ data }: Transport) =>
  async (flowId: string, stepKey: string, options?: CallOptions): Promise<RealInputs> => {
    const path = v1`/flows/${flowId}/steps/${stepKey}/inputs`;
    const { inputs, values, leftOut } = await data<PackedInputs>("GET", path, options);
    return { inputs: inputs.map((input) => swapValues(input, (at) => values[at as number] ?? null)), leftOut };
  };
