// Apart from protocol.ts, so that hosts do not carry zod.
import { z } from "zod";
import { failureSchema } from "@/lib/flow/failure";
import { readingsSchema } from "@/lib/flow/readings-schema";
import { BOUNDS, isAssetPath, type Report } from "./protocol";

const id = z.int();
const name = z.string().max(255);
const text = z.string().max(BOUNDS.textLength);

export const outcomeSchema = z.object({
  error: failureSchema
    .pick({ code: true, reason: true, line: true, column: true })
    .extend({ message: text, stack: text })
    .optional(),
  warnings: z.array(text).max(BOUNDS.warnings),
  cpuTimeMs: z.number().nonnegative(),
  readings: readingsSchema.optional(),
  spent: z.boolean().optional(),
});

const reads = z.union([z.literal("all"), z.array(z.array(z.union([z.string(), z.number()]))).max(BOUNDS.paths)]);

export const callSchema = z.object({
  type: z.literal("call"),
  question: id,
  method: name,
  body: z.string(),
  content: z.union([z.string(), z.instanceof(Uint8Array)]).optional(),
  readings: readingsSchema.optional(),
});

export const reportSchema: z.ZodType<Report> = z.discriminatedUnion("type", [
  z.object({ type: z.literal("ready") }),
  z.object({ type: z.literal("broken"), message: text }),
  z.object({ type: z.literal("asset"), question: id, path: name.refine(isAssetPath) }),
  z.object({ type: z.literal("reads"), id, reads }),
  z.object({ type: z.literal("started"), id }),
  z.object({ type: z.literal("log"), id, level: name, text }),
  z.object({ type: z.literal("finding"), id, body: z.string() }),
  callSchema.extend({ id }),
  z.object({ type: z.literal("waiting"), id }),
  z.object({ type: z.literal("evicted"), id }),
  z.object({ type: z.literal("done"), id, outcome: outcomeSchema, body: z.string().optional() }),
]);
