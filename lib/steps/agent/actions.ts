// All are journalled, so an agent that starts again has the very same conversation up to where it was.
import { z } from "zod";
import { defineAction } from "@/lib/actions/define-action";
import { targets } from "@/lib/actions/targets";
import { fileSchema } from "@/lib/flow/file";
import type { Json, JsonObject } from "@/lib/flow/json";
import { MODEL_APIS } from "@/lib/flow/model-apis";
import { jsonObjectSchema } from "@/lib/flow/schema";
import type { Answered } from "../answer";
import { targetsOfTool } from "./tool-names";

/** `provider` is what the provider wants back with the part, such as the signature of its reasoning. */
export type ReplyPart = { provider?: JsonObject } & (
  { type: "text" | "reasoning"; text: string } | { type: "call"; id: string; name: string; arguments: string }
);
export type ModelReply = { parts: ReplyPart[]; inputTokens: number; outputTokens: number };

export const textOf = ({ parts }: Pick<ModelReply, "parts">): string =>
  parts.map((part) => (part.type === "text" ? part.text : "")).join("");

const memorySchema = z.object({ prompt: z.string(), reply: z.string() });
export type Memory = z.infer<typeof memorySchema>;

const openingSchema = z.object({
  connection: z.string(),
  model: z.string(),
  prompt: z.string(),
  json: z.boolean(),
  api: z.enum(MODEL_APIS).optional(),
  system: z.string().optional(),
  files: z.array(fileSchema).optional(),
  schema: jsonObjectSchema.optional(),
  temperature: z.number().optional(),
  maxTokens: z.number().optional(),
  history: z.array(memorySchema).optional(),
  tools: z.array(z.object({ name: z.string(), description: z.string(), parameters: jsonObjectSchema })).optional(),
});
export type Opening = z.infer<typeof openingSchema>;

/** What a reply is answered with: how its calls ended, or what is wrong with it. */
const toldSchema = z.union([
  z.object({
    results: z.array(z.object({ id: z.string(), name: z.string(), text: z.string(), isError: z.boolean() })),
  }),
  z.object({ fault: z.string() }),
]);
export type Told = z.infer<typeof toldSchema>;
export type Turn = { parts: ReplyPart[]; told: Told };

const asksModel = {
  touches: ({ connection }: { connection: string }) => targets("connection", connection),
  changes: () => true,
  deed: ({ model }: { model: string }) => (model ? `asks the model ${model}` : "asks a model"),
  counts: "fetchCount" as const,
};

export const modelChat = defineAction<ModelReply>()<Opening>({
  ...asksModel,
  name: "model.chat",
  input: openingSchema,
});

const continuationSchema = z.object({
  connection: z.string(),
  model: z.string(),
  told: toldSchema,
  opening: z.custom<Opening>(),
  turns: z.custom<Turn[]>(),
});

/** Its recording has only what is new, since the earlier calls' have the rest. */
export const modelContinue = defineAction<ModelReply>()<z.infer<typeof continuationSchema>>({
  ...asksModel,
  name: "model.continue",
  input: continuationSchema,
  unrecorded: ["opening", "turns"],
});

export type Offer = { tool: string; description: string; parameters: JsonObject };

export const describeTools = defineAction<Offer[]>()({
  name: "agent.describe",
  input: z.object({ tools: z.array(z.string()) }),
  touches: ({ tools }) => tools.flatMap(targetsOfTool),
  changes: () => true,
  deed: () => "offers its tools to a model",
});

/** `id` is the model's own name for the call. */
const toolUseSchema = z.object({ id: z.string(), name: z.string(), input: jsonObjectSchema });

/** A tool's error is an answer. Were the call made again after a wait, the model would be told something else. */
export const agentTool = defineAction<{ output: Json } | { error: string }>()({
  name: "agent.tool",
  input: toolUseSchema,
  touches: ({ name }) => targetsOfTool(name),
  changes: () => true,
  deed: ({ name }) => `calls the tool "${name}"`,
});

export const approveTool = defineAction<Answered>()({
  name: "agent.approve",
  input: toolUseSchema,
  touches: () => [],
  changes: () => true,
  deed: ({ name }) => `waits for the approval of "${name}"`,
});

const onSession = { touches: () => [], changes: () => true, counts: "dbQueryCount" as const };

export const readSession = defineAction<Memory[]>()({
  ...onSession,
  name: "session.read",
  input: z.object({ session: z.string() }),
  deed: () => "reads its session's history",
});

export const addToSession = defineAction<null>()({
  ...onSession,
  name: "session.add",
  input: memorySchema.extend({ session: z.string() }),
  deed: () => "adds to its session's history",
  unrecorded: ["prompt", "reply"],
  assumed: null,
});
