import { z } from "zod";
import { failureSchema } from "@/lib/flow/failure";
import { jsonSchema } from "@/lib/flow/schema";
import { LANGUAGES } from "@/lib/script/job";
import { STYLE_IDS } from "@/lib/script/styles";
import { descriptionSchema, hostPatternsSchema, storedSchema } from "./resources";

/** For a script's test, and for a tool, where no step sets a time limit. The style and the project's quota may lower it. */
export const SCRIPT_TIMEOUT_MS = 30_000;

const namesSchema = z.array(z.string().trim().min(1).max(200)).max(1000);

const settingsSchema = z.strictObject({
  name: z
    .string()
    .trim()
    .min(1, "A name is required")
    .max(200)
    .regex(/^\P{Cc}*$/u, "A name is one line of text"),
  code: z.string().regex(/\S/, "The code is required"),
  description: descriptionSchema,
  /** Time spent computing, not waiting. */
  max_cpu_ms: z.int().positive(),
  max_memory_mb: z.int().positive(),
  allowed_hosts: hostPatternsSchema,
  language: z.enum(LANGUAGES),
  style: z.enum(STYLE_IDS),
  /** What it may touch wherever it runs, unless a step lists others. By default, what its style may. */
  collections: namesSchema.optional(),
  /** Those that it may call, beside those that a step lists. */
  tools: namesSchema.optional(),
});
export type ScriptSettings = z.infer<typeof settingsSchema>;

export const SCRIPT_DEFAULTS: Omit<ScriptSettings, "name" | "code"> = {
  description: "",
  max_cpu_ms: 5000,
  max_memory_mb: 128,
  allowed_hosts: [],
  language: "javascript",
  style: "script",
};

export const newScriptSchema = settingsSchema.partial().required({ name: true, code: true });
export type NewScript = z.input<typeof newScriptSchema>;

/** With a `revision`, the request is refused if the script has been saved since. */
export const scriptChangesSchema = settingsSchema.extend({ revision: z.int() }).partial();
export type ScriptChanges = z.input<typeof scriptChangesSchema>;

export const scriptSchema = storedSchema.extend(settingsSchema.shape);
export type Script = z.infer<typeof scriptSchema>;

/** A script that fails is still an answer: its `error` is set, and its `output` is `null`. */
export const scriptTestSchema = z.object({
  output: jsonSchema,
  logs: z.array(z.string()),
  stats: z.object({ cpuTimeMs: z.number(), wallTimeMs: z.number(), fetchCount: z.int(), dbQueryCount: z.int() }),
  warnings: z.array(z.string()),
  error: failureSchema.nullable(),
});
export type ScriptTest = z.infer<typeof scriptTestSchema>;
